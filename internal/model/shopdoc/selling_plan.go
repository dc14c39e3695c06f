package shopdoc

// SellingPlanGroup is a ShopifySellingPlanGroup. One that applies to nothing that is stored is unlisted, and keeps only its id.
type SellingPlanGroup struct {
	ShopifyID    string        `json:"shopifyId"`
	Listed       *bool         `json:"listed,omitempty"`
	Name         string        `json:"name"`
	Options      []string      `json:"options"`
	SellingPlans []SellingPlan `json:"sellingPlans"`
	// Products have the plans on every variant. Variants belong to none of those products.
	Products []Ref            `json:"products"`
	Variants []PlannedVariant `json:"variants"`
}

// PlannedVariant names its product too, so that a product finds its groups by one reference.
type PlannedVariant struct {
	Variant Ref `json:"variant"`
	Product Ref `json:"product"`
}

// SellingPlan is one way to buy: a subscription, a pre-order or a trial.
type SellingPlan struct {
	ShopifyID   string  `json:"shopifyId"`
	Name        string  `json:"name"`
	Description *string `json:"description"`
	Category    *string `json:"category"`
	// Options pairs the group's options with the plan's values.
	Options          []SelectedOption  `json:"options"`
	PriceAdjustments []PriceAdjustment `json:"priceAdjustments"`
	// BillingPolicy and DeliveryPolicy are nil unless they recur. CheckoutCharge is nil if billing does.
	BillingPolicy  *Recurrence `json:"billingPolicy"`
	DeliveryPolicy *Recurrence `json:"deliveryPolicy"`
	CheckoutCharge *Charge     `json:"checkoutCharge"`
}

// Charge has a Percentage if its Type is PERCENTAGE, and otherwise an Amount in the shop's currency.
type Charge struct {
	Type       string   `json:"type"`
	Percentage *float64 `json:"percentage"`
	Amount     *Money   `json:"amount"`
}

// PriceAdjustment holds for OrderCount orders or, if that is nil, for all that are left.
type PriceAdjustment struct {
	Charge
	OrderCount *int32 `json:"orderCount"`
}

// Recurrence is every IntervalCount of an Interval: DAY, WEEK, MONTH or YEAR.
type Recurrence struct {
	Interval      string `json:"interval"`
	IntervalCount int32  `json:"intervalCount"`
}

// Swatch shows an option's value. One with neither field stands for a value that has none.
type Swatch struct {
	Color *string `json:"color"`
	Image *Image  `json:"image"`
}
