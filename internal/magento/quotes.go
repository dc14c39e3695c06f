package magento

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"

	"github.com/shopspring/decimal"
)

// quote is what the storefront would charge a guest.
type quote struct {
	SKU   text `json:"sku"`
	Range struct {
		Min quotedPrice `json:"minimum_price"`
		Max quotedPrice `json:"maximum_price"`
	} `json:"price_range"`
	Tiers    []quotedTier   `json:"price_tiers"`
	Variants []quotedMember `json:"variants"`
	Members  []quotedMember `json:"members"`
	Slots    []struct {
		Options []quotedMember `json:"options"`
	} `json:"slots"`
	// GraphQL converts the currency of tier prices and leaves out their tax. The export module does both.
	tiersHaveTax bool
}

type quotedTier struct {
	Quantity decimal.Decimal `json:"quantity"`
	Price    quotedMoney     `json:"final_price"`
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

// amount sheds the noise of PHP's floats. Magento stores six decimals.
func (m quotedMoney) amount() decimal.Decimal { return m.Value.Decimal.Round(6) }

// fingerprint is empty for no quote. Only a composite product has the top of its
// range in it, so that any other has the same one alone as inside a parent.
func (q *quote) fingerprint(composite bool) string {
	if q == nil {
		return ""
	}
	low, high := q.Range.Min, q.Range.Max
	values := []any{low.Regular.Currency, low.Regular.amount(), low.Final.amount()}
	if composite {
		values = append(values, high.Regular.amount(), high.Final.amount())
	}
	for _, tier := range q.Tiers {
		values = append(values, tier.Quantity, tier.Price.amount())
	}
	return digest(values...)
}

func digest(values ...any) string {
	hash := fnv.New64a()
	fmt.Fprintln(hash, values...)
	return strconv.FormatUint(hash.Sum64(), 36)
}

// placing says how GraphQL may find a product in a store view.
type placing struct {
	id int
	// visibility is zero for a product that we believe the view does not show.
	visibility  integer
	inStock     bool
	hasVariants bool
	// skipParts means that no product in this bundle or group needs its quote from here.
	skipParts bool
}

// quotes is GraphQL's answer. It leaves out a sold-out variant and an invisible
// product that nothing contains, so absence never means deletion.
type quotes struct {
	// asked, found and failed are keyed by folded SKU.
	asked map[string]placing
	found map[string]*quote
	// failed holds the products on which a query fails, which casts doubt on their children too.
	failed map[string]error
	// trouble is a fault of the whole shop. It casts doubt on all that was not found.
	trouble error
	// listed means that the search engine gave at least one product.
	listed bool

	// The stock API gives taxes. The export module gives surcharges, by product id and then by choice.
	taxes      taxes
	surcharges map[int]map[string]decimal.Decimal
}

// of returns a product's quote, if it has one, or else any error that may have hidden it.
func (q *quotes) of(sku string, parents []string) (found *quote, doubt error) {
	if found = q.found[foldSKU(sku)]; found != nil {
		return found, nil
	}
	for _, way := range append([]string{sku}, parents...) {
		way = foldSKU(way)
		if q.failed[way] != nil {
			return nil, q.failed[way]
		}
		if q.found[way] == nil && q.asked[way].visibility > invisible {
			doubt = q.trouble
		}
	}
	return nil, doubt
}

func (q *quotes) add(item *quote) {
	if item == nil {
		return
	}
	if item.Range.Min.Regular.Value.Valid && item.Range.Min.Final.Value.Valid || q.asked[foldSKU(item.SKU)].hasVariants {
		q.found[foldSKU(item.SKU)] = item
	}
	for _, variant := range item.Variants {
		q.add(variant.Product)
	}
	parts := slices.Clone(item.Members)
	for _, slot := range item.Slots {
		parts = append(parts, slot.Options...)
	}
	// A visible part ignores its bundles and groups, so that its price does not depend on what it is read with.
	for _, part := range parts {
		if part.Product != nil && q.asked[foldSKU(part.Product.SKU)].visibility == invisible {
			q.add(part.Product)
		}
	}
}
