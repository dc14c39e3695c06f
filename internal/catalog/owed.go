package catalog

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/pause"
	"github.com/udl-go/udl/internal/store"
)

// familiesPerRead keeps a step from loading far more variants than it has room for.
const familiesPerRead = 100

// owedDeletionMark stands before the id of a node to delete. It sorts first, since a deletion hides something.
const owedDeletionMark = "-"

// Settle projects what earlier commits have left owed, in short transactions, until nothing is.
func (c *Catalog) Settle(ctx context.Context) error {
	return c.settle(ctx, func(ctx context.Context, step func(pgx.Tx) error) error { return store.Write(ctx, c.pool, step) })
}

func (c *Catalog) settle(ctx context.Context, transact func(context.Context, func(pgx.Tx) error) error) error {
	if moved, err := profilesMoved(ctx, c.pool); err != nil {
		return err
	} else if moved {
		unchanged := func(map[string]sourceSettings) error { return nil }
		if err := transact(ctx, func(tx pgx.Tx) error { return changeSettings(ctx, tx, unchanged) }); err != nil {
			return err
		}
	}
	for {
		owed, err := dbgen.New(c.pool).CatalogOwes(ctx)
		if err != nil {
			return fmt.Errorf("look for owed projections: %w", err)
		}
		if !owed {
			return nil
		}
		err = transact(ctx, func(tx pgx.Tx) error {
			current, err := lock(ctx, tx)
			if err != nil {
				return err
			}
			return projectOwed(ctx, tx, current)
		})
		if err != nil {
			return err
		}
	}
}

// Run settles what a pulling source, or an instance that was killed, has left owed. It returns when ctx ends.
func (c *Catalog) Run(ctx context.Context, log *slog.Logger) error {
	const every, afterFailure = time.Second, 5 * time.Second
	for wait := every; pause.For(ctx, wait) == nil; {
		wait = every
		if err := c.Settle(ctx); err != nil && ctx.Err() == nil {
			log.Warn("could not finish a change to the catalogue; trying again", "error", err)
			wait = afterFailure
		}
	}
	return ctx.Err()
}

// projectOwed does one step's worth.
func projectOwed(ctx context.Context, tx pgx.Tx, current *settings) error {
	p := newProjection(tx, current)
	taken, err := p.takeOwed(ctx)
	if err != nil {
		return err
	}
	if err := p.regroupEntities(ctx, taken); err != nil {
		return err
	}
	if err := p.write(ctx); err != nil {
		return err
	}
	return writeStoreViews(ctx, tx, current)
}

// takeOwed removes whole families from the front of the queue until the step is full.
func (p *projection) takeOwed(ctx context.Context) (set[layerID], error) {
	room := p.settings.entitiesPerStep()
	names, err := p.q.FirstCatalogOwed(ctx, int32(room))
	if err != nil {
		return nil, fmt.Errorf("read the owed projections: %w", err)
	}
	if len(names) > 0 && strings.HasPrefix(names[0], owedDeletionMark) {
		return set[layerID]{}, p.takeOwedDeletions(ctx, names)
	}
	if len(names) > 0 && strings.HasPrefix(names[0], owedKeyMark) {
		return set[layerID]{}, p.takeOwedKeys(ctx, names)
	}
	taken := set[layerID]{}
	for some := range slices.Chunk(convert[layerID](names), familiesPerRead) {
		if len(taken) >= room {
			break
		}
		families, err := p.familiesOf(ctx, some)
		if err != nil {
			return nil, err
		}
		for _, family := range families {
			if len(taken) < room {
				taken.add(family...)
			}
		}
	}
	if err := execIf(ctx, len(taken), p.q.DeleteCatalogOwed, convert[string](sortedKeys(taken))); err != nil {
		return nil, fmt.Errorf("take the owed projections: %w", err)
	}
	return taken, nil
}

// shareOutRelated projects the related entities with this transaction if they are few, and otherwise owes them.
func (p *projection) shareOutRelated(ctx context.Context) error {
	defer clear(p.related)
	defer clear(p.changedCodes)
	room := p.settings.entitiesPerStep()
	if codes := sortedKeys(p.changedCodes); len(codes) > 0 {
		users, err := p.q.CatalogLayersWithAttributes(ctx, dbgen.CatalogLayersWithAttributesParams{Codes: codes, Most: int32(room + 1)})
		if err == nil && len(users) > room {
			err = p.q.OweCatalogLayersWithAttributes(ctx, codes)
		}
		if err != nil {
			return fmt.Errorf("find the users of changed attributes: %w", err)
		}
		p.related.add(convert[layerID](users)...)
		if err := p.oweEntriesWithAttributes(ctx, codes); err != nil {
			return err
		}
	}
	if len(p.related) <= room {
		p.staleEntities.add(sortedKeys(p.related)...)
		return nil
	}
	p.owes = true
	if err := p.q.OweCatalogEntities(ctx, convert[string](sortedKeys(p.related))); err != nil {
		return fmt.Errorf("owe projections: %w", err)
	}
	return nil
}

// oweGroups leaves the nodes of groups that have their members already to later steps.
func (p *projection) oweGroups(ctx context.Context, groups set[identity]) error {
	if err := p.loadGroups(ctx, groups); err != nil {
		return err
	}
	entities := set[string]{}
	for id := range groups {
		for _, m := range p.groups[id] {
			entities.add(string(m.layerID))
		}
	}
	if err := execIf(ctx, len(entities), p.q.OweCatalogEntities, sortedKeys(entities)); err != nil {
		return fmt.Errorf("owe projections: %w", err)
	}
	return nil
}

// oweSurplusDeletions leaves in goneNodes as many as one step deletes.
func (p *projection) oweSurplusDeletions(ctx context.Context) error {
	var owed []string
	for _, id := range sortedKeys(p.goneNodes)[min(nodesPerStep, len(p.goneNodes)):] {
		owed = append(owed, owedDeletionMark+id)
		delete(p.goneNodes, id)
	}
	if err := execIf(ctx, len(owed), p.q.OweCatalogEntities, owed); err != nil {
		return fmt.Errorf("owe deletions: %w", err)
	}
	return nil
}

func (p *projection) takeOwedDeletions(ctx context.Context, names []string) error {
	var taken []string
	for _, name := range names {
		if id, marked := strings.CutPrefix(name, owedDeletionMark); marked {
			taken = append(taken, name)
			p.goneNodes.add(id)
		}
	}
	if err := p.q.DeleteCatalogOwed(ctx, taken); err != nil {
		return fmt.Errorf("take the owed deletions: %w", err)
	}
	return nil
}

// cancelDeletions spares the nodes that have come back before their owed deletion.
func (p *projection) cancelDeletions(ctx context.Context, rows []store.Row) error {
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = owedDeletionMark + row.ID
	}
	if err := execIf(ctx, len(names), p.q.DeleteCatalogOwed, names); err != nil {
		return fmt.Errorf("cancel owed deletions: %w", err)
	}
	return nil
}
