package magento

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/shopspring/decimal"
)

// GraphQL gives tier prices and surcharges without tax, and REST knows no rates. The older field `price` is the
// only one that is not rounded, so any product's regular price there reveals the exact rate of its tax class.
const taxFragments = `
fragment Witness on ProductInterface {
  ...Unrounded
  ... on ConfigurableProduct { variants { product { ...Unrounded } } }
}
fragment Unrounded on ProductInterface {
  sku
  price { regularPrice { amount { value } adjustments { code amount { value } } } }
}`

const (
	taxClassCode = "tax_class_id"
	// A product may have no page, so each class gets a few witnesses.
	witnessesPerClass = 3
)

// witness is GraphQL's unrounded price of a product.
type witness struct {
	SKU   text `json:"sku"`
	Price struct {
		Regular struct {
			Amount      quotedMoney `json:"amount"`
			Adjustments []struct {
				Code   string      `json:"code"`
				Amount quotedMoney `json:"amount"`
			} `json:"adjustments"`
		} `json:"regularPrice"`
	} `json:"price"`
	Variants []struct {
		Product *witness `json:"product"`
	} `json:"variants"`
}

// taxes holds, by tax class, the factor that leads from an amount as entered to that amount as one store view shows it.
type taxes struct {
	factors map[text]decimal.Decimal
	// failure may have hidden the classes that have no factor.
	failure error
}

// of is nil for a product that needs no factor, or whose class has no witness.
func (t taxes) of(p *product) (factor *decimal.Decimal, doubt error) {
	class := p.Custom[taxClassCode]
	switch learned, known := t.factors[class]; {
	case !p.hasUntaxedAmounts():
	case !class.IsSet():
		factor = new(decimal.NewFromInt(1))
	case known:
		factor = &learned
	default:
		doubt = t.failure
	}
	return factor, doubt
}

func (p *product) hasUntaxedAmounts() bool {
	return len(p.Tiers) > 0 || len(p.Options) > 0 || p.sellsLinksSeparately() || p.Type == typeBundle && p.hasFixedPrice()
}

// canWitness passes over a price below one, which has too few digits.
func (p *product) canWitness() bool {
	return !p.isComposite() && p.Type != typeGiftCard && p.Price.Decimal.GreaterThanOrEqual(decimal.NewFromInt(1))
}

// readTaxes asks nothing unless a product needs it. It tries the products at hand, and then looks for others of their class.
func (c *client) readTaxes(ctx context.Context, v view, shown map[int]*product) taxes {
	t := taxes{factors: map[text]decimal.Decimal{}}
	var classes []text
	for _, p := range shown {
		if class := p.Custom[taxClassCode]; p.hasUntaxedAmounts() && class.IsSet() && !slices.Contains(classes, class) {
			classes = append(classes, class)
		}
	}
	for _, class := range classes {
		err := c.askWitnesses(ctx, v, class, shown, t.factors)
		if _, known := t.factors[class]; !known {
			var others map[int]*product
			if others, err = c.findWitnesses(ctx, v, class); err == nil {
				err = c.askWitnesses(ctx, v, class, others, t.factors)
			}
		}
		if err != nil {
			t.failure = fmt.Errorf("learn the tax on its surcharges and tier prices: %w", err)
		}
	}
	return t
}

func (c *client) findWitnesses(ctx context.Context, v view, class text) (map[int]*product, error) {
	rows, _, err := fetch[row](ctx, c, listing{scope: v.Code, path: productsPath, size: witnessesPerClass}.where(
		filter{taxClassCode, "eq", string(class)}, filter{"type_id", "in", "simple,virtual,downloadable"}, filter{"price", "gteq", "1"},
		filter{"status", "eq", strconv.Itoa(statusEnabled)}, filter{"visibility", "gt", strconv.Itoa(invisible)},
		filter{"website_id", "eq", strconv.Itoa(v.WebsiteID)},
	))
	set := newProductSet()
	set.add(rows)
	return set.found, err
}

// askWitnesses takes the factor from the dearest product of the class that answers, on its own page or its parent's.
func (c *client) askWitnesses(ctx context.Context, v view, class text, products map[int]*product, into map[text]decimal.Decimal) error {
	pages := map[int]int{}
	for id, p := range products {
		if p.Visibility > invisible {
			for _, shown := range append(p.children(), id) {
				pages[shown] = id
			}
		}
	}
	candidates := slices.DeleteFunc(slices.Collect(maps.Values(products)), func(p *product) bool {
		return p.Custom[taxClassCode] != class || !p.canWitness() || pages[int(p.ID)] == 0
	})
	if len(candidates) == 0 {
		return nil
	}
	slices.SortFunc(candidates, func(a, b *product) int { return b.Price.Decimal.Cmp(a.Price.Decimal) })
	var ids []int
	for _, p := range candidates[:min(len(candidates), witnessesPerClass)] {
		ids = append(ids, pages[int(p.ID)])
	}
	answers, err := byAddress[witness](ctx, c, v, distinct(ids), "Witness", taxFragments)
	if err != nil {
		return err
	}
	shown := map[string]decimal.Decimal{}
	for _, answer := range answers {
		answer.addTo(shown)
	}
	for _, p := range candidates {
		if price, entered := shown[foldSKU(p.SKU)], v.convert(p.Price.Decimal); price.IsPositive() && entered.IsPositive() {
			into[class] = price.DivRound(entered, 6)
			break
		}
	}
	return nil
}

// addTo leaves out a fixed product tax, which is no rate.
func (w *witness) addTo(prices map[string]decimal.Decimal) {
	if w == nil {
		return
	}
	price := w.Price.Regular.Amount.amount()
	for _, adjustment := range w.Price.Regular.Adjustments {
		if adjustment.Code != "TAX" {
			price = price.Sub(adjustment.Amount.amount())
		}
	}
	prices[foldSKU(w.SKU)] = price
	for _, variant := range w.Variants {
		variant.Product.addTo(prices)
	}
}
