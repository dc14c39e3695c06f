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

// customSurcharge leaves a percentage as it is, since the price that it applies to has the tax.
func (o offer) customSurcharge(choice string, c customOption) surcharge {
	switch {
	case !c.Price.Valid:
		return surcharge{}
	case c.PriceType == "percent":
		return surcharge{Percent: &c.Price.Decimal}
	default:
		return o.surcharge(choice, o.view.convert(c.Price.Decimal))
	}
}

// selectionSurcharge is always an amount: a selection's percentage is of the bundle without its parts, which has no field.
// A bundle's special or tier price also reduces its selections, and a rule those that are percentages. Only the module quotes that.
func (o offer) selectionSurcharge(part selection) surcharge {
	choice := "selection/" + string(part.ID)
	if quoted, isQuoted := o.surcharges[choice]; isQuoted {
		return surcharge{Price: &quoted}
	}
	if !o.hasFixedPrice() || !part.Price.Valid {
		return surcharge{}
	}
	price := o.pricing.Price
	mayBeReduced := price == nil || price.Regular.IsZero() || price.Final.LessThan(price.Regular)
	hasOwnDiscount := o.Custom["special_price"] != "" ||
		slices.ContainsFunc(o.Tiers, func(t tierPrice) bool { return t.Quantity.LessThanOrEqual(decimal.NewFromInt(1)) })
	entered := o.view.convert(part.Price.Decimal)
	if part.IsPercent.IsSet() {
		entered = o.view.convert(o.Price.Decimal).Mul(part.Price.Decimal).Shift(-2).Round(2)
	}
	if mayBeReduced && !entered.IsZero() && (hasOwnDiscount || part.IsPercent.IsSet()) {
		return surcharge{}
	}
	return o.surcharge(choice, entered)
}

func (p *product) hasFixedPrice() bool { return p.Custom["price_type"].IsSet() }

func (p *product) sellsLinksSeparately() bool {
	return len(p.extension().Downloads) > 0 && p.Custom["links_purchased_separately"].IsSet()
}
