package catalog

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/catalog/message"
)

// A layerMessage is a message with the layer that it is for.
type layerMessage struct {
	message.Message
	layerID layerID
}

// An entry is one item of an import. Its messages are applied together, or none is.
type entry struct {
	// row is the line of a table, or zero for JSON.
	index, row int
	// parentID is set for a table's row that is a variant.
	id, parentID string
	messages     []layerMessage
	bytes        int
	faults       []error
}

func (c *Catalog) decodeEntry(sourceName string, kind message.Kind, index int, raw []byte, now time.Time) entry {
	decoded, err := c.decoders[kind].Decode(raw, now)
	e := entry{index: index, id: decoded.ID, bytes: len(raw)}
	if err != nil {
		e.faults = []error{err}
	} else {
		e.messages = []layerMessage{{Message: decoded, layerID: newLayerID(sourceName, kind, decoded.ID)}}
	}
	return e
}

// edits is what a chunk of entries did to layers in memory.
type edits struct {
	before   layerStates
	effects  map[layerID]effect
	accepted []layerMessage
	result   Result
}

// applyEntries changes the cached layers and writes nothing.
func (c *cache) applyEntries(ctx context.Context, sourceName string, entries []entry) (*edits, error) {
	if _, known := c.settings.sources[sourceName]; !known {
		return nil, errNotConfigured(sourceName)
	}
	entities := set[layerID]{}
	for _, e := range entries {
		for i, m := range e.messages {
			entities.add(m.layerID)
			e.messages[i].StoreView = c.settings.sources[sourceName].viewNamed(m.StoreView)
		}
	}
	states, err := c.readStates(ctx, entities)
	if err != nil {
		return nil, err
	}
	for e := range entities {
		if c.layers[e], err = states.layer(e); err != nil {
			return nil, err
		}
	}
	done := &edits{before: states, effects: map[layerID]effect{}}
	for _, e := range entries {
		if faults := c.faultsOf(e); len(faults) > 0 {
			done.result.Rejected = append(done.result.Rejected, Rejection{Index: e.index, Row: e.row, ID: e.id, Reason: strings.Join(faults, ". ")})
			continue
		}
		var applied, stale bool
		for _, m := range e.messages {
			l := c.layers[m.layerID]
			result := l.apply(m.Message)
			done.effects[m.layerID] = max(done.effects[m.layerID], result)
			applied, stale = applied || result == valuesChanged, stale || l.contradicts(m.Message)
		}
		done.accepted = append(done.accepted, e.messages...)
		switch {
		case applied:
			done.result.Applied++
		case stale:
			done.result.Stale++
		default:
			done.result.Ignored++
		}
	}
	return done, nil
}

// faultsOf adds the faults that depend on what is stored to those of the entry itself.
func (c *cache) faultsOf(e entry) []string {
	faults := slices.Clip(e.faults)
	for _, m := range e.messages {
		if from := c.settings.of(m.layerID); from.Target != "" {
			faults = append(faults, from.checkForShop(m)...)
			continue
		}
		faults = append(faults, c.settings.checkView(m.layerID.source(), m.StoreView), c.settings.checkCurrency(c.layers[m.layerID], m.Message))
		if m.Values["tags"] != nil {
			faults = append(faults, errors.New("tags: only a Shopify product has them; use attributes.tags, or give the source a target"))
		}
	}
	var texts []string
	for _, fault := range faults {
		if fault != nil && !slices.Contains(texts, fault.Error()) {
			texts = append(texts, fault.Error())
		}
	}
	return texts
}
