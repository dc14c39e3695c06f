package magentosim

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"
	_ "time/tzdata" // store time zones must load on a machine without a zone database
)

// storefront is the catalogue as a guest sees it in one store view.
type storefront struct {
	priceData
	view View
	// today is the admin's day, which special prices follow. Rules follow ruleDay, which is the view's.
	today, ruleDay string
	// cachedDay is the ruleDay on which configurables' variants were cached, and variantDay the one that they are quoted for.
	cachedDay, variantDay string
	settings              Settings
	// work is the shop's count of requests.
	work map[string]int
}

// price is in the base currency.
type price struct{ regular, final float64 }

func (s *Shop) storefront(view View) storefront {
	front := storefront{priceData: s.live, view: view, settings: s.settings, work: s.requests}
	if s.settings.LagPrices {
		front.priceData = s.indexed
	}
	front.today = dayIn(cmp.Or(s.settings.AdminTimezone, s.views[0].Timezone), s.now())
	front.ruleDay, front.cachedDay = dayIn(view.Timezone, s.now()), dayIn(view.Timezone, s.indexedAt)
	front.variantDay = front.ruleDay
	return front
}

func dayIn(timezone string, moment time.Time) string {
	zone, err := time.LoadLocation(timezone)
	if err != nil {
		zone = time.UTC
	}
	return moment.In(zone).Format(time.DateOnly)
}

func (f storefront) inStock(p *Product) bool { return f.salable(p, !f.settings.NoMSI) }

func (f storefront) offers(p *Product) bool {
	return !p.disabledIn(f.view) && slices.Contains(p.Websites, f.view.Website) && (f.settings.ShowOutOfStock || f.inStock(p))
}

// rangeEnd is the bottom or the top of a price range.
type rangeEnd bool

const cheapest, dearest rangeEnd = false, true

// priceAt either end of the range of a composite product is zero when none of its parts can be bought.
func (f storefront) priceAt(end rangeEnd, p *Product) price {
	switch p.Type {
	case "configurable", "grouped":
		var prices []price
		for _, part := range f.parts(p) {
			if f.offers(part) && f.inStock(part) {
				prices = append(prices, f.ownPrice(part))
			}
		}
		return end.of(prices)
	case "bundle":
		return f.bundlePrice(end, p)
	case "giftcard":
		var prices []price
		for _, amount := range p.GiftAmounts {
			if amount.Website == 0 || amount.Website == f.view.Website {
				prices = append(prices, price{amount.Value, amount.Value})
			}
		}
		return end.of(prices)
	default:
		return f.ownPrice(p)
	}
}

func (end rangeEnd) of(prices []price) price {
	if len(prices) == 0 {
		return price{}
	}
	byFinal := func(a, b price) int { return cmp.Compare(a.final, b.final) }
	if end == dearest {
		return slices.MaxFunc(prices, byFinal)
	}
	return slices.MinFunc(prices, byFinal)
}

func (f storefront) ownPrice(p *Product) price {
	final := f.underRules(p)
	if special, ok := f.special(p); ok {
		final = min(final, special)
	}
	for _, tier := range f.guestTiers(p) {
		if tier.Quantity <= 1 {
			final = min(final, tier.unitPrice(p))
		}
	}
	return price{p.Price, final}
}

func (f storefront) underRules(p *Product) float64 {
	lowest := p.Price
	for _, rule := range f.rules {
		if rule.covers(p) && rule.From <= f.ruleDay && f.ruleDay <= cmp.Or(rule.To, f.ruleDay) {
			lowest = min(lowest, p.Price*(1-rule.Percent/100))
		}
	}
	return lowest
}

// bundlePrice takes one selection of each option that counts. A bundle's
// special price is the percentage left to pay.
func (f storefront) bundlePrice(end rangeEnd, p *Product) price {
	var total price
	for _, option := range p.BundleOptions {
		var prices []price
		for _, selection := range option.Selections {
			if part := f.products[selection.Product]; (option.Required || end == dearest) && part != nil && f.offers(part) {
				unit := f.selectionPrice(p, selection, part)
				prices = append(prices, price{unit.regular * selection.Quantity, unit.final * selection.Quantity})
			}
		}
		chosen := end.of(prices)
		total = price{total.regular + chosen.regular, total.final + chosen.final}
	}
	if percent, ok := f.special(p); ok {
		total.final *= percent / 100
	}
	if p.hasFixedPrice() {
		total = price{total.regular + p.Price, total.final + f.bundleBase(p)}
	}
	return total
}

// bundleBase is what a bundle with a fixed price costs without its parts.
func (f storefront) bundleBase(p *Product) float64 {
	if percent, ok := f.special(p); ok {
		return min(f.underRules(p), p.Price*percent/100)
	}
	return f.underRules(p)
}

func (f storefront) selectionPrice(bundle *Product, selection Selection, part *Product) price {
	if !bundle.hasFixedPrice() {
		return f.ownPrice(part)
	}
	if selection.Percent {
		return price{bundle.Price * selection.Price / 100, f.underRules(bundle) * selection.Price / 100}
	}
	return price{selection.Price, selection.Price}
}

// special applies on the admin's days, the last one included.
func (f storefront) special(p *Product) (float64, bool) {
	day := func(code string) string {
		date := p.Attributes[code].in(f.view.Code)
		return cmp.Or(date[:min(len(date), len(time.DateOnly))], f.today)
	}
	value, err := strconv.ParseFloat(p.Attributes["special_price"].in(f.view.Code), 64)
	return value, err == nil && day("special_from_date") <= f.today && f.today <= day("special_to_date")
}

func (r Rule) covers(p *Product) bool {
	inCategory := slices.ContainsFunc(r.Categories, func(id int) bool {
		_, assigned := p.Categories[id]
		return assigned
	})
	return !r.Inactive && (inCategory || slices.Contains(r.Products, p.ID))
}

func (f storefront) guestTiers(p *Product) []Tier {
	return slices.DeleteFunc(slices.Clone(p.Tiers), func(t Tier) bool {
		return (t.Group != GuestGroup && t.Group != AllGroups) || (t.Website != 0 && t.Website != f.view.Website)
	})
}

func (t Tier) unitPrice(p *Product) float64 {
	if t.Percent != 0 {
		return p.Price * (1 - t.Percent/100)
	}
	return t.Price
}

// taxClass is Taxable Goods unless the product names another. Class 0 has no tax.
func (p *Product) taxClass() string { return cmp.Or(p.Attributes["tax_class_id"].Default, "2") }

func (f storefront) withRate(p *Product, amount float64) float64 {
	if p.taxClass() == "0" {
		return amount
	}
	return amount * (1 + f.view.TaxPercent/100)
}

func (f storefront) taxed(p *Product, amount float64) object {
	return f.money(f.withRate(p, amount) + p.FixedTax)
}

// unrounded is the deprecated field price. Magento converts and rounds before it adds tax, and then adds a millionth.
func (f storefront) unrounded(p *Product) object {
	rate := cmp.Or(f.view.Rate, 1)
	net := math.Round(p.Price*rate*100) / 100
	gross := f.withRate(p, net)
	adjustments := []object{}
	if gross != net {
		gross += 1e-6
		adjustments = append(adjustments, object{"code": "TAX", "amount": object{"value": gross - net}})
	}
	if p.FixedTax != 0 {
		adjustments = append(adjustments, object{"code": "WEEE", "amount": object{"value": p.FixedTax * rate}})
	}
	return object{"regularPrice": object{"amount": object{"value": gross + p.FixedTax*rate}, "adjustments": adjustments}}
}

func (f storefront) money(amount float64) object {
	shown := math.Round(amount*cmp.Or(f.view.Rate, 1)*100) / 100
	return object{"value": shown, "currency": f.view.shownCurrency()}
}
