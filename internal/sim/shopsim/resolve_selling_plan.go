package shopsim

import (
	"strings"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

func sellingPlanResolvers() resolvers {
	return resolvers{
		"QueryRoot.sellingPlanGroup": byID("SellingPlanGroup"),
		"QueryRoot.sellingPlanGroups": root(func(v *view, a args) any {
			return findContent(v, args{}, nil, func(*SellingPlanGroup) bool { return strings.Contains(a.String("query"), "app_id:ALL") })
		}),
		"SellingPlanGroup.sellingPlans": with(func(v *view, g *SellingPlanGroup, _ args) any { return executor.Slice(mapped(g.Plans, v.planRecord)) }),
		"SellingPlanGroup.products": with(func(v *view, g *SellingPlanGroup, _ args) any {
			return executor.Slice(filter(mapped(g.Products, v.product), func(p *Product) bool { return p != nil }))
		}),
		"SellingPlanGroup.productVariants": with(func(v *view, g *SellingPlanGroup, _ args) any {
			return executor.Slice(filter(mapped(g.Variants, v.variant), func(variant *Variant) bool { return variant != nil }))
		}),
		"ProductOptionValue.swatch": with(func(v *view, value optionValue, _ args) any {
			swatch := v.swatchOf(value.Name)
			if swatch == nil {
				return nil
			}
			return record{"color": swatch.Color, "image": orNil(v.files.get(swatch.Image))}
		}),
	}
}

// swatchOf is called for every option value of an export, so it does not build a list.
func (c *catalog) swatchOf(value string) *Swatch {
	for _, each := range c.content {
		if swatch, is := each.(*Swatch); is && swatch.Value == value {
			return swatch
		}
	}
	return nil
}

func (v *view) planRecord(plan SellingPlan) record {
	policies := make([]record, len(plan.Discounts))
	for i, discount := range plan.Discounts {
		policies[i] = record{
			"__typename": "SellingPlanFixedPricingPolicy", "adjustmentType": "PERCENTAGE",
			"adjustmentValue": record{"__typename": "SellingPlanPricingPolicyPercentageValue", "percentage": discount.Percent},
		}
		if off := v.money(discount.Amount); off != nil {
			policies[i]["adjustmentType"] = "FIXED_AMOUNT"
			policies[i]["adjustmentValue"] = record{"__typename": "MoneyV2", "amount": off.Amount, "currencyCode": off.CurrencyCode}
		}
		if i > 0 {
			policies[i]["__typename"], policies[i]["afterCycle"] = "SellingPlanRecurringPricingPolicy", plan.AfterCycle
		}
	}
	recurring := func(typename string) record {
		return record{"__typename": typename, "interval": plan.Interval, "intervalCount": max(1, plan.IntervalCount)}
	}
	fields := record{
		"id": plan.GID(), "name": plan.Name, "description": plan.Description, "options": plan.Options, "pricingPolicies": policies,
		"category":      "SUBSCRIPTION",
		"billingPolicy": recurring("SellingPlanRecurringBillingPolicy"), "deliveryPolicy": recurring("SellingPlanRecurringDeliveryPolicy"),
	}
	if plan.Interval == "" {
		deposit := record{"__typename": "SellingPlanCheckoutChargePercentageValue", "percentage": plan.DepositPercent}
		fields["category"], fields["deliveryPolicy"] = "PRE_ORDER", record{"__typename": "SellingPlanFixedDeliveryPolicy"}
		fields["billingPolicy"] = record{"__typename": "SellingPlanFixedBillingPolicy", "checkoutCharge": record{"type": "PERCENTAGE", "value": deposit}}
	}
	return fields
}
