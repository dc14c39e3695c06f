package shopify

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/shopify/shopql"
)

// Membership, metafields and the removal or publication of a variant move no timestamp, so
// each delta also compares outlines with the mirror. It stops after this many
// pages of each kind, or the page that brings it past this many members, and the
// next delta goes on from there. That bounds a large shop's cost for a poll.
const (
	pagesPerSweep      = 20
	membersPerSweep    = 25_000
	filesPerSweep      = 1000
	collectionsPerPage = 50
)

func (d *delta) sweepProducts(ctx context.Context) error {
	outlines := pages{query: d.queries.ProductOutlines(), size: shopql.MaxPage}
	err := sweep(ctx, d, kindProduct, outlines, func(outline productOutline, stored documents) (bool, error) {
		if d.stores(d.productPublished(outline.visibility)) {
			if err := outline.Variants.complete(ctx, d.session, d.queries.VariantOutlines, outline.ID); err != nil {
				return false, err
			}
		}
		return d.matchesProduct(outline, stored), nil
	})
	if err != nil {
		return err
	}
	if _, repriced := d.changes.State[statePricing]; repriced && d.changes.State[stateSweep+kindProduct] != "" {
		return errTooMany
	}
	return nil
}

func (d *delta) sweepCollections(ctx context.Context) error {
	outlines := pages{query: d.queries.CollectionOutlines(), size: collectionsPerPage}
	return sweep(ctx, d, kindCollection, outlines, func(outline collectionOutline, stored documents) (bool, error) {
		document, published := stored[outline.ID], d.published(outline.Published)
		if document == nil || !d.stores(published) {
			return (document != nil) == d.stores(published), nil
		}
		if err := outline.Products.complete(ctx, d.session, d.queries.CollectionMembers, outline.ID); err != nil {
			return false, err
		}
		d.membersSwept += len(outline.Products.Nodes)
		return d.matchesMetafields(outline.metafields, shopql.OfCollection, document) &&
			gjson.GetBytes(document, "published").Bool() == published &&
			slices.Equal(storedRefs(document, "products"), gidsOf(distinctRefs(outline.Products.Nodes))), nil
	})
}

// confirmNamedFiles finds the deleted files that only a metafield names. Each costs a point,
// so where there are many it takes some at random.
func (d *delta) confirmNamedFiles(ctx context.Context) error {
	if !d.shop.Files {
		return nil
	}
	named := slices.Collect(maps.Keys(d.namedFiles))
	stored, err := d.storedDocuments(ctx, d.mirror, named[:min(len(named), filesPerSweep)])
	if err != nil {
		return err
	}
	gone, rest, err := d.stillThere(ctx, slices.Collect(maps.Keys(stored)))
	if err != nil {
		return d.warnOf(ctx, "confirming the files that metafields name failed", err)
	}
	for _, id := range gone {
		d.mark(keyOf(id))
	}
	return d.compareTranslations(ctx, newTranslator(d.session), rest)
}

// sweep marks each entity whose outline does not match what is stored.
func sweep[T interface{ gid() string }](
	ctx context.Context, d *delta, kind string, outlines pages, matches func(T, documents) (bool, error),
) error {
	outlines.after = d.state[stateSweep+kind]
	var listed []string
	resumeAt, read := outlines.after, 0
	err := eachPage(ctx, d.session, outlines, func(page connection[T]) error {
		for _, outline := range page.Nodes {
			listed = append(listed, outline.gid())
		}
		stored, err := d.storedWithVariants(ctx, d.mirror, listed[len(listed)-len(page.Nodes):])
		if err != nil {
			return err
		}
		for _, outline := range page.Nodes {
			same, err := matches(outline, stored)
			if err != nil && !concernsContent(err) {
				return err
			}
			if !same {
				d.mark(keyOf(outline.gid()))
			}
		}
		resumeAt = ""
		if page.PageInfo.HasNextPage {
			resumeAt = page.PageInfo.EndCursor
		}
		// The Storefront API reports no deletions, so there the sweep must see every id.
		if read++; (read == pagesPerSweep || d.membersSwept > membersPerSweep) && !d.storefront() {
			return errStop
		}
		return nil
	})
	if concernsContent(err) && read == 0 {
		// The saved cursor may be what Shopify refuses, so the next sweep starts afresh.
		resumeAt = ""
	}
	d.changes.State[stateSweep+kind] = resumeAt
	switch {
	case err != nil && d.storefront():
		return fmt.Errorf("sweep each %s: %w", kind, d.explainCap(err, len(listed)))
	case err != nil:
		return d.warnOf(ctx, "the sweep of each "+kind+" failed, so changes that move no timestamp may wait for the reconcile", err)
	case outlines.after == "" && resumeAt == "":
		return d.markUnlisted(ctx, kind, listed)
	}
	return nil
}

// markUnlisted marks the stored entities that a complete listing lacks.
func (d *delta) markUnlisted(ctx context.Context, kind string, listed []string) error {
	stored, err := d.mirror.Keys(ctx, kind)
	slices.Sort(listed)
	for _, key := range stored {
		if _, found := slices.BinarySearch(listed, key.ID); !found {
			d.mark(d.unlistedKey(key.ID))
		}
	}
	return err
}
