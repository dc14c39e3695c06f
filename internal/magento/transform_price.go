package magento

import (
	"cmp"
	"slices"
	"time"

	"github.com/shopspring/decimal"
)

// The first place on Earth begins a day this long before UTC does, and the last this long after.
const (
	earliestMidnight = 14 * time.Hour
	latestMidnight   = 12 * time.Hour
)

// pricing is a product's price in one store view, with what tells whether it still holds.
type pricing struct {
	// Quote is the fingerprint of GraphQL's last answer.
	Quote string        `json:"quote,omitempty"`
	Price *priceMessage `json:"price,omitempty"`
	// Basis is that of the product when Price was quoted.
	Basis string `json:"basis,omitempty"`
}

// quoteOwed differs from every fingerprint, so the next comparison reads the product again.
const quoteOwed = "owed"

// price never works a price out, since REST knows neither catalogue rules nor tax.
// A sold-out product that the shop no longer quotes keeps its last quote, until its own prices change.
func (o offer) price(last pricing, found *quote, doubt error) pricing {
	basis := o.basis()
	switch {
	case found != nil:
		return pricing{Quote: found.fingerprint(o.isComposite()), Price: o.quotedPrice(found), Basis: basis}
	case doubt != nil:
		if basis != last.Basis {
			last.Quote = quoteOwed
		}
		return last
	case o.stock.inStock || last.Price == nil || basis == "" || basis != last.Basis:
		return pricing{}
	default:
		kept := *last.Price
		kept.Estimated = true
		return pricing{Price: &kept, Basis: basis}
	}
}

// basis is a fingerprint of what the product itself says about its price. It is
// empty if the price can change without that, through its parts or at a midnight to come.
func (o offer) basis() string {
	midnightToCome := func(day string) bool { return day >= o.now.Add(-latestMidnight).Format(time.DateOnly) }
	if o.isComposite() || o.Type == typeGiftCard || slices.ContainsFunc(o.specialDays(), midnightToCome) {
		return ""
	}
	values := []any{o.Price.Decimal, o.Custom["special_price"], o.specialDays(), o.Custom["tax_class_id"], o.view.Currency, o.view.Rate}
	for _, tier := range o.Tiers {
		values = append(values, tier.Group, tier.Quantity, tier.Value)
	}
	return digest(values...)
}

// specialDays returns the days at whose first moment the special price starts or ends.
func (p *product) specialDays() []string {
	var days []string
	for after, code := range []string{"special_from_date", "special_to_date"} {
		date := string(p.Custom[code])
		if day, err := time.Parse(time.DateOnly, date[:min(len(date), len(time.DateOnly))]); err == nil && p.Custom["special_price"] != "" {
			days = append(days, day.AddDate(0, 0, after).Format(time.DateOnly))
		}
	}
	return days
}

// quotedPrice is nil where the catalogue derives it from the children. Magento's own
// figure for such a product is zero once they are sold out.
func (o offer) quotedPrice(q *quote) *priceMessage {
	low, high := q.Range.Min, q.Range.Max
	price := &priceMessage{Regular: low.Regular.amount(), Final: low.Final.amount(), Currency: cmp.Or(low.Regular.Currency, o.view.Currency)}
	switch o.Type {
	case typeConfigurable, typeGrouped:
		return nil
	case typeBundle, typeGiftCard:
		if price.Regular.IsZero() && high.Regular.amount().IsZero() {
			return nil
		}
		// A bundle's tiers are percentages off the shopper's choices, which no amount describes.
		price.MaxRegular = new(decimal.Max(price.Regular, high.Regular.amount()))
		price.MaxFinal = new(decimal.Max(price.Final, high.Final.amount()))
	default:
		tax := decimal.NewFromInt(1)
		if !q.tiersHaveTax {
			tax = taxFactor(o.Price.Decimal.Mul(o.view.Rate), price.Regular)
		}
		for _, tier := range q.Tiers {
			price.Tiers = append(price.Tiers, tierMessage{tier.Quantity, tier.Price.amount().Mul(tax).Round(2)})
		}
		price.Tiers = worthwhileTiers(price.Tiers, price.Final)
	}
	return price
}

// taxFactor leads from a price as entered to the same price as shown. Of all the
// factors that round to it, the one with the fewest digits is the likeliest tax rate.
func taxFactor(entered, shown decimal.Decimal) decimal.Decimal {
	if !entered.IsPositive() {
		return decimal.NewFromInt(1)
	}
	exact := shown.Div(entered)
	for digits := range int32(5) {
		factor := exact.Round(digits)
		if entered.Mul(factor).Round(2).Equal(shown) || entered.Round(2).Mul(factor).Round(2).Equal(shown) {
			return factor
		}
	}
	return exact
}

// worthwhileTiers keeps the tiers that beat the price of a smaller quantity.
func worthwhileTiers(tiers []tierMessage, best decimal.Decimal) []tierMessage {
	slices.SortFunc(tiers, func(a, b tierMessage) int { return cmp.Or(a.Quantity.Cmp(b.Quantity), a.Price.Cmp(b.Price)) })
	var kept []tierMessage
	for _, tier := range tiers {
		if tier.Quantity.GreaterThan(decimal.NewFromInt(1)) && tier.Price.LessThan(best) {
			kept, best = append(kept, tier), tier.Price
		}
	}
	return kept
}

func (o offer) hasFixedPrice() bool { return o.Custom["price_type"].IsSet() }

// convert turns the base currency into the view's, rounding as the storefront does.
func (v view) convert(amount decimal.Decimal) decimal.Decimal { return amount.Mul(v.Rate).Round(2) }

// covers reports whether a value for that website holds here. Zero means every website.
func (v view) covers(website integer) bool { return website == 0 || int(website) == v.WebsiteID }
