package catalog

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

type price struct{ regular, final decimal.Decimal }

func (p price) plus(other price) price {
	return price{p.regular.Add(other.regular), p.final.Add(other.final)}
}

func (p price) least(other price) price {
	return price{decimal.Min(p.regular, other.regular), decimal.Min(p.final, other.final)}
}

func (p price) greatest(other price) price {
	return price{decimal.Max(p.regular, other.regular), decimal.Max(p.final, other.final)}
}

// An offer is a product's price and stock.
type offer struct {
	priced    bool
	estimated bool
	currency  string
	// shown is the price of the cheapest way to buy it. low and high bound all the ways.
	shown, low, high price
	tiers            []tierInput
	stock            *catalogdoc.Stock
	// withheld means that a source says "not in stock" outright. A parent's quantity of zero does not.
	withheld bool
}

// A selection is a bundle's or group's option with the offers of its stored products.
type selection struct {
	catalogdoc.OptionDetails
	choices []offer
}

// offerOf reads a product's own price and stock.
func (c *cache) offerOf(view string, m combined) (offer, error) {
	o := offer{currency: c.settings.views[view].Currency}
	var regular, final, maxRegular, maxFinal *decimal.Decimal
	var quantity *float64
	wanted := targets{
		"price.regular": &regular, "price.final": &final, "price.maxRegular": &maxRegular, "price.maxFinal": &maxFinal,
		"price.tiers": &o.tiers,
	}
	maps.DeleteFunc(wanted, func(path string, _ any) bool { return c.inOtherCurrency(view, m, path) })
	wanted["price.currency"], wanted["stock.quantity"] = &o.currency, &quantity
	err := m.decode(wanted)
	// The mark belongs to the amounts that came with it, which another source may have replaced.
	paid := "price.final"
	if final == nil {
		paid = "price.regular"
	}
	o.estimated = m.flag("price.estimated", false) && m.fields["price.estimated"].from == m.fields[paid].from
	if regular != nil || final != nil {
		o.priced = true
		o.shown = price{*cmp.Or(regular, final), *cmp.Or(final, regular)}
		o.low = o.shown
		o.high = o.shown.greatest(price{*cmp.Or(maxRegular, maxFinal, &o.shown.regular), *cmp.Or(maxFinal, maxRegular, &o.shown.final)})
	}
	o.withheld = !m.flag("stock.inStock", true)
	if quantity != nil || m.has("stock.inStock") {
		o.stock = &catalogdoc.Stock{InStock: m.flag("stock.inStock", quantity != nil && *quantity > 0)}
		if c.settings.of(m.fields["stock.quantity"].from).StockQuantities {
			o.stock.Quantity = quantity
		}
	}
	return o, err
}

// inOtherCurrency reports whether an amount shows through from beneath a source that prices in another currency.
func (c *cache) inOtherCurrency(view string, m combined, path string) bool {
	amount, currency := m.fields[path], m.fields["price.currency"]
	if amount.Value == nil || currency.Value == nil || amount.from == currency.from {
		return false
	}
	own := c.layers[amount.from].value(view, "price.currency")
	priced := m.fields["price.regular"].from == currency.from || m.fields["price.final"].from == currency.from
	return priced && own != nil && !bytes.Equal(own, currency.Value)
}

func (o offer) available() bool { return o.stock == nil || o.stock.InStock }

func (o offer) free() bool { return !o.priced || !o.shown.final.IsPositive() }

func (o offer) soldOutEstimate() bool { return o.estimated && !o.available() }

func (o offer) times(quantity decimal.Decimal) offer {
	o.low = price{o.low.regular.Mul(quantity), o.low.final.Mul(quantity)}
	o.high = price{o.high.regular.Mul(quantity), o.high.final.Mul(quantity)}
	return o
}

// withVariants prices a product by its children, sold out or not. Back offices
// hold 0 for "no price of its own", so 0 is never shown.
func (o offer) withVariants(children []offer) offer {
	o.stock = &catalogdoc.Stock{InStock: !o.withheld && slices.ContainsFunc(children, offer.available)}
	children = slices.DeleteFunc(slices.Clone(children), offer.free)
	if len(children) == 0 {
		o.priced = !o.free()
		return o
	}
	// An estimate may lack tax, and must not undercut the real prices of what can be bought.
	if sound := slices.DeleteFunc(slices.Clone(children), offer.soldOutEstimate); len(sound) > 0 {
		children = sound
	}
	cheapest := slices.MinFunc(children, func(a, b offer) int { return a.shown.final.Cmp(b.shown.final) })
	o.priced, o.shown, o.tiers, o.currency = true, cheapest.shown, nil, cmp.Or(cheapest.currency, o.currency)
	o.low, o.high, o.estimated = cheapest.low, cheapest.high, cheapest.estimated
	for _, child := range children {
		// Amounts in different currencies have no range.
		if child.currency == cheapest.currency {
			o.low, o.high = o.low.least(child.low), o.high.greatest(child.high)
		}
	}
	return o
}

// withSelections completes a bundle or a group. A price from its source stands.
func (o offer) withSelections(selections []selection) offer {
	var choices []offer
	buyable, grouped := o.available(), true
	for _, s := range selections {
		choices = append(choices, s.choices...)
		buyable = buyable && (!s.Required || slices.ContainsFunc(s.choices, offer.available))
		grouped = grouped && s.Kind == catalogdoc.OptionGrouped
	}
	switch {
	case !o.free():
	case grouped:
		o = o.withVariants(choices)
	default:
		o = o.withBundlePrice(selections)
		o.estimated = slices.ContainsFunc(choices, func(choice offer) bool { return choice.estimated })
	}
	o.stock = &catalogdoc.Stock{InStock: buyable && slices.ContainsFunc(choices, offer.available)}
	return o
}

// withBundlePrice runs from the cheapest of each required option to the dearest of every option.
func (o offer) withBundlePrice(selections []selection) offer {
	var low, high price
	var cheapest []price
	for _, s := range selections {
		priced := slices.DeleteFunc(slices.Clone(s.choices), func(choice offer) bool { return !choice.priced })
		if len(priced) == 0 {
			continue
		}
		least, most := priced[0].low, priced[0].high
		for _, choice := range priced[1:] {
			least = least.least(choice.low)
			if s.Multiple {
				most = most.plus(choice.high)
			} else {
				most = most.greatest(choice.high)
			}
		}
		if s.Required {
			low = low.plus(least)
		}
		high, cheapest, o.currency = high.plus(most), append(cheapest, least), cmp.Or(o.currency, priced[0].currency)
	}
	// With nothing required, a shopper still has to choose something.
	if cheapest = slices.DeleteFunc(cheapest, func(p price) bool { return !p.final.IsPositive() }); low.final.IsZero() && len(cheapest) > 0 {
		low = slices.MinFunc(cheapest, func(a, b price) int { return a.final.Cmp(b.final) })
	}
	o.priced, o.shown, o.low, o.high = low.final.IsPositive(), low, low, high
	return o
}

func (o offer) describe(doc *catalogdoc.Product) {
	doc.Stock, doc.AvailableForSale = o.stock, o.available()
	if !o.priced {
		return
	}
	money := func(amount decimal.Decimal) catalogdoc.Money {
		return catalogdoc.Money{Amount: message.FormatAmount(amount), CurrencyCode: o.currency}
	}
	doc.Price = &catalogdoc.Price{Regular: money(o.shown.regular), Final: money(o.shown.final), Currency: o.currency, Estimated: o.estimated}
	doc.PriceRange = &catalogdoc.PriceRange{
		Min: money(o.low.final), Max: money(o.high.final), RegularMin: money(o.low.regular), RegularMax: money(o.high.regular),
	}
	slices.SortStableFunc(o.tiers, func(a, b tierInput) int { return cmp.Compare(a.Quantity, b.Quantity) })
	for _, tier := range o.tiers {
		doc.Price.Tiers = append(doc.Price.Tiers, catalogdoc.Tier{
			Quantity: tier.Quantity, Price: catalogdoc.Money{Amount: tier.Price, CurrencyCode: o.currency},
		})
	}
}
