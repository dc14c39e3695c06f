package shopify

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/shopify/api"
	"github.com/udl-go/udl/internal/shopify/shopql"
)

// These keep each request within Shopify's limit of 1,000 points.
const (
	productsPerRead    = 4
	productsPerSearch  = 20
	collectionsPerRead = 20
	itemsPerRead       = 4
	itemsPerSearch     = 50
	idsPerRead         = 100
)

// readProducts reads whole products. A product that cannot be read fails alone.
func (s session) readProducts(ctx context.Context, ids []string) (answers[product], error) {
	how := reading{byID: s.queries.ProductsByID(), perRead: productsPerRead, search: s.queries.Products(), perSearch: productsPerSearch}
	read, err := readMany[product](ctx, s, how, ids)
	if err != nil {
		return read, err
	}
	if err := completeAll(read, func(p *product) error { return s.completeProduct(ctx, p) }); err != nil {
		return read, err
	}
	return read, s.addPrices(ctx, read.found)
}

// reading holds the two operations that can fetch one kind of thing, and how many each takes.
type reading struct {
	byID, search       string
	perRead, perSearch int
}

// readMany fetches more than a few things as a page, whose price grows with the
// logarithm of its size: twenty cost what five do by id. Search lags and omits
// the deleted, so whatever it does not return is then read by id.
func readMany[T interface{ gid() string }](ctx context.Context, s session, how reading, ids []string) (answers[T], error) {
	read := newAnswers[T]()
	if len(ids) > how.perRead && !s.storefront() {
		for batch := range slices.Chunk(ids, how.perSearch) {
			if err := searchByID(ctx, s, how.search, batch, read); err != nil && !concernsContent(err) {
				return read, err
			}
		}
	}
	rest := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return read.found[id] != nil })
	return read, read.read(ctx, s, how.byID, rest, how.perRead)
}

func searchByID[T interface{ gid() string }](ctx context.Context, s session, query string, ids []string, read answers[T]) error {
	terms := make([]string, len(ids))
	for i, id := range ids {
		terms[i] = "id:" + path.Base(id)
	}
	search := pages{query: query, values: variables{"search": strings.Join(terms, " OR ")}, size: len(ids)}
	return eachPage(ctx, s, search, func(page connection[T]) error {
		for i, found := range page.Nodes {
			if !slices.Contains(ids, found.gid()) {
				return errStop
			}
			read.found[found.gid()] = &page.Nodes[i]
		}
		return nil
	})
}

// concernsContent tells an error that may be down to one record from an outage.
func concernsContent(err error) bool {
	var failure *api.QueryError
	return errors.As(err, &failure) || errors.Is(err, errVanished)
}

func completeAll[T any](read answers[T], complete func(*T) error) error {
	for id, found := range read.found {
		if err := complete(found); concernsContent(err) {
			read.fail(id, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s session) completeProduct(ctx context.Context, read *product) error {
	if !s.stores(s.productPublished(read.visibility)) {
		return nil
	}
	if err := read.Media.complete(ctx, s, s.queries.ProductMedia, read.ID); err != nil {
		return err
	}
	if err := read.Metafields.complete(ctx, s, s.queries.ProductMetafields, read.ID); err != nil {
		return err
	}
	if err := read.Collections.complete(ctx, s, s.queries.ProductCollections, read.ID); err != nil {
		return err
	}
	if err := read.ResourcePublications.complete(ctx, s, s.queries.ProductPublications, read.ID); err != nil {
		return err
	}
	return s.completeVariants(ctx, read)
}

func (s session) completeVariants(ctx context.Context, read *product) error {
	// Later pages of variants carry more of what is nested in them, so starting
	// again takes one request where continuing each variant would take many.
	if slices.ContainsFunc(read.Variants.Nodes, func(v variant) bool {
		return v.Metafields.PageInfo.HasNextPage || v.InventoryItem.InventoryLevels.PageInfo.HasNextPage
	}) {
		read.Variants = connection[variant]{}
		read.Variants.PageInfo.HasNextPage = true
	}
	if err := read.Variants.complete(ctx, s, s.queries.ProductVariants, read.ID); err != nil {
		return err
	}
	for i := range read.Variants.Nodes {
		each := &read.Variants.Nodes[i]
		if err := each.Metafields.complete(ctx, s, s.queries.VariantMetafields, each.ID); err != nil {
			return err
		}
		if err := each.InventoryItem.InventoryLevels.complete(ctx, s, s.queries.ItemLevels, each.InventoryItem.ID); err != nil {
			return err
		}
	}
	return nil
}

// readCollections reads collections with the first page of their members.
func (s session) readCollections(ctx context.Context, ids []string) (answers[collection], error) {
	read := newAnswers[collection]()
	if err := read.read(ctx, s, s.queries.CollectionsByID(), ids, collectionsPerRead); err != nil {
		return read, err
	}
	return read, completeAll(read, func(c *collection) error {
		if !s.stores(s.published(c.Published)) {
			return nil
		}
		return c.Metafields.complete(ctx, s, s.queries.CollectionMetafields, c.ID)
	})
}

func (s session) readLocations(ctx context.Context) ([]location, error) {
	if !s.shop.Locations {
		return []location{}, nil
	}
	return collect[location](ctx, s, pages{query: s.queries.Locations()})
}

// stillThere sorts ids into those that are confirmed gone and the rest.
func (s session) stillThere(ctx context.Context, ids []string) (gone, rest []string, err error) {
	read := newAnswers[identified]()
	if err := read.read(ctx, s, s.queries.Existence(), ids, shopql.MaxPage); err != nil {
		return nil, nil, err
	}
	for _, id := range ids {
		if read.found[id] == nil && read.failed[id] == nil {
			gone = append(gone, id)
		} else {
			rest = append(rest, id)
		}
	}
	return gone, rest, nil
}
