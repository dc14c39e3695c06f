package shopify

import (
	"context"
	"fmt"
	"time"

	"github.com/udl-go/udl/internal/source"
)

// nodesPerFlush bounds the memory that a full sync holds.
const nodesPerFlush = 4000

// handover passes the entities of a full sync to the run.
type handover struct {
	harvest
	run source.Run
}

func newHandover(s session, run source.Run) *handover {
	return &handover{harvest: newHarvest(s), run: run}
}

func (m *handover) flushIfFull(ctx context.Context) error {
	if m.nodes < nodesPerFlush {
		return nil
	}
	return m.flush(ctx)
}

func (m *handover) flush(ctx context.Context) error {
	if err := m.translateAll(ctx); err != nil {
		return err
	}
	if err := m.put(ctx, m.changes.Entities); err != nil {
		return err
	}
	m.changes.Entities, m.nodes = nil, 0
	clear(m.translator.parts)
	clear(m.translator.phrases)
	return nil
}

func (m *handover) put(ctx context.Context, entities []source.Entity) error {
	if _, err := m.holdTimestamps(ctx, m.run, entities); err != nil {
		return err
	}
	for _, entity := range entities {
		if err := m.run.Put(ctx, entity); err != nil {
			return err
		}
	}
	return nil
}

// finish settles what the sync did not mention, and has the next delta start
// at began, unless deltas since then have got further.
func (m *handover) finish(ctx context.Context, began time.Time) (source.Changes, error) {
	if err := m.readWantedFiles(ctx); err != nil {
		return source.Changes{}, fmt.Errorf("read the files that metafields name: %w", err)
	}
	if err := m.flush(ctx); err != nil {
		return source.Changes{}, err
	}
	if err := m.confirmMissing(ctx); err != nil {
		return source.Changes{}, fmt.Errorf("confirm what was deleted: %w", err)
	}
	if err := m.flush(ctx); err != nil {
		return source.Changes{}, err
	}
	saved, err := m.run.Values(ctx, []string{stateWatermark})
	if err != nil {
		return source.Changes{}, err
	}
	m.changes.State[stateWatermark] = max(saved[stateWatermark], timestamp(began))
	m.changes.State[stateRun] = m.run.ID()
	m.changes.State[stateShop] = fmt.Sprint(m.shop)
	changes := source.Changes{State: m.changes.State, Marks: m.changes.Marks}
	m.shop.declare(&changes)
	return changes, nil
}

func (m *handover) confirmMissing(ctx context.Context) error {
	missing, err := m.run.Missing(ctx)
	if err != nil {
		return err
	}
	var ids []string
	for _, key := range missing {
		if gidPattern.MatchString(key.ID) && m.mayRead(key.Kind) {
			ids = append(ids, key.ID)
		} else {
			// It was added by hand, or is of a kind that is no longer mirrored.
			m.add(source.Entity{Key: key})
		}
	}
	gone, rest, err := m.stillThere(ctx, ids)
	if err != nil {
		return err
	}
	for _, id := range gone {
		m.add(absent(id))
	}
	for _, id := range rest {
		m.sweep(m.unlistedKey(id))
	}
	return nil
}

// mayRead reports whether the credentials can look up a kind of key.
func (s session) mayRead(kind string) bool {
	switch kind {
	case kindLocation:
		return s.shop.Locations
	case kindFile:
		return s.shop.Files
	case kindItem, kindStock:
		return s.queries.Inventory
	default:
		return !s.shop.Content.forbids(kind)
	}
}
