package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/catalog/message"
)

// findings collects what a chunk stored that no reader will get, so that its sender hears of it.
type findings struct {
	*renderer
	result          Result
	hidden, outside set[string]
	clashes         map[string]Clash
}

// A placedMessage is an accepted message with the groups that its entity now has in the message's views.
type placedMessage struct {
	layerMessage
	groups []identity
}

// review needs the cache to hold the groups as the messages have left them.
func review(ctx context.Context, c *cache, messages []layerMessage) (Result, error) {
	f := findings{renderer: newRenderer(c), hidden: set[string]{}, outside: set[string]{}, clashes: map[string]Clash{}}
	review := f.reviewForCatalog
	if len(messages) > 0 && c.settings.of(messages[0].layerID).Target != "" {
		review = f.reviewForShop
	}
	if err := review(ctx, messages); err != nil {
		return Result{}, err
	}
	f.result.HiddenAttributes, f.result.IgnoredFields = sortedKeys(f.hidden), sortedKeys(f.outside)
	for _, sku := range sortedKeys(f.clashes) {
		appendSome(&f.result.Clashes, []Clash{f.clashes[sku]}, maxNamed)
	}
	return f.result, nil
}

func (f *findings) reviewForCatalog(ctx context.Context, messages []layerMessage) error {
	placed, err := f.place(ctx, messages)
	if err != nil {
		return err
	}
	for _, m := range placed {
		f.reviewFields(m)
		f.reviewGroups(m)
	}
	return nil
}

func (f *findings) place(ctx context.Context, messages []layerMessage) ([]placedMessage, error) {
	var placed []placedMessage
	identities := set[identity]{}
	for _, m := range messages {
		if m.Deleted {
			continue
		}
		next := placedMessage{layerMessage: m}
		for _, view := range f.settings.codes[m.layerID.source()] {
			id, err := f.layers[m.layerID].identityIn(view)
			if err != nil {
				return nil, err
			}
			if id == "" || (m.StoreView != allViews && m.StoreView != view) {
				continue
			}
			next.groups = append(next.groups, id)
			identities.add(id)
			for path := range m.Values {
				if code, isAttribute := strings.CutPrefix(path, "attributes."); isAttribute {
					f.wantAttributes(view, code)
				}
			}
		}
		placed = append(placed, next)
	}
	if err := f.loadValues(ctx, identities); err != nil {
		return nil, err
	}
	return placed, f.loadNamed(ctx)
}

func (f *findings) reviewFields(m placedMessage) {
	from := f.settings.of(m.layerID)
	for path, value := range m.Values {
		code, isAttribute := strings.CutPrefix(path, "attributes.")
		switch {
		case value == nil:
		case !from.uses(path):
			f.outside.add(path)
		case isAttribute && slices.ContainsFunc(m.groups, func(id identity) bool { return !f.attribute(id.view(), code).shows(from) }):
			f.hidden.add(code)
		}
	}
}

func (f *findings) reviewGroups(m placedMessage) {
	var matched, ambiguous bool
	for _, id := range m.groups {
		g := f.groups[id]
		matched = matched || g.stored() || f.combine(id.view(), g).exists
		if id.kind() != message.Products {
			continue
		}
		ambiguous = ambiguous || (hasBareAmount(m.Message) && f.priceOf(f.combine(id.view(), g)).ambiguous)
		var rivals []string
		for _, member := range g {
			if member.layerID.source() == m.layerID.source() && len(rivals) < maxNamed {
				rivals = append(rivals, member.layerID.id())
			}
		}
		if sku, _ := id.key(); len(rivals) > 1 {
			f.clashes[sku] = Clash{SKU: sku, Winner: rivals[0], Losers: rivals[1:]}
		}
	}
	// An override of every view has no group at all until some source has a view.
	if !matched && m.layerID.kind() != message.Variants && f.layers[m.layerID].presentIn(m.StoreView) {
		f.result.Unmatched++
	}
	if ambiguous {
		f.result.AmbiguousPrices++
	}
}
