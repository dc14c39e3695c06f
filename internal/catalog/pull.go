package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/catalog/message"
)

// ImportTx applies a pulling source's messages in tx, which holds that
// source's lock. It projects the entities that did not change too, so a sync
// repairs a node that was edited by hand. What it leaves owed is for Run.
//
// Such a source's times only rise. They order its own messages and are no clock, so they may be ahead.
func (c *Catalog) ImportTx(ctx context.Context, tx pgx.Tx, sourceName, kindName string, messages []json.RawMessage) (applied int, rejected []error, err error) {
	kind, err := message.ParseKind(kindName)
	if err != nil {
		return 0, nil, err
	}
	current, err := lock(ctx, tx)
	if err != nil {
		return 0, nil, err
	}
	farAhead := time.Now().AddDate(100, 0, 0)
	for chunk := range slices.Chunk(messages, nodesPerStep) {
		entries := make([]entry, len(chunk))
		for i, raw := range chunk {
			entries[i] = c.decodeEntry(sourceName, kind, i, raw, farAhead)
		}
		p := newProjection(tx, current)
		done, err := p.applyEntries(ctx, sourceName, entries)
		if err != nil {
			return 0, nil, err
		}
		if err := p.forgetNewTimes(done); err != nil {
			return 0, nil, err
		}
		if err := p.saveLayers(ctx, done); err != nil {
			return 0, nil, err
		}
		p.staleEntities.add(sortedKeys(done.effects)...)
		if err := p.write(ctx); err != nil {
			return 0, nil, err
		}
		applied += done.result.Applied
		for _, rejection := range done.result.Rejected {
			rejected = append(rejected, fmt.Errorf("%s %s: %s", kind, rejection.ID, rejection.Reason))
		}
	}
	return applied, rejected, nil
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
