package catalog

import (
	"context"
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
	index    int
	id       string
	messages []layerMessage
	bytes    int
	fault    error
}

func (c *Catalog) decodeEntry(sourceName string, kind message.Kind, index int, raw []byte, now time.Time) entry {
	decoded, err := c.decoders[kind].Decode(raw, now)
	e := entry{index: index, id: decoded.ID, bytes: len(raw), fault: err}
	if err == nil {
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
		for _, m := range e.messages {
			entities.add(m.layerID)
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
		if err := c.check(e); err != nil {
			done.result.Rejected = append(done.result.Rejected, Rejection{Index: e.index, ID: e.id, Reason: err.Error()})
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

func (c *cache) check(e entry) error {
	for _, m := range e.messages {
		if err := c.settings.checkView(m.layerID.source(), m.StoreView); err != nil {
			return err
		}
		if err := c.settings.checkCurrency(c.layers[m.layerID], m.Message); err != nil {
			return err
		}
	}
	return e.fault
}
