package store

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/source"
)

// PostponedKind is the kind of a pending key whose entity needs no look-up, only ResolveAgain.
// A source's own kinds have no colon.
const PostponedKind = "udl:references"

// A size guide may be wanted by every product, so one transaction rewrites referrers only up to a total weight.
// A document weighs one, and one more for each wantsPerWeight nodes that it wants.
const (
	referrerWeight = 500
	wantsPerWeight = 200
)

// resolveAffected adds to the replacement the nodes that want one that appears, goes
// or changes its listing, and resolves every row that has wants.
func (m *Mirror) resolveAffected(ctx context.Context, next *replacement) error {
	known := make(map[string]source.Presence, len(next.rows))
	flipped := slices.Clone(next.gone)
	for id, row := range next.rows {
		known[id] = row.presence()
		if before, existed := next.before[id]; !existed || before.Listed != known[id].Listed {
			flipped = append(flipped, id)
		}
	}
	if len(flipped) > 0 {
		referrers, err := m.queries.TakeReferrers(ctx, dbgen.TakeReferrersParams{
			Source: m.name, Ids: flipped, Replaced: next.entities, Kind: PostponedKind, MostWeight: referrerWeight, WantsPerWeight: wantsPerWeight,
		})
		if err != nil {
			return fmt.Errorf("find the nodes to rewrite: %w", err)
		}
		next.add(referrers)
	}
	return m.resolveRows(ctx, next, known)
}

// ResolveAgain rewrites the references of the first few of some postponed entities, and returns how many it took.
func (m *Mirror) ResolveAgain(ctx context.Context, entities []string) (taken int, err error) {
	next := &replacement{rows: map[string]entityRow{}}
	for weight := 0; taken < len(entities) && weight < referrerWeight; taken++ {
		raws, err := m.queries.EntityRawDocuments(ctx, dbgen.EntityRawDocumentsParams{Source: m.name, Entity: entities[taken]})
		if err != nil {
			return 0, fmt.Errorf("read the nodes to rewrite: %w", err)
		}
		next.add(raws)
		for _, raw := range raws {
			weight += 1 + len(raw.Wants)/wantsPerWeight
		}
	}
	if err := m.resolveRows(ctx, next, map[string]source.Presence{}); err != nil {
		return 0, err
	}
	_, err = m.finish(ctx, next)
	return taken, err
}

func (r *replacement) add(raws []dbgen.RawDocument) {
	for _, raw := range raws {
		row := Row{ID: raw.ID, Type: raw.Type, Source: raw.Source, Scope: raw.Scope, Entity: raw.Entity, Data: raw.Data}
		r.rows[raw.ID] = entityRow{Row: row, wants: raw.Wants}
	}
}

// resolveRows takes out of each row what will not be stored. known has the nodes that the replacement itself brings.
func (m *Mirror) resolveRows(ctx context.Context, next *replacement, known map[string]source.Presence) error {
	wanted := wantedBy(slices.Collect(maps.Values(next.rows)))
	if len(wanted) == 0 {
		return nil
	}
	stored, err := m.queries.NodePresence(ctx, wanted)
	if err != nil {
		return fmt.Errorf("find the wanted nodes: %w", err)
	}
	for _, node := range stored {
		_, planned := known[node.ID]
		_, replaced := next.before[node.ID]
		if !planned && !replaced {
			known[node.ID] = source.Presence{Listed: node.Listed}
		}
	}
	for id, row := range next.rows {
		if row.wants == nil {
			continue
		}
		if row.Data, err = m.resolve(row, known); err != nil {
			return err
		}
		next.rows[id] = row
	}
	return nil
}
