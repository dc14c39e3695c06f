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
	// Tax is the factor for its tier prices and surcharges, if it has any and the stock API is in use.
	Tax *decimal.Decimal `json:"tax,omitempty"`
}

// quoteOwed differs from every fingerprint, so the next comparison reads the product again.
const quoteOwed = "owed"

// price never works a price out, since REST knows neither catalogue rules nor tax. A last quote
// lasts only while the shop cannot be asked: that of a sold-out variant would outlive every change to a rule.
func (o offer) price(last pricing, found *quote, tax *decimal.Decimal, doubt error) pricing {
	basis := o.basis()
	switch {
	case found != nil:
		return pricing{Quote: found.fingerprint(o.isComposite()), Price: o.quotedPrice(found, tax), Basis: basis, Tax: tax}
	case doubt == nil:
		return pricing{Tax: tax}
	case basis != last.Basis:
		last.Quote = quoteOwed
		if last.Price != nil {
			outdated := *last.Price
			outdated.Estimated, last.Price = true, &outdated
		}
	}
	return last
}

// basis is a fingerprint of what the product itself says about its price.
func (o offer) basis() string {
	values := []any{o.Price.Decimal, o.Custom["special_price"], o.specialDays(), o.Custom[taxClassCode], o.hasUntaxedAmounts(), o.view.Currency, o.view.Rate}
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
func (o offer) quotedPrice(q *quote, tax *decimal.Decimal) *priceMessage {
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
		price.Tiers = worthwhileTiers(o.tiers(q, tax), price.Final)
	}
	return price
}

// tiers gives GraphQL's tier prices the tax that the regular price has. There are none while that is unknown.
func (o offer) tiers(q *quote, tax *decimal.Decimal) []tierMessage {
	var tiers []tierMessage
	for _, tier := range q.Tiers {
		if q.tiersHaveTax {
			tiers = append(tiers, tierMessage{tier.Quantity, tier.Price.amount()})
		} else if tax != nil {
			// What the regular price has beyond its rate and its rounding is a fixed product tax.
			fixed := q.Range.Min.Regular.amount().Sub(o.view.convert(o.Price.Decimal).Mul(*tax))
			if fixed.LessThan(decimal.New(1, -2)) {
				fixed = decimal.Zero
			}
			tiers = append(tiers, tierMessage{tier.Quantity, tier.Price.amount().Mul(*tax).Add(fixed).Round(2)})
		}
	}
	return tiers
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

// convert turns the base currency into the view's, rounding as the storefront does.
func (v view) convert(amount decimal.Decimal) decimal.Decimal { return amount.Mul(v.Rate).Round(2) }

// covers reports whether a value for that website holds here. Zero means every website.
func (v view) covers(website integer) bool { return website == 0 || int(website) == v.WebsiteID }
