package magento

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/magento/api"
)

// Only GraphQL knows catalogue rules and tax. It finds an invisible product only through one that contains it.
// No query here has a search term, since Magento would count it as a shopper's and show it in public.
const quoteFragments = `
fragment Quote on ProductInterface {
  ...Price
  price_range { maximum_price { regular_price { value } final_price { value } } }
  ... on GroupedProduct { members: items { product { ...Price } } }
  ... on BundleProduct { slots: items { options { product { ...Price } } } }
}` + priceFragment

// Listing the parts doubles what a bundle or group costs the shop.
const partlessFragments = `
fragment Quote on ProductInterface {
  ...Price
  price_range { maximum_price { regular_price { value } final_price { value } } }
}` + priceFragment

// A configurable is never asked for its own price. Magento takes that from a cached copy of its variants, which
// outlives the midnight that starts or ends a rule, and then quotes the variants from that copy for the rest of the request.
const variantFragments = `
fragment Quote on ProductInterface {
  sku
  ... on ConfigurableProduct { variants { product { ...Price } } }
}` + priceFragment

const priceFragment = `
fragment Price on ProductInterface {
  sku
  price_range { minimum_price { regular_price { value currency } final_price { value } } }
  price_tiers { quantity final_price { value } }
}`

const (
	skusPerQuery = 50
	// Five of those selections stay within Magento's limit of 300 on a query's complexity.
	pagesPerQuery = 5
	probeSKU      = "udl-probe"
)

var (
	errNoGraphQL  = errors.New("the shop has no /graphql, the only source of its prices; enable Magento's GraphQL modules and let UDL reach that path")
	errSearchDown = errors.New("the shop's search engine lists no product, so each price takes a slower query; " +
		"start the engine and run bin/magento indexer:reindex catalogsearch_fulltext")
	errNoSKUFilter = errors.New("GraphQL cannot filter by SKU, so each price takes a slower query; " +
		"set Use in Search to Yes for the attribute sku, under Stores > Attributes > Product")
)

func isNoGraphQL(err error) bool { return errors.Is(err, errNoGraphQL) }

// isDetour reports a fault that leaves the products' pages to quote from.
func isDetour(err error) bool { return errors.Is(err, errSearchDown) || errors.Is(err, errNoSKUFilter) }

func queryFailed(err error) bool { return crashed(err) || errors.Is(err, api.ErrQuery) }

// readQuotes takes the products by SKU. It asks the search engine for many at
// once, and then for the page of each that is sold out, not indexed or shown in search alone.
func (c *client) readQuotes(ctx context.Context, v view, products map[string]placing) *quotes {
	q := &quotes{asked: map[string]placing{}, found: map[string]*quote{}, failed: map[string]error{}}
	var inLists []string
	for _, sku := range slices.Sorted(maps.Keys(products)) {
		q.asked[foldSKU(sku)] = products[sku]
		if visibility := products[sku].visibility; visibility != invisible && visibility != visibleInSearch {
			inLists = append(inLists, sku)
		}
	}
	unanswered := func(sku string) bool { return q.found[foldSKU(sku)] == nil && q.failed[foldSKU(sku)] == nil }

	err := q.gather(inLists, min(skusPerQuery, c.pageCap()), func(skus []string, fragments string) ([]*quote, error) {
		return bySKU[quote](ctx, c, v, skus, "Quote", fragments)
	})
	q.listed = len(q.found) > 0
	// A search engine that is down looks like a list without hits.
	if err != nil || slices.ContainsFunc(inLists, func(sku string) bool { return products[sku].inStock && unanswered(sku) }) {
		q.trouble = cmp.Or(c.diagnosePrices(ctx, v), err)
	}
	if q.trouble == nil || isDetour(q.trouble) {
		withPages := slices.DeleteFunc(slices.Sorted(maps.Keys(q.asked)), func(sku string) bool {
			return q.asked[sku].visibility <= invisible || !unanswered(sku)
		})
		err := q.gather(withPages, pagesPerQuery, func(skus []string, fragments string) ([]*quote, error) {
			ids := make([]int, len(skus))
			for i, sku := range skus {
				ids[i] = q.asked[sku].id
			}
			return byAddress[quote](ctx, c, v, ids, "Quote", fragments)
		})
		q.trouble = cmp.Or(err, q.trouble)
	}
	return q
}

// gather asks for configurables apart from other products, since each kind has its own fragments.
func (q *quotes) gather(skus []string, size int, read func(skus []string, fragments string) ([]*quote, error)) error {
	var configurables, others []string
	for _, sku := range skus {
		if q.asked[foldSKU(sku)].hasVariants {
			configurables = append(configurables, sku)
		} else {
			others = append(others, sku)
		}
	}
	readOthers := func(batch []string) ([]*quote, error) {
		if slices.ContainsFunc(batch, func(sku string) bool { return !q.asked[foldSKU(sku)].skipParts }) {
			return read(batch, quoteFragments)
		}
		return read(batch, partlessFragments)
	}
	if err := q.gatherBatches(others, size, readOthers); err != nil {
		return err
	}
	return q.gatherBatches(configurables, size, func(batch []string) ([]*quote, error) { return read(batch, variantFragments) })
}

// gatherBatches blames a product for a failure if the same query works for none.
func (q *quotes) gatherBatches(skus []string, size int, read func(skus []string) ([]*quote, error)) error {
	faults := map[string]error{}
	err := isolation[string]{
		read: func(batch []string) error {
			items, err := read(batch)
			for _, item := range items {
				q.add(item)
			}
			return err
		},
		blames: func(err error) bool {
			if !queryFailed(err) {
				return false
			}
			_, err = read([]string{probeSKU})
			return err == nil
		},
		faults: faults,
	}.run(skus, size)
	for sku, fault := range faults {
		q.failed[foldSKU(sku)] = fault
	}
	return err
}

// bySKU asks the search engine for products, and selects the named fragment of each.
func bySKU[T any](ctx context.Context, c *client, v view, skus []string, name, fragments string) ([]*T, error) {
	query := `query BySKU($skus: [String], $size: Int) { products(filter: {sku: {in: $skus}}, pageSize: $size) { items { ...` + name + ` } } }`
	var data struct {
		Products struct {
			Items []*T `json:"items"`
		} `json:"products"`
	}
	err := c.GraphQL(ctx, v.Code, query+fragments, map[string]any{"skus": skus, "size": len(skus)}, &data)
	return data.Products.Items, priceError(v, err)
}

// byAddress finds products as a browser does, which needs no search engine.
func byAddress[T any](ctx context.Context, c *client, v view, ids []int, name, fragments string) ([]*T, error) {
	var routes strings.Builder
	for i, id := range ids {
		fmt.Fprintf(&routes, "p%d: route(url: \"catalog/product/view/id/%d\") { ...%s }\n", i, id, name)
	}
	var data map[string]*T
	err := c.GraphQL(ctx, v.Code, "query ByAddress {\n"+routes.String()+"}"+fragments, nil, &data)
	return slices.Collect(maps.Values(data)), priceError(v, err)
}

func (c *client) countListed(ctx context.Context, v view) (int, error) {
	var data struct {
		Products struct {
			Total int `json:"total_count"`
		} `json:"products"`
	}
	err := c.GraphQL(ctx, v.Code, `{ products(filter: {}, pageSize: 1) { total_count } }`, nil, &data)
	return data.Products.Total, priceError(v, err)
}

// diagnosePrices names what keeps the search engine from quoting products, if anything does.
func (c *client) diagnosePrices(ctx context.Context, v view) error {
	if listed, err := c.countListed(ctx, v); err != nil || listed == 0 {
		return cmp.Or(err, errSearchDown)
	}
	_, err := bySKU[quote](ctx, c, v, []string{probeSKU}, "Price", priceFragment)
	if errors.Is(err, api.ErrQuery) {
		return fmt.Errorf("%w (%w)", errNoSKUFilter, err)
	}
	return err
}

func priceError(v view, err error) error {
	switch {
	case err == nil:
		return nil
	case api.HasStatus(err, http.StatusNotFound):
		return errNoGraphQL
	default:
		return fmt.Errorf("read prices for the store view %q from GraphQL: %w", v.Code, err)
	}
}

// reportPrices raises or withdraws the warning about prices.
func (l *ledger) reportPrices(trouble error) {
	switch {
	case trouble == nil:
		l.resolve(subjectPrices)
	case isDetour(trouble):
		l.report(subjectPrices, trouble.Error())
	default:
		l.report(subjectPrices, "prices stay as they were last quoted: "+trouble.Error())
	}
}
