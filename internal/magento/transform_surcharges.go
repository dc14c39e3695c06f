package magento

import (
	"slices"

	"github.com/shopspring/decimal"
)

// surcharge takes the export module's quote of what a choice adds, or else adds tax to the amount
// as entered, in the view's currency. While that tax is unknown the choice has no price.
func (o offer) surcharge(choice string, entered decimal.Decimal) surcharge {
	switch quoted, isQuoted := o.surcharges[choice]; {
	case isQuoted:
		return surcharge{Price: &quoted}
	case entered.IsZero():
		return surcharge{Price: &decimal.Zero}
	case o.pricing.Tax != nil:
		return surcharge{Price: new(entered.Mul(*o.pricing.Tax).Round(2))}
	default:
		return surcharge{}
	}
}

// customSurcharge leaves a percentage as it is, since the price that it applies to has the tax. A bundle is the exception.
func (o offer) customSurcharge(choice string, c customOption) surcharge {
	switch {
	case !c.Price.Valid:
		return surcharge{}
	case c.PriceType != "percent":
		return o.surcharge(choice, o.view.convert(c.Price.Decimal))
	case o.Type == typeBundle:
		return o.shareOfBundle(choice, c.Price.Decimal)
	default:
		return surcharge{Percent: &c.Price.Decimal}
	}
}

// selectionSurcharge is empty in a bundle whose parts have their own prices.
// A bundle's special or tier price reduces all of its selections, and a rule only those that are percentages.
func (o offer) selectionSurcharge(part selection) surcharge {
	choice := "selection/" + string(part.ID)
	hasOwnDiscount := o.Custom["special_price"] != "" ||
		slices.ContainsFunc(o.Tiers, func(t tierPrice) bool { return t.Quantity.LessThanOrEqual(decimal.NewFromInt(1)) })
	switch {
	case !o.hasFixedPrice() || !part.Price.Valid:
		return surcharge{}
	case part.IsPercent.IsSet():
		return o.shareOfBundle(choice, part.Price.Decimal)
	case hasOwnDiscount:
		return o.reducibleSurcharge(choice, o.view.convert(part.Price.Decimal))
	default:
		return o.surcharge(choice, o.view.convert(part.Price.Decimal))
	}
}

// shareOfBundle turns a percentage into an amount. It applies to the bundle without its parts, and no field has that price.
func (o offer) shareOfBundle(choice string, percent decimal.Decimal) surcharge {
	return o.reducibleSurcharge(choice, o.view.convert(o.Price.Decimal.Mul(percent).Shift(-2)))
}

// reducibleSurcharge is for an amount that falls with the bundle's price. GraphQL does not say
// by how much, so while the bundle may be reduced only the export module's quote is served.
func (o offer) reducibleSurcharge(choice string, entered decimal.Decimal) surcharge {
	price := o.pricing.Price
	mayBeReduced := price == nil || price.Regular.IsZero() || price.Final.LessThan(price.Regular)
	if _, isQuoted := o.surcharges[choice]; mayBeReduced && !isQuoted && !entered.IsZero() {
		return surcharge{}
	}
	return o.surcharge(choice, entered)
}

func (p *product) hasFixedPrice() bool { return p.Custom["price_type"].IsSet() }

func (p *product) sellsLinksSeparately() bool {
	return len(p.extension().Downloads) > 0 && p.Custom["links_purchased_separately"].IsSet()
}
