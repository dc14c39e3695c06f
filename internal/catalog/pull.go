package catalog

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
)

// ImportTx stores a pulling source's views, unless they are nil, and its messages in tx, which holds that source's lock.
// It saves every layer before it writes a node, and writes about one step's worth. What it leaves owed is for Settle or Run.
// It projects the entities that did not change too, so a sync repairs a node that was edited by hand.
func (c *Catalog) ImportTx(
	ctx context.Context, tx pgx.Tx, sourceName string, views []model.StoreView, imports []source.Import,
) (applied int, rejected []error, err error) {
	before, err := lock(ctx, tx)
	if err != nil {
		return 0, nil, err
	}
	current := before
	if views != nil {
		if current, err = storeSettings(ctx, tx, before, withStoreViews(sourceName, views)); err != nil {
			return 0, nil, err
		}
	}
	p, mentioned := newProjection(tx, current), set[layerID]{}
	for _, batch := range imports {
		done, err := c.savePulled(ctx, p, sourceName, batch)
		if err != nil {
			return 0, nil, err
		}
		mentioned.add(sortedKeys(done.effects)...)
		applied += done.result.Applied
		for _, rejection := range done.result.Rejected {
			rejected = append(rejected, fmt.Errorf("%s %s: %s", batch.Kind, rejection.ID, rejection.Reason))
		}
	}
	if err := p.writeOneStep(ctx, mentioned); err != nil || views == nil {
		return applied, rejected, err
	}
	return applied, rejected, projectSettings(ctx, tx, before, current)
}

// savePulled writes no node. A pulling source's times only rise. They order its own messages and are no clock, so they may be ahead.
func (c *Catalog) savePulled(ctx context.Context, p *projection, sourceName string, batch source.Import) (*edits, error) {
	kind, err := message.ParseKind(batch.Kind)
	if err != nil {
		return nil, err
	}
	farAhead := time.Now().AddDate(100, 0, 0)
	entries := make([]entry, len(batch.Messages))
	for i, raw := range batch.Messages {
		entries[i] = c.decodeEntry(sourceName, kind, i, raw, farAhead)
	}
	// The cache would not know of the mentions that these messages add.
	p.cache, p.regrouped = newCache(p.q, p.settings), set[identity]{}
	done, err := p.applyEntries(ctx, sourceName, entries)
	if err != nil {
		return nil, err
	}
	if err := p.forgetNewTimes(done); err != nil {
		return nil, err
	}
	return done, p.saveLayers(ctx, done)
}

// writeOneStep writes what has changed if that fits a step, and then the other mentioned entities if they do too. It owes the rest.
func (p *projection) writeOneStep(ctx context.Context, mentioned set[layerID]) error {
	// A step may bring as many related nodes as it has of its own.
	const most = 2 * nodesPerStep
	if err := p.noteAllStale(ctx); err != nil {
		return err
	}
	if len(p.stale) > most {
		if err := p.oweGroups(ctx, p.stale); err != nil {
			return err
		}
		clear(p.stale)
	}
	changed := maps.Clone(p.stale)
	if err := p.noteGroupsOf(ctx, sortedKeys(mentioned)); err != nil {
		return err
	}
	if len(p.stale) > most {
		// An owed attribute counts as changed, and so would have all its products projected.
		unchanged := setOf(slices.DeleteFunc(p.stale.without(changed), func(id identity) bool { return id.kind() == message.Attributes })...)
		if err := p.oweGroups(ctx, unchanged); err != nil {
			return err
		}
		maps.DeleteFunc(p.stale, func(id identity, _ struct{}) bool { return unchanged.has(id) })
	}
	if err := p.oweSurplusDeletions(ctx); err != nil {
		return err
	}
	return p.write(ctx)
}

// forgetNewTimes spares a reconcile the rewriting of every layer. Times serve to mask a late message, and none will come.
func (p *projection) forgetNewTimes(done *edits) error {
	for e, result := range done.effects {
		if result != timesChanged || p.layers[e].timesMatter() {
			continue
		}
		former, err := done.before.layer(e)
		if err != nil {
			return err
		}
		// Whether a view has messages or a deletion of its own still decides what later shared ones do there.
		if maps.EqualFunc(former.Sheets, p.layers[e].Sheets, func(a, b *sheet) bool {
			return (a.Seen == 0) == (b.Seen == 0) && (a.Deleted == 0) == (b.Deleted == 0)
		}) {
			done.effects[e] = nothingChanged
		}
	}
	return nil
}
