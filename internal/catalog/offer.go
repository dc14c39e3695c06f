package catalog

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

type price struct{ regular, final decimal.Decimal }

func newPrice(regular, final decimal.Decimal) price {
	return price{regular, decimal.Min(regular, final)}
}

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
	// onlyUnpricedLeft means that none of the children in stock has a price.
	onlyUnpricedLeft bool
}

// A selection is a bundle's or group's option with the offers of its stored products.
type selection struct {
	catalogdoc.OptionDetails
	choices []offer
}

// offerOf reads a product's own price and stock.
func (c *cache) offerOf(m combined) (offer, error) {
	o, err := c.priceOf(m).offer()
	top := slices.IndexFunc(m.stack, func(in stacked) bool { return in.offers(inStockPath) || in.offers(quantityPath) })
	if err != nil || top < 0 {
		return o, err
	}
	var quantity *float64
	if err := m.decode(targets{quantityPath: &quantity}); err != nil {
		return o, err
	}
	o.stock = &catalogdoc.Stock{InStock: m.flag(inStockPath, true)}
	// A quantity that came without inStock sets it.
	if in := m.stack[top]; in.offers(quantityPath) && (in.quantityIsNewer() || !in.offers(inStockPath)) {
		o.stock.InStock = *quantity > 0
	} else {
		o.withheld = !o.stock.InStock
	}
	if c.settings.of(m.fields[quantityPath].from).StockQuantities {
		o.stock.Quantity = quantity
	}
	return o, nil
}

func (o offer) available() bool { return o.stock == nil || o.stock.InStock }

func (o offer) forSale() bool { return o.priced && o.available() && !o.onlyUnpricedLeft }

func (o offer) free() bool { return !o.priced || !o.shown.final.IsPositive() }

func (o offer) soldOut() bool { return !o.available() }

func (o offer) times(quantity decimal.Decimal) offer {
	o.low = price{o.low.regular.Mul(quantity), o.low.final.Mul(quantity)}
	o.high = price{o.high.regular.Mul(quantity), o.high.final.Mul(quantity)}
	return o
}

// withVariants prices a product by its children. Back offices
// hold 0 for "no price of its own", so 0 is never shown.
func (o offer) withVariants(children []offer) offer {
	o.stock = &catalogdoc.Stock{InStock: !o.withheld && slices.ContainsFunc(children, offer.available)}
	anyForSale := slices.ContainsFunc(children, offer.forSale)
	children = slices.DeleteFunc(slices.Clone(children), offer.free)
	if len(children) == 0 {
		o.priced = !o.free()
		return o
	}
	o.onlyUnpricedLeft = !anyForSale
	// A price that nobody can pay must not undercut those that they can.
	if left := slices.DeleteFunc(slices.Clone(children), offer.soldOut); len(left) > 0 {
		children = left
	}
	// Amounts in different currencies cannot be compared, so the parent's currency, or else the first child's, is kept.
	first := max(0, slices.IndexFunc(children, func(child offer) bool { return child.currency == o.currency }))
	currency := children[first].currency
	children = slices.DeleteFunc(children, func(child offer) bool { return child.currency != currency })
	cheapest := slices.MinFunc(children, func(a, b offer) int { return a.shown.final.Cmp(b.shown.final) })
	o.priced, o.shown, o.tiers, o.currency = true, cheapest.shown, nil, cmp.Or(cheapest.currency, o.currency)
	o.low, o.high, o.estimated = cheapest.low, cheapest.high, cheapest.estimated
	for _, child := range children {
		o.low, o.high = o.low.least(child.low), o.high.greatest(child.high)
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
	// A lone 0 stands for no price, but a bundle whose range starts at 0 has a free choice.
	case !o.free(), !grouped && o.high.final.IsPositive():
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
// There is no such sum when a required option has no price, or the parts differ in currency.
func (o offer) withBundlePrice(selections []selection) offer {
	var low, high price
	var cheapest []price
	currencies, complete := set[string]{}, true
	for _, s := range selections {
		priced := slices.DeleteFunc(slices.Clone(s.choices), func(choice offer) bool { return !choice.priced })
		if len(priced) == 0 {
			complete = complete && (!s.Required || len(s.choices) == 0)
			continue
		}
		for _, choice := range priced {
			currencies.add(cmp.Or(choice.currency, o.currency))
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
		high, cheapest = high.plus(most), append(cheapest, least)
	}
	// With nothing required, a shopper still has to choose something.
	if cheapest = slices.DeleteFunc(cheapest, func(p price) bool { return !p.final.IsPositive() }); low.final.IsZero() && len(cheapest) > 0 {
		low = slices.MinFunc(cheapest, func(a, b price) int { return a.final.Cmp(b.final) })
	}
	o.priced, o.shown, o.low, o.high, o.tiers = low.final.IsPositive() && complete && len(currencies) == 1, low, low, high, nil
	if o.priced {
		o.currency = sortedKeys(currencies)[0]
	}
	return o
}

func (o offer) describe(doc *catalogdoc.Product) {
	doc.Stock, doc.AvailableForSale = o.stock, o.forSale()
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
		doc.Price.Tiers = append(doc.Price.Tiers, catalogdoc.Tier{Quantity: tier.Quantity, Price: money(tier.Price)})
	}
}
