package magento

import (
	"cmp"
	"slices"
	"time"

	"github.com/shopspring/decimal"
)

// The customer groups whose prices a guest gets. The others' are private.
const (
	groupGuests   = 0
	groupEveryone = 32000
)

// price is nil where the catalogue derives it from the children. Magento's own
// figure for such a product is zero once they are sold out.
func (o offer) price() *priceMessage {
	if o.Type == typeConfigurable || o.Type == typeGrouped {
		return nil
	}
	price := o.quotedPrice()
	estimated := price == nil
	if estimated {
		price = o.ownPrice()
	}
	if price != nil {
		price.Estimated = estimated
		price.Currency = cmp.Or(price.Currency, o.view.Currency)
		price.Tiers = worthwhileTiers(price.Tiers, price.Final)
	}
	return price
}

func (o offer) quotedPrice() *priceMessage {
	if o.quote == nil {
		return nil
	}
	low, high := o.quote.Range.Min, o.quote.Range.Max
	price := &priceMessage{Regular: low.Regular.amount(), Final: low.Final.amount(), Currency: low.Regular.Currency}
	if o.Type == typeBundle || o.Type == typeGiftCard {
		if price.Regular.IsZero() && high.Regular.amount().IsZero() {
			return nil
		}
		price.MaxRegular = new(decimal.Max(price.Regular, high.Regular.amount()))
		price.MaxFinal = new(decimal.Max(price.Final, high.Final.amount()))
	}
	for _, tier := range o.quote.Tiers {
		price.Tiers = append(price.Tiers, tierMessage{tier.Quantity, tier.Price.amount()})
	}
	return price
}

// amount sheds the noise of PHP's floats. Magento stores six decimals.
func (m quotedMoney) amount() decimal.Decimal { return m.Value.Decimal.Round(6) }

// ownPrice works from the product alone, so it knows no catalogue rule and no tax.
func (o offer) ownPrice() *priceMessage {
	switch {
	case o.Type == typeGiftCard:
		return o.giftCardPrice()
	case !o.Price.Valid:
		return nil
	case o.Type == typeBundle:
		return o.fixedBundlePrice()
	}
	regular := o.Price.Decimal
	price := &priceMessage{Regular: o.view.convert(regular), Final: o.view.convert(regular), Tiers: o.guestTiers()}
	if special, applies := o.special(); applies {
		price.Final = decimal.Min(price.Final, o.view.convert(special))
	}
	for _, tier := range price.Tiers {
		if tier.Quantity.LessThanOrEqual(decimal.NewFromInt(1)) {
			price.Final = decimal.Min(price.Final, tier.Price)
		}
	}
	return price
}

// special applies from the first to the last of its days, by the store's calendar.
func (o offer) special() (value decimal.Decimal, applies bool) {
	value, ok := o.Custom["special_price"].Decimal()
	from, to := o.specialDays()
	return value, ok && !value.IsNegative() && from <= o.today && (to == "" || o.today <= to)
}

func (o offer) specialDays() (from, to string) {
	day := func(code string) string {
		date := string(o.Custom[code])
		return date[:min(len(date), len(time.DateOnly))]
	}
	return day("special_from_date"), day("special_to_date")
}

// dated reports whether a midnight to come will start or end the special price.
func (o offer) dated() bool {
	from, to := o.specialDays()
	return o.Custom["special_price"] != "" && (from > o.today || to >= o.today)
}

func (o offer) guestTiers() []tierMessage {
	var tiers []tierMessage
	for _, tier := range o.Tiers {
		terms := tier.Extension.fields
		if (tier.Group != groupGuests && tier.Group != groupEveryone) || !o.view.covers(terms.Website) {
			continue
		}
		value := tier.Value
		if terms.Percent.Decimal.IsPositive() {
			value = o.Price.Decimal.Sub(percentOf(o.Price.Decimal, terms.Percent.Decimal))
		}
		tiers = append(tiers, tierMessage{tier.Quantity, o.view.convert(value)})
	}
	return tiers
}

// worthwhileTiers keeps the tiers that beat the price of a smaller quantity.
func worthwhileTiers(tiers []tierMessage, best decimal.Decimal) []tierMessage {
	slices.SortFunc(tiers, func(a, b tierMessage) int { return cmp.Or(a.Quantity.Cmp(b.Quantity), a.Price.Cmp(b.Price)) })
	var kept []tierMessage
	for _, tier := range tiers {
		if tier.Price.LessThan(best) {
			kept, best = append(kept, tier), tier.Price
		}
	}
	return kept
}

func (o offer) hasFixedPrice() bool { return o.Custom["price_type"].IsSet() }

// fixedBundlePrice adds the cheapest and the dearest choices to the base price.
// A bundle's special price is the percentage left to pay.
func (o offer) fixedBundlePrice() *priceMessage {
	if !o.hasFixedPrice() {
		return nil
	}
	low, high := o.Price.Decimal, o.Price.Decimal
	for _, option := range o.extension().BundleOptions {
		costs := o.selectionCosts(option)
		if len(costs) == 0 {
			continue
		}
		if option.Required.IsSet() {
			low = low.Add(decimal.Min(costs[0], costs...))
		}
		if takesSeveral(option.Type) {
			high = decimal.Sum(high, costs...)
		} else {
			high = high.Add(decimal.Max(costs[0], costs...))
		}
	}
	payable := decimal.NewFromInt(100)
	if special, applies := o.special(); applies {
		payable = decimal.Min(payable, special)
	}
	return &priceMessage{
		Regular: o.view.convert(low), Final: o.view.convert(percentOf(low, payable)),
		MaxRegular: new(o.view.convert(high)), MaxFinal: new(o.view.convert(percentOf(high, payable))),
	}
}

func (o offer) selectionCosts(option bundleOption) []decimal.Decimal {
	costs := make([]decimal.Decimal, len(option.Selections))
	for i, part := range option.Selections {
		costs[i] = part.Price.Decimal
		if part.IsPercent.IsSet() {
			costs[i] = percentOf(o.Price.Decimal, part.Price.Decimal)
		}
		if part.Quantity.Decimal.IsPositive() {
			costs[i] = costs[i].Mul(part.Quantity.Decimal)
		}
	}
	return costs
}

func (o offer) giftCardPrice() *priceMessage {
	amounts := o.giftAmounts()
	least, most := o.openAmount()
	for _, limit := range []*decimal.Decimal{least, most} {
		if limit != nil {
			amounts = append(amounts, *limit)
		}
	}
	if len(amounts) == 0 {
		return nil
	}
	low, high := decimal.Min(amounts[0], amounts...), decimal.Max(amounts[0], amounts...)
	return &priceMessage{Regular: low, Final: low, MaxRegular: &high, MaxFinal: &high}
}

func percentOf(amount, percent decimal.Decimal) decimal.Decimal { return amount.Mul(percent).Shift(-2) }

// convert turns the base currency into the view's, rounding as the storefront does.
func (v view) convert(amount decimal.Decimal) decimal.Decimal { return amount.Mul(v.Rate).Round(2) }

// covers reports whether a value for that website holds here. Zero means every website.
func (v view) covers(website integer) bool { return website == 0 || int(website) == v.WebsiteID }
