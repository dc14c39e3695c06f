package shopsim

import (
	"slices"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

func rootResolvers() resolvers {
	return resolvers{
		"QueryRoot.node":           root(func(v *view, a args) any { return v.lookUp(a.String("id")) }),
		"QueryRoot.nodes":          root(func(v *view, a args) any { return mapped(a.Strings("ids"), v.lookUp) }),
		"QueryRoot.product":        byID("Product"),
		"QueryRoot.productVariant": byID("ProductVariant"),
		"QueryRoot.collection":     byID("Collection"),
		"QueryRoot.inventoryItem":  byID("InventoryItem"),
		"QueryRoot.inventoryLevel": byID("InventoryLevel"),
		"QueryRoot.location":       byID("Location"),
		"QueryRoot.publication":    byID("Publication"),

		"QueryRoot.shop":              root(func(v *view, _ args) any { return v.shopRecord() }),
		"QueryRoot.publicApiVersions": constant(mapped(supportedVersions(), apiVersionRecord)),
		"QueryRoot.currentAppInstallation": root(func(v *view, _ args) any {
			scopes := mapped(v.scopes, func(scope string) record { return record{"handle": scope} })
			return record{"id": gid("AppInstallation", 1), "accessScopes": scopes}
		}),
	}
}

func byID(typename string) executor.Resolver {
	return root(func(v *view, a args) any {
		if given, _ := ParseGID(a.String("id")); given != typename {
			return executor.Errorf("RESOURCE_NOT_FOUND", "Invalid id: %s", a.String("id"))
		}
		return v.lookUp(a.String("id"))
	})
}

// lookUp is node for an id that the client asked for: counted, and subject to scopes.
func (v *view) lookUp(globalID string) any {
	typename, id := ParseGID(globalID)
	if id == 0 {
		return executor.Errorf("argumentLiteralsIncompatible", "Invalid global id '%s'", globalID)
	}
	if scope := scopeToRead(typename); v.channel == 0 && scope != "" && !v.HasScope(scope) {
		return executor.Errorf("ACCESS_DENIED", "Access denied for %s. Required access: `%s` access scope.", typename, scope)
	}
	if v.exporting {
		return v.node(globalID)
	}
	v.shop.traffic.reads[globalID]++
	switch typename {
	case "BulkOperation":
		return v.shop.bulk.operations.get(id)
	case "WebhookSubscription":
		return v.shop.webhooks.subscriptions.get(id)
	}
	return v.node(globalID)
}

func scopeToRead(typename string) string {
	switch typename {
	case "Product", "ProductVariant", "Collection", "InventoryItem", "MediaImage", "Video", "ExternalVideo", "Model3d":
		return "read_products"
	case "GenericFile":
		return "read_files"
	case "InventoryLevel":
		return "read_inventory"
	case "Publication":
		return "read_publications"
	}
	return scopeOfContent(typename)
}

// node returns nil for whatever does not exist or is hidden from the view.
func (v *view) node(globalID string) any {
	typename, id := ParseGID(globalID)
	switch typename {
	case "Product":
		return orNil(v.product(id))
	case "ProductVariant":
		return orNil(v.variant(id))
	case "Collection":
		return orNil(v.collection(id))
	}
	if scopeOfContent(typename) != "" {
		return v.contentNode(typename, id)
	}
	if file := v.files.get(id); file != nil && file.Typename() == typename {
		return file
	}
	if v.channel != 0 {
		return nil
	}
	return v.adminNode(globalID)
}

func (v *view) adminNode(globalID string) any {
	switch typename, id := ParseGID(globalID); typename {
	case "Location":
		return orNil(v.locations.get(id))
	case "InventoryItem":
		return orNil(v.inventoryItem(id))
	case "InventoryLevel":
		return orNil(v.inventoryLevel(globalID))
	case "Customer":
		return record{"__typename": typename, "id": globalID}
	case "Publication":
		if channel := channelOf(globalID); channel != 0 {
			return &publication{channel}
		}
	}
	return nil
}

func orNil[T any](pointer *T) any {
	if pointer == nil {
		return nil
	}
	return pointer
}

func (v *view) product(id ID) *Product {
	if product := v.products.get(id); product != nil && (v.channel == 0 || product.readableOn(v.channel)) {
		return product
	}
	return nil
}

func (v *view) variant(id ID) *Variant {
	variant := v.variants.get(id)
	if variant == nil || variant.HiddenFrom&v.channel != 0 || v.product(variant.ProductID) == nil {
		return nil
	}
	return variant
}

func (v *view) collection(id ID) *Collection {
	if collection := v.collections.get(id); collection != nil && collection.HiddenFrom&v.channel == 0 {
		return collection
	}
	return nil
}

func (v *view) shopRecord() record {
	options := v.shop.options
	return record{
		"id":              gid("Shop", 1),
		"myshopifyDomain": options.Domain,
		"url":             "https://" + options.Domain,
		"primaryDomain": record{
			"host": options.Domain, "url": "https://" + options.Domain, "localization": record{"defaultLocale": options.Language},
		},
		"currencyCode":    options.Currency,
		"shopAddress":     record{"countryCodeV2": options.AddressCountry},
		"ianaTimezone":    "America/New_York",
		"paymentSettings": record{"currencyCode": options.Currency},
	}
}

func apiVersionRecord(handle string) record {
	return record{"handle": handle, "displayName": handle, "supported": slices.Contains(supportedVersions(), handle)}
}
