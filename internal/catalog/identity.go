package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/dbgen"
)

// identityIn returns the group that the layer belongs to in a view, or "" if it is not there.
func (l *layer) identityIn(view string) (identity, error) {
	kind := l.layerID.kind()
	var encoded json.RawMessage
	var key string
	switch {
	case kind == message.Attributes && (l.presentIn(view) || l.everDeletedIn(view)):
		// A deleted attribute stays in its group, to keep its values hidden.
		key = l.layerID.id()
		if encoded = l.value(view, "code"); encoded == nil {
			encoded = l.LastCode.Value
		}
	case kind == message.Variants || !l.presentIn(view):
		return "", nil
	case kind == message.Categories:
		encoded = l.value(view, "urlPath")
	default:
		// A translation seldom repeats the SKU that was sent for another view.
		if encoded = l.value(view, "sku"); encoded == nil {
			encoded = l.newest("sku")
		}
	}
	if encoded != nil {
		if err := json.Unmarshal(encoded, &key); err != nil {
			return "", fmt.Errorf("decode the key of %s: %w", l.layerID, err)
		}
	}
	if key == "" {
		return loneIdentity(l.layerID, view), nil
	}
	return keyedIdentity(kind, view, key), nil
}

// timesMatter reports whether the layer can change groups by its times alone,
// which decide the SKU that a view without one borrows.
func (l *layer) timesMatter() bool {
	skus := set[string]{}
	for _, s := range l.Sheets {
		if sku := s.Fields["sku"].Value; sku != nil {
			skus.add(string(sku))
		}
	}
	return len(skus) > 1
}

// regroup moves loaded layers to the groups that they now belong to, gives each
// group its node, and notes all that must be projected as a result.
func (p *projection) regroup(ctx context.Context, entities set[layerID]) error {
	if err := p.rekey(ctx, entities); err != nil {
		return err
	}
	after, err := p.groupsAfter(ctx, entities)
	if err != nil {
		return err
	}
	if err := p.number(ctx, after); err != nil {
		return err
	}
	if err := p.saveMembers(ctx, after); err != nil {
		return err
	}
	if err := p.noteConsequences(ctx, after); err != nil {
		return err
	}
	for id, g := range after {
		p.groups[id] = g
		p.regrouped.add(id)
	}
	clear(p.members)
	return nil
}

// groupsAfter returns the groups that loaded layers leave, enter or stay in, as they will be, with their values loaded.
func (c *cache) groupsAfter(ctx context.Context, entities set[layerID]) (map[identity]group, error) {
	moving := maps.Clone(entities)
	maps.DeleteFunc(moving, func(e layerID, _ struct{}) bool { return e.kind() == message.Variants })
	if err := c.loadMembers(ctx, moving); err != nil {
		return nil, err
	}
	arrivals, affected, err := c.destinations(moving)
	if err != nil {
		return nil, err
	}
	if err := c.loadValues(ctx, affected); err != nil {
		return nil, err
	}
	after := make(map[identity]group, len(affected))
	for id := range affected {
		staying := slices.DeleteFunc(slices.Clone(c.groups[id]), func(m member) bool { return moving.has(m.layerID) })
		after[id] = c.ranked(append(staying, arrivals[id]...))
	}
	return after, c.loadWares(ctx, after)
}

// destinations returns each group's arrivals, still as the members that they
// were, and every group that an entity leaves, enters or stays in.
func (c *cache) destinations(moving set[layerID]) (map[identity]group, set[identity], error) {
	arrivals, affected := map[identity]group{}, set[identity]{}
	for e := range moving {
		for _, former := range c.members[e] {
			affected.add(former.identity)
		}
		for _, view := range c.settings.codes[e.source()] {
			id, err := c.layers[e].identityIn(view)
			if err != nil {
				return nil, nil, err
			}
			if id != "" {
				former := c.resolve(reference(e), view)
				former.layerID = e
				arrivals[id] = append(arrivals[id], former)
				affected.add(id)
			}
		}
	}
	return arrivals, affected, nil
}

// number settles each group's node. Its members come in with what they had before.
func (p *projection) number(ctx context.Context, groups map[identity]group) error {
	numbers := p.inheritNumbers(groups)
	var unnumbered []identity
	for id, g := range groups {
		if numbers[id] == 0 && slices.ContainsFunc(g, func(m member) bool { return !p.settings.of(m.layerID).overrides() }) {
			unnumbered = append(unnumbered, id)
		}
	}
	if len(unnumbered) > 0 {
		fresh, err := p.q.NewCatalogNumbers(ctx, int32(len(unnumbered)))
		if err != nil {
			return fmt.Errorf("draw node ids: %w", err)
		}
		slices.Sort(unnumbered)
		for i, id := range unnumbered {
			numbers[id] = fresh[i]
		}
	}

	for id, g := range groups {
		stored := p.shown(id, g)
		for i := range g {
			g[i].identity, g[i].number, g[i].stored = id, numbers[id], stored && !g.outbid(i)
		}
	}
	return nil
}

// inheritNumbers gives a node that splits to its highest-ranked source, and a
// group that joins several the oldest that readers have seen. Overrides have no claim.
func (p *projection) inheritNumbers(groups map[identity]group) map[identity]int64 {
	type claim struct {
		member
		to identity
	}
	heirs := map[int64]claim{}
	for id, g := range groups {
		for _, m := range g {
			if m.number == 0 || p.settings.of(m.layerID).overrides() {
				continue
			}
			rival, contested := heirs[m.number]
			if !contested || cmp.Or(
				p.settings.compareSources(m.layerID, rival.layerID),
				trueFirst(m.identity == id, rival.identity == rival.to),
				p.settings.compareLayers(m.layerID, rival.layerID),
			) < 0 {
				heirs[m.number] = claim{member: m, to: id}
			}
		}
	}

	numbers := map[identity]int64{}
	for number, heir := range heirs {
		rival, contested := numbers[heir.to]
		if !contested || cmp.Or(trueFirst(heir.stored, heirs[rival].stored), cmp.Compare(number, rival)) < 0 {
			numbers[heir.to] = number
		}
	}
	return numbers
}

// saveMembers writes the difference between the cached groups and after.
func (p *projection) saveMembers(ctx context.Context, after map[identity]group) error {
	type place struct {
		layerID layerID
		view    string
	}
	had, has := set[place]{}, set[place]{}
	var saved dbgen.SaveCatalogMembersParams
	for _, id := range sortedKeys(after) {
		former := set[member]{}
		for _, m := range p.groups[id] {
			had.add(place{m.layerID, id.view()})
			former.add(m)
		}
		for _, m := range after[id] {
			has.add(place{m.layerID, id.view()})
			if !former.has(m) {
				saved.Entities = append(saved.Entities, string(m.layerID))
				saved.StoreViews = append(saved.StoreViews, id.view())
				saved.Identities = append(saved.Identities, string(id))
				saved.Numbers = append(saved.Numbers, m.number)
				saved.Stored = append(saved.Stored, m.stored)
			}
		}
	}
	var deleted dbgen.DeleteCatalogMembersParams
	for _, left := range had.without(has) {
		deleted.Entities = append(deleted.Entities, string(left.layerID))
		deleted.StoreViews = append(deleted.StoreViews, left.view)
	}

	if err := execIf(ctx, len(deleted.Entities), p.q.DeleteCatalogMembers, deleted); err != nil {
		return fmt.Errorf("delete id mappings: %w", err)
	}
	if err := execIf(ctx, len(saved.Entities), p.q.SaveCatalogMembers, saved); err != nil {
		return fmt.Errorf("save id mappings: %w", err)
	}
	return nil
}
