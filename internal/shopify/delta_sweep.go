package shopify

import (
	"context"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/shopify/shopql"
)

// Publication, membership and the removal of a variant move no timestamp, so
// each delta also compares outlines with the mirror. It stops after this many
// pages of each kind, or the page that brings it past this many members, and the
// next delta goes on from there. That bounds a large shop's cost for a poll.
const (
	pagesPerSweep      = 20
	membersPerSweep    = 25_000
	collectionsPerPage = 50
)

type productOutline struct {
	ID, Status string
	Published  bool
	Media      connection[identified]
	Variants   connection[struct {
		ID                          string
		Published, AvailableForSale bool
	}]
}

type collectionOutline struct {
	ID        string
	Published bool
	Products  connection[identified]
}

func (o productOutline) gid() string    { return o.ID }
func (o collectionOutline) gid() string { return o.ID }

func (d *delta) sweepProducts(ctx context.Context) error {
	outlines := pages{query: d.queries.ProductOutlines(), size: shopql.MaxPage}
	return sweep(ctx, d, kindProduct, outlines, func(outline productOutline, stored []byte) (bool, error) {
		published := d.productPublished(outline.Status, outline.Published)
		if stored == nil || !d.stores(published) {
			return (stored != nil) == d.stores(published), nil
		}
		if err := outline.Variants.complete(ctx, d.session, d.queries.VariantOutlines, outline.ID); err != nil {
			return false, err
		}
		return d.matchesOutline(stored, outline, published), nil
	})
}

func (d *delta) matchesOutline(stored []byte, outline productOutline, published bool) bool {
	var variants []string
	available := false
	for _, each := range outline.Variants.Nodes {
		if d.stores(d.published(each.Published)) {
			variants = append(variants, each.ID)
			available = available || each.AvailableForSale
		}
	}
	return gjson.GetBytes(stored, "published").Bool() == published &&
		(d.storefront() || gjson.GetBytes(stored, "status").Str == outline.Status) &&
		gjson.GetBytes(stored, "availableForSale").Bool() == available &&
		slices.Equal(storedRefs(stored, "variants"), variants) &&
		slices.Equal(storedRefs(stored, "media"), gidsOf(distinctRefs(outline.Media.Nodes)))
}

func (d *delta) sweepCollections(ctx context.Context) error {
	outlines := pages{query: d.queries.CollectionOutlines(), size: collectionsPerPage}
	return sweep(ctx, d, kindCollection, outlines, func(outline collectionOutline, stored []byte) (bool, error) {
		published := d.published(outline.Published)
		if stored == nil || !d.stores(published) {
			return (stored != nil) == d.stores(published), nil
		}
		if err := outline.Products.complete(ctx, d.session, d.queries.CollectionMembers, outline.ID); err != nil {
			return false, err
		}
		d.membersSwept += len(outline.Products.Nodes)
		return gjson.GetBytes(stored, "published").Bool() == published &&
			slices.Equal(storedRefs(stored, "products"), gidsOf(distinctRefs(outline.Products.Nodes))), nil
	})
}

// sweep marks each entity whose outline does not match its stored document,
// which is nil if there is none.
func sweep[T interface{ gid() string }](
	ctx context.Context, d *delta, kind string, outlines pages, matches func(T, []byte) (bool, error),
) error {
	outlines.after = d.state[stateSweep+kind]
	var listed []string
	resumeAt, read := outlines.after, 0
	err := eachPage(ctx, d.session, outlines, func(page connection[T]) error {
		for _, outline := range page.Nodes {
			listed = append(listed, outline.gid())
		}
		stored, err := d.storedDocuments(ctx, d.mirror, listed[len(listed)-len(page.Nodes):])
		if err != nil {
			return err
		}
		for _, outline := range page.Nodes {
			same, err := matches(outline, stored[outline.gid()])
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
	case err != nil && (d.storefront() || ctx.Err() != nil):
		return fmt.Errorf("sweep each %s: %w", kind, d.explainCap(err, len(listed)))
	case err != nil:
		// These are a poll's heaviest queries, and their failure must not hold back what the feeds found.
		d.changes.Warnings = append(d.changes.Warnings,
			fmt.Sprintf("the sweep of each %s failed, so changes that move no timestamp may wait for the reconcile: %v", kind, err))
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
