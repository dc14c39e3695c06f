package shopify

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/udl-go/udl/internal/source"
)

// outlinesPerRead keeps a read by id within the limit of 1,000 points.
const outlinesPerRead = 20

// listed is an entry of the list of every product or collection. A collection has only Published.
type listed struct {
	identified
	visibility
}

// compareVisibility reads the publication of every product and collection, since
// no webhook or timestamp reports a change of it.
func (d *delta) compareVisibility(ctx context.Context) error {
	if d.config.IncludeUnpublished {
		return nil
	}
	products := pages{query: d.queries.ProductVisibilities()}
	hidden, appeared, err := d.compareShown(ctx, kindProduct, products, d.productPublished)
	if err != nil {
		return err
	}
	for _, id := range hidden {
		d.removals = append(d.removals, source.Key{Kind: kindDelisted, ID: id})
	}
	d.appeared = appeared

	collections := pages{query: d.queries.CollectionVisibilities()}
	hidden, appeared, err = d.compareShown(ctx, kindCollection, collections, func(read visibility) bool { return read.Published })
	for _, id := range hidden {
		d.removals = append(d.removals, keyOf(id))
	}
	for _, id := range appeared {
		d.mark(keyOf(id))
	}
	return err
}

// compareShown returns the gids that are stored and not shown, and those that are shown and not stored.
func (d *delta) compareShown(
	ctx context.Context, kind string, list pages, shown func(visibility) bool,
) (hidden, appeared []string, err error) {
	stored, err := d.mirror.Keys(ctx, kind)
	if err != nil {
		return nil, nil, err
	}
	unseen := make(map[string]bool, len(stored))
	for _, key := range stored {
		unseen[key.ID] = true
	}
	err = eachPage(ctx, d.session, list, func(page connection[listed]) error {
		for _, each := range page.Nodes {
			if !shown(each.visibility) {
				continue
			}
			if !unseen[each.ID] {
				appeared = append(appeared, each.ID)
			}
			delete(unseen, each.ID)
		}
		return nil
	})
	if err != nil {
		return nil, nil, d.warnOf(ctx, "listing the publication of each "+kind+" failed, so one that was unpublished may still be served", err)
	}
	return slices.Collect(maps.Keys(unseen)), appeared, nil
}

// markAppeared leaves out the products whose variants are all hidden, which appear at every poll.
func (d *delta) markAppeared(ctx context.Context) error {
	unmarked := slices.DeleteFunc(d.appeared, func(id string) bool {
		_, marked := d.marks[keyOf(id)]
		return marked
	})
	for ids := range slices.Chunk(unmarked, outlinesPerRead) {
		read := newAnswers[productOutline]()
		if err := read.read(ctx, d.session, d.queries.ProductOutlinesByID(), ids, outlinesPerRead); err != nil {
			return fmt.Errorf("read the products that were published: %w", err)
		}
		for id, outline := range read.found {
			if outline.Variants.PageInfo.HasNextPage || d.productShown(outline.visibility, outline.Variants.Nodes) {
				d.mark(keyOf(id))
			}
		}
		if len(d.marks) > maxDelta {
			return errTooMany
		}
	}
	return nil
}
