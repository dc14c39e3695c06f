package graph

import (
	"slices"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
)

func sellingPlanFields() resolverTable {
	return resolverTable{
		"ShopifyProduct.requiresSellingPlan": computed(func(r *request, product project.Object, _ noArgs) (any, error) {
			return product.Flag("requiresSellingPlan"), r.needsOf(shopPurchase, product.Node)
		}),
		"ShopifyProduct.sellingPlanGroups": computed(func(r *request, product project.Object, _ noArgs) (any, error) {
			return r.planGroupsOf(product.Node.ID), r.needsOf(shopPlans, product.Node)
		}),
		"ShopifyProductVariant.sellingPlanGroups": computed(planGroupsOfVariant),
		"ShopifySellingPlanGroup.products": computed(func(_ *request, group project.Object, args window) (any, error) {
			return args.of(group.Refs("products"))
		}),
		"ShopifyOption.optionValues": derived(optionValuesOf),
		"ShopifyOptionValue.swatch": on(func(r *request, value optionValue, _ noArgs) (any, error) {
			return value.swatch, r.needsOf(shopPurchase, value.product)
		}),
	}
}

// planGroupsOf relies on a group naming the product of each single variant too.
func (r *request) planGroupsOf(productID string) project.Refs {
	return slices.Clone(r.run.PeekKey(model.ShopifySellingPlanGroup, cache.Ref, productID))
}

// planGroupsOfVariant leaves out the groups of its product that are only for other variants.
func planGroupsOfVariant(r *request, variant project.Object, _ noArgs) (any, error) {
	productID := variant.Ref("product")
	groups := slices.DeleteFunc(r.planGroupsOf(productID), func(id string) (forOthers bool) {
		group, found := r.run.Peek(id)
		if !found {
			return true
		}
		for planned := range group.Fields().Objects("variants") {
			if planned.Ref("variant") == variant.Node.ID {
				return false
			}
			forOthers = forOthers || planned.Ref("product") == productID
		}
		return forOthers
	})
	return groups, r.needsOf(shopPlans, variant.Node)
}

type optionValue struct {
	Name    string
	product project.Node
	// swatch is a project.Object, or nil.
	swatch any
}

func optionValuesOf(option project.Object) []optionValue {
	names, swatches := option.Texts("values"), slices.Collect(option.Objects("swatches"))
	values := make([]optionValue, len(names))
	for i, name := range names {
		values[i] = optionValue{Name: name, product: option.Node}
		if i < len(swatches) && (swatches[i].Has("color") || swatches[i].Has("image")) {
			values[i].swatch = swatches[i]
		}
	}
	return values
}
