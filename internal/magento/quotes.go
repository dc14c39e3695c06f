package magento

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"

	"github.com/shopspring/decimal"
)

// Only GraphQL knows catalogue rules. It finds an invisible product only through one that contains it.
const (
	catalogQuery = `query Prices($skus: [String], $size: Int) {
  products(filter: {sku: {in: $skus}}, pageSize: $size) {` + quoteSelection
	searchQuery = `query Prices($skus: [String], $size: Int, $search: String) {
  products(search: $search, filter: {sku: {in: $skus}}, pageSize: $size) {` + quoteSelection
)

const quoteSelection = `
    items {
      sku
      price_range {
        minimum_price { regular_price { value currency } final_price { value } }
        maximum_price { regular_price { value } final_price { value } }
      }
      price_tiers { quantity final_price { value } }
      ... on ConfigurableProduct { variants { ` + memberSelection + ` } }
      ... on GroupedProduct { members: items { ` + memberSelection + ` } }
      ... on BundleProduct { slots: items { options { ` + memberSelection + ` } } }
    }
  }
}`

const memberSelection = `product {
  sku
  price_range { minimum_price { regular_price { value currency } final_price { value } } }
  price_tiers { quantity final_price { value } }
}`

const (
	skusPerQuery = 50
	probeSKU     = "udl-probe"
)

// quote is what the storefront would charge a guest.
type quote struct {
	SKU   text `json:"sku"`
	Range struct {
		Min quotedPrice `json:"minimum_price"`
		Max quotedPrice `json:"maximum_price"`
	} `json:"price_range"`
	Tiers []struct {
		Quantity decimal.Decimal `json:"quantity"`
		Price    quotedMoney     `json:"final_price"`
	} `json:"price_tiers"`
	Variants []quotedMember `json:"variants"`
	Members  []quotedMember `json:"members"`
	Slots    []struct {
		Options []quotedMember `json:"options"`
	} `json:"slots"`
}

type quotedMember struct {
	Product *quote `json:"product"`
}

type quotedPrice struct {
	Regular quotedMoney `json:"regular_price"`
	Final   quotedMoney `json:"final_price"`
}

type quotedMoney struct {
	Value    decimal.NullDecimal `json:"value"`
	Currency string              `json:"currency"`
}

// fingerprint is empty for no quote. It leaves out the top of the range when
// that equals the bottom, so that a child has the same one asked either way.
func (q *quote) fingerprint() string {
	if q == nil {
		return ""
	}
	hash := fnv.New64a()
	low, high := q.Range.Min, q.Range.Max
	fmt.Fprintln(hash, low.Regular.Currency, low.Regular.Value.Decimal, low.Final.Value.Decimal)
	if high.Final.Value.Decimal.GreaterThan(low.Final.Value.Decimal) {
		fmt.Fprintln(hash, high.Regular.Value.Decimal, high.Final.Value.Decimal)
	}
	for _, tier := range q.Tiers {
		fmt.Fprintln(hash, tier.Quantity, tier.Price.Value.Decimal)
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

// quotes is GraphQL's answer. It leaves out what is sold out,
// invisible or not yet indexed, so absence never means deletion.
type quotes struct {
	// found is keyed by folded SKU.
	found map[string]*quote
	// failed holds the SKUs whose answer came with an error, which casts doubt on their children too.
	failed map[string]error
	// invisible holds the folded SKUs that take their quote from a bundle or group. Any
	// other ignores those, so that its price does not depend on what it is read with.
	invisible map[string]bool
}

// of returns a product's quote, if it has one, or else any error that may have hidden it.
func (q quotes) of(sku string, parents []string) (found *quote, doubt error) {
	if found = q.found[foldSKU(sku)]; found == nil {
		for _, asked := range append([]string{sku}, parents...) {
			if doubt = q.failed[asked]; doubt != nil {
				break
			}
		}
	}
	return found, doubt
}

func (q quotes) add(item *quote) {
	if item == nil {
		return
	}
	if item.Range.Min.Regular.Value.Valid && item.Range.Min.Final.Value.Valid {
		q.found[foldSKU(item.SKU)] = item
	}
	for _, variant := range item.Variants {
		q.add(variant.Product)
	}
	parts := slices.Clone(item.Members)
	for _, slot := range item.Slots {
		parts = append(parts, slot.Options...)
	}
	for _, part := range parts {
		if part.Product != nil && q.invisible[foldSKU(part.Product.SKU)] {
			q.add(part.Product)
		}
	}
}

// readQuotes takes each product's visibility by its SKU. One that is visible in
// search alone is found only by a search for it.
func (c *client) readQuotes(ctx context.Context, v view, visibility map[string]integer) (quotes, error) {
	answer := quotes{found: map[string]*quote{}, failed: map[string]error{}, invisible: map[string]bool{}}
	var inCatalog, inSearch []string
	for _, sku := range slices.Sorted(maps.Keys(visibility)) {
		switch visibility[sku] {
		case visibleInCatalog, visibleEverywhere:
			inCatalog = append(inCatalog, sku)
		case visibleInSearch:
			inSearch = append(inSearch, sku)
		case invisible:
			answer.invisible[foldSKU(sku)] = true
		}
	}
	if err := c.quoteReader(ctx, v, answer, false).run(inCatalog, min(skusPerQuery, c.pageCap())); err != nil {
		return quotes{}, err
	}
	return answer, c.quoteReader(ctx, v, answer, true).run(inSearch, 1)
}

func (c *client) quoteReader(ctx context.Context, v view, into quotes, bySearch bool) isolation[string] {
	return isolation[string]{
		read: func(batch []string) error {
			items, err := c.queryQuotes(ctx, v, batch, bySearch)
			for _, item := range items {
				into.add(item)
			}
			return err
		},
		blames: func(err error) bool {
			return (crashed(err) || errors.Is(err, errQuery)) && c.probeQuotes(ctx, v) == nil
		},
		faults: into.failed,
	}
}

func (c *client) probeQuotes(ctx context.Context, v view) error {
	_, err := c.queryQuotes(ctx, v, []string{probeSKU}, false)
	return err
}

var errQuery = errors.New("the query failed")

// queryQuotes may return some items beside an error, as GraphQL does.
func (c *client) queryQuotes(ctx context.Context, v view, skus []string, bySearch bool) ([]*quote, error) {
	var reply struct {
		Data struct {
			Products struct {
				Items []*quote `json:"items"`
			} `json:"products"`
		} `json:"data"`
		Errors []struct {
			Message string `json:"message"`
		} `json:"errors"`
	}
	query, variables := catalogQuery, map[string]any{"skus": skus, "size": len(skus)}
	if bySearch {
		query, variables["search"] = searchQuery, skus[0]
	}
	err := c.GraphQL(ctx, v.Code, query, variables, &reply)
	items := reply.Data.Products.Items
	switch {
	case err != nil:
		items = nil
	case len(reply.Errors) > 0:
		err = fmt.Errorf("%w with %.300q", errQuery, reply.Errors[0].Message)
	case items == nil:
		err = errors.New("the reply has neither products nor errors")
	default:
		return items, nil
	}
	return items, fmt.Errorf("read prices for the store view %q from GraphQL: %w", v.Code, err)
}
