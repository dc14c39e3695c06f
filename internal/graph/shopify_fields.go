package graph

import (
	"slices"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
)

func shopifyFields() resolverTable {
	metafield := computed(metafieldByName)
	return resolverTable{
		"ShopifyProduct.metafield":        metafield,
		"ShopifyProductVariant.metafield": metafield,
		"ShopifyCollection.metafield":     metafield,
		"ShopifyMetafield.reference":      derived(func(field project.Object) project.Refs { return field.Refs("references") }),
		"ShopifyProduct.collections":      computed(collectionsOf),
		"ShopifyCollection.products": computed(func(_ *request, collection project.Object, args window) (any, error) {
			return args.of(collection.Refs("products"))
		}),
	}
}

type metafieldName struct {
	Namespace, Key string
}

func metafieldByName(_ *request, owner project.Object, name metafieldName) (found any, err error) {
	for field := range owner.Objects("metafields") {
		if field.Text("key") == name.Key && field.Text("namespace") == name.Namespace {
			return field, nil
		}
	}
	return found, nil
}

// collectionsOf leaves out a collection that refers to the product only in a metafield.
func collectionsOf(r *request, product project.Object, _ noArgs) (any, error) {
	referrers := r.run.PeekKey(model.ShopifyCollection, cache.Ref, product.Node.ID)
	collections := make(project.Refs, 0, len(referrers))
	for _, id := range referrers {
		if collection, found := r.run.Peek(id); found && !onlyMentions(collection.Fields(), product.Node.ID) {
			collections = append(collections, id)
		}
	}
	return collections, nil
}

func onlyMentions(collection project.Object, productID string) bool {
	for field := range collection.Objects("metafields") {
		if slices.Contains(field.Refs("references"), productID) {
			return !slices.Contains(collection.Refs("products"), productID)
		}
	}
	return false
}
