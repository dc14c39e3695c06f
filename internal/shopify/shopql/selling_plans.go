package shopql

// allApps is needed because Shopify lists only the calling app's groups by default, and UDL makes none.
const allApps = `query: "app_id:ALL"`

// A group's merchantCode and description are for the merchant, so they are not read.
const (
	amountFields = `... on MoneyV2 { amount currencyCode }`
	planFields   = `id name description options category
		pricingPolicies {
			... on SellingPlanPricingPolicyBase { adjustmentType adjustmentValue {
				... on SellingPlanPricingPolicyPercentageValue { percentage } ` + amountFields + ` } }
			... on SellingPlanRecurringPricingPolicy { afterCycle } }
		billingPolicy {
			... on SellingPlanRecurringBillingPolicy { interval intervalCount }
			... on SellingPlanFixedBillingPolicy { checkoutCharge { type value {
				... on SellingPlanCheckoutChargePercentageValue { percentage } ` + amountFields + ` } } } }
		deliveryPolicy { ... on SellingPlanRecurringDeliveryPolicy { interval intervalCount } }`
	plannedVariantFields = `id product { id }`
	swatchFields         = `swatch { color image { alt image { url width height } } }`
)

func planGroupFields() string {
	return words("id name options", nested("sellingPlans", smallPage, planFields),
		nested("products", MaxPage, "id"), nested("productVariants", firstPage, plannedVariantFields))
}

// SellingPlanProbe is refused when the app may not read selling plans.
func (a Admin) SellingPlanProbe() string {
	return `query SellingPlanProbe { sellingPlanGroups(first: 1, ` + allApps + `) { nodes { id sellingPlans(first: 1) { nodes { id } } } } }`
}

// SellingPlanGroups lists every app's groups.
func (a Admin) SellingPlanGroups() string {
	return a.contentList("SellingPlanGroups", "sellingPlanGroups", allApps+", sortKey: ID", planGroupFields())
}

// SellingPlanGroupsByID reads groups.
func (a Admin) SellingPlanGroupsByID() string {
	return contentByID("SellingPlanGroupsByID", "SellingPlanGroup", planGroupFields())
}

// GroupPlans continues a group's plans.
func (a Admin) GroupPlans() string {
	return words(children("GroupPlans", "sellingPlanGroup", "sellingPlans", "", planFields))
}

// GroupProducts continues the products that a group applies to.
func (a Admin) GroupProducts() string {
	return children("GroupProducts", "sellingPlanGroup", "products", "", "id")
}

// GroupVariants continues the single variants that a group applies to.
func (a Admin) GroupVariants() string {
	return children("GroupVariants", "sellingPlanGroup", "productVariants", "", plannedVariantFields)
}

// purchase selects a product's options and whether it is sold only with a plan.
func (d Dialect) purchase() string {
	return words(when(!d.Storefront, "requiresSellingPlan"), "options { name optionValues { name", when(!d.Storefront, swatchFields), "} }")
}
