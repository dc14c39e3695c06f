package graph

import (
	"slices"

	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/refusal"
)

var (
	storeViewOf = derived(func(o project.Object) string { return o.Node.Origin().Scope })
	// always serves enabled and visible: what is disabled or hidden has no node.
	always = derived(func(project.Object) bool { return true })
)

func catalogProductFields() resolverTable {
	return resolverTable{
		"CatalogProduct.storeView":        storeViewOf,
		"CatalogProduct.enabled":          always,
		"CatalogProduct.image":            computed(imageWithRole),
		"CatalogProduct.attribute":        computed(attributeByCode),
		"CatalogProduct.links":            computed(linksOfType),
		"CatalogProduct.variantsMatching": computed(variantsMatching),
	}
}

func imageWithRole(_ *request, product project.Object, args struct{ Role *string }) (first any, err error) {
	for image := range product.Objects("images") {
		if slices.Contains(image.Texts("roles"), orDefault(args.Role, "image")) {
			return image, nil
		}
		if first == nil {
			first = image
		}
	}
	return first, nil
}

func linksOfType(_ *request, product project.Object, args struct{ Type *string }) (any, error) {
	return slices.DeleteFunc(slices.Collect(product.Objects("links")), func(link project.Object) bool {
		return args.Type != nil && *args.Type != link.Text("type")
	}), nil
}

type catalogChoice struct{ Code, Value string }

func variantsMatching(_ *request, product project.Object, args struct{ Options []catalogChoice }) (any, error) {
	const maxChoices = 100
	if len(args.Options) > maxChoices {
		return nil, refusal.New(refusal.BadInput, "options may have at most %d choices", maxChoices)
	}
	return slices.DeleteFunc(slices.Collect(product.Objects("variants")), func(variant project.Object) bool {
		return !satisfies(variant, args.Options)
	}), nil
}

// satisfies takes several choices for one option as alternatives.
func satisfies(variant project.Object, choices []catalogChoice) bool {
	var met []string
	for match := range variant.Objects("optionValues") {
		if has := (catalogChoice{match.Text("code"), match.Text("value")}); slices.Contains(choices, has) {
			met = append(met, has.Code)
		}
	}
	return !slices.ContainsFunc(choices, func(choice catalogChoice) bool { return !slices.Contains(met, choice.Code) })
}
