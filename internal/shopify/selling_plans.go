package shopify

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/source"
)

type planGroup struct {
	ID, Name        string
	Options         []string
	SellingPlans    connection[sellingPlan]
	Products        connection[identified]
	ProductVariants connection[plannedVariant]
}

type plannedVariant struct {
	identified
	ofProduct
}

type sellingPlan struct {
	ID, Name              string
	Description, Category *string
	Options               []string
	PricingPolicies       []struct {
		AdjustmentType  string
		AdjustmentValue chargeValue
		AfterCycle      *int32
	}
	BillingPolicy struct {
		shopdoc.Recurrence
		CheckoutCharge *struct {
			Type  string
			Value chargeValue
		}
	}
	DeliveryPolicy shopdoc.Recurrence
}

type chargeValue struct {
	Percentage *float64
	shopdoc.Money
}

// planGroupEntity keeps the members on the group. Joining or leaving one moves nothing on a product, and this way rewrites none.
func (r *contentReader) planGroupEntity(ctx context.Context, read *planGroup) (source.Entity, error) {
	err := runStages(ctx,
		func(ctx context.Context) error {
			if r.completeGroup == nil {
				return nil
			}
			return r.completeGroup(ctx, read)
		},
		func(ctx context.Context) error {
			return read.SellingPlans.complete(ctx, r.session, r.queries.GroupPlans, read.ID)
		},
		func(ctx context.Context) error {
			return read.Products.complete(ctx, r.session, r.queries.GroupProducts, read.ID)
		},
		func(ctx context.Context) error {
			return read.ProductVariants.complete(ctx, r.session, r.queries.GroupVariants, read.ID)
		})
	if err != nil {
		return source.Entity{}, outageUnlessContent(err)
	}
	r.members += len(read.Products.Nodes) + len(read.ProductVariants.Nodes)
	document := shopdoc.SellingPlanGroup{
		ShopifyID: read.ID, Name: read.Name, Options: append([]string{}, read.Options...),
		SellingPlans: make([]shopdoc.SellingPlan, len(read.SellingPlans.Nodes)),
	}
	for i := range read.SellingPlans.Nodes {
		if document.SellingPlans[i], err = r.planDocument(&read.SellingPlans.Nodes[i], read.Options); err != nil {
			return source.Entity{}, err
		}
	}
	wanted := read.members(&document)
	if len(wanted) == 0 {
		return absent(read.ID), nil
	}
	return r.singleEntity(read.ID, document, wanted)
}

// members fills in what the group applies to, and returns those nodes. They are sorted, since Shopify promises no order.
func (g *planGroup) members(document *shopdoc.SellingPlanGroup) (wanted []shopdoc.Ref) {
	byID := func(a, b shopdoc.Ref) int { return model.CompareIDs(a.ShopifyID, b.ShopifyID) }
	document.Products, document.Variants = distinctRefs(g.Products.Nodes), []shopdoc.PlannedVariant{}
	slices.SortFunc(document.Products, byID)
	wanted = slices.Clone(document.Products)
	for _, each := range g.ProductVariants.Nodes {
		planned := shopdoc.PlannedVariant{Variant: shopdoc.NewRef(each.ID), Product: shopdoc.NewRef(each.Product.ID)}
		if _, whole := slices.BinarySearchFunc(document.Products, planned.Product, byID); !whole {
			document.Variants, wanted = append(document.Variants, planned), append(wanted, planned.Variant)
		}
	}
	slices.SortFunc(document.Variants, func(a, b shopdoc.PlannedVariant) int { return byID(a.Variant, b.Variant) })
	document.Variants = slices.Compact(document.Variants)
	slices.SortFunc(wanted, byID)
	return wanted
}

func (s session) planDocument(read *sellingPlan, optionNames []string) (shopdoc.SellingPlan, error) {
	document := shopdoc.SellingPlan{
		ShopifyID: read.ID, Name: read.Name, Description: nonEmpty(read.Description), Category: read.Category,
		Options: []shopdoc.SelectedOption{}, PriceAdjustments: []shopdoc.PriceAdjustment{},
		BillingPolicy: ifRecurring(read.BillingPolicy.Recurrence), DeliveryPolicy: ifRecurring(read.DeliveryPolicy),
	}
	for i, value := range read.Options[:min(len(read.Options), len(optionNames))] {
		document.Options = append(document.Options, shopdoc.SelectedOption{Name: optionNames[i], Value: value})
	}
	for i, each := range read.PricingPolicies {
		charge, err := s.charge(each.AdjustmentType, each.AdjustmentValue)
		if err != nil {
			return document, err
		}
		adjustment := shopdoc.PriceAdjustment{Charge: charge}
		// The Admin API says after which order the next policy starts, where a storefront asks how long this one lasts.
		if i+1 < len(read.PricingPolicies) {
			adjustment.OrderCount = read.PricingPolicies[i+1].AfterCycle
		}
		document.PriceAdjustments = append(document.PriceAdjustments, adjustment)
	}
	if due := read.BillingPolicy.CheckoutCharge; due != nil {
		charge, err := s.charge(due.Type, due.Value)
		document.CheckoutCharge = &charge
		return document, err
	}
	return document, nil
}

func ifRecurring(policy shopdoc.Recurrence) *shopdoc.Recurrence {
	if policy.Interval == "" {
		return nil
	}
	return &policy
}

func (s session) charge(chargeType string, value chargeValue) (shopdoc.Charge, error) {
	if value.Percentage != nil {
		return shopdoc.Charge{Type: chargeType, Percentage: value.Percentage}, nil
	}
	amount, err := spellAmount(value.Amount)
	return shopdoc.Charge{Type: chargeType, Amount: &money{Amount: amount, CurrencyCode: cmp.Or(value.CurrencyCode, s.shop.Currency)}}, err
}

// resolvePlanGroup empties a group that applies only to what is hidden, since its name may give that away.
func (p presence) resolvePlanGroup(document *shopdoc.SellingPlanGroup) {
	document.Products = slices.DeleteFunc(document.Products, p.lacks)
	document.Variants = slices.DeleteFunc(document.Variants, func(each shopdoc.PlannedVariant) bool { return p.lacks(each.Variant) })
	if len(document.Products)+len(document.Variants) == 0 {
		document.Listed, document.Name, document.Options, document.SellingPlans = new(false), "", []string{}, []shopdoc.SellingPlan{}
	}
}

type swatch struct {
	Color *string
	Image *file
}

// swatchesOf returns a swatch for each of values, or nil if none has one.
func swatchesOf(read option, values []string) []shopdoc.Swatch {
	swatches := make([]shopdoc.Swatch, len(values))
	var found bool
	for _, each := range read.OptionValues {
		if at := slices.Index(values, each.Name); at >= 0 && each.Swatch != nil {
			swatches[at] = shopdoc.Swatch{Color: nonEmpty(each.Swatch.Color), Image: cmp.Or(each.Swatch.Image, &file{}).image()}
			found = found || swatches[at] != shopdoc.Swatch{}
		}
	}
	if !found {
		return nil
	}
	return swatches
}

// matchesPurchase compares what a metaobject or another app can change about a product without a trace.
func matchesPurchase(outline productOutline, document []byte) bool {
	var stored struct {
		RequiresSellingPlan bool
		Options             []shopdoc.Option
	}
	return json.Unmarshal(document, &stored) == nil && stored.RequiresSellingPlan == outline.RequiresSellingPlan &&
		slices.EqualFunc(outline.Options, stored.Options, func(read option, option shopdoc.Option) bool {
			return reflect.DeepEqual(swatchesOf(read, option.Values), option.Swatches)
		})
}
