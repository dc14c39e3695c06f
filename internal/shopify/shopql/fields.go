// Package shopql holds the text of every GraphQL operation sent to Shopify.
// Each exported method returns one, which is how Operations finds them all.
//
// A connection that is paged has the alias "page", and the object that it hangs
// from "owner", so one pager reads them all.
package shopql

import (
	"fmt"
	"strings"
)

// Dialect is what the selections depend on. Its methods are the operations
// that the Admin and the Storefront API share.
type Dialect struct {
	Storefront bool
	// Publication is the sales channel's gid.
	Publication string
	// Inventory selects inventory items, Quantities a variant's total stock and
	// Levels its stock by location.
	Inventory, Quantities, Levels bool
	// Metafields lists the namespace.key pairs to ask the Storefront API for.
	Metafields []string
}

// A connection costs its node's cost times floor(2 ln first). Each of these is
// the largest page at its price.
const (
	smallPage  = 7
	firstPage  = 12
	mediumPage = 33
)

const (
	pageInfo        = `pageInfo { hasNextPage endCursor }`
	imageFields     = `url altText width height`
	locationFields  = `id name isActive fulfillsOnlineOrders`
	metafieldFields = `id namespace key type value definition { access { storefront } }`
	quantities      = `quantities(names: ["available"]) { quantity }`
	levelFields     = `location { ` + locationFields + ` } ` + quantities
)

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func words(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

// nested selects the first page of a connection.
func nested(name string, first int, fields string) string {
	return fmt.Sprintf("%s(first: %d) { nodes { %s } %s }", name, first, fields, pageInfo)
}

// page selects the page of a connection that $first and $after name.
func page(name, arguments, fields string) string {
	return fmt.Sprintf("page: %s(first: $first, after: $after%s) { nodes { %s } %s }",
		name, when(arguments != "", ", "+arguments), fields, pageInfo)
}

// list pages through a root connection.
func list(operation, name, arguments, fields string) string {
	return fmt.Sprintf("query %s($first: Int!, $after: String%s) { %s }",
		operation, searchVariable(arguments), page(name, arguments, fields))
}

// children pages through a connection of the object with $id.
func children(operation, owner, name, arguments, fields string) string {
	return fmt.Sprintf("query %s($id: ID!, $first: Int!, $after: String%s) { owner: %s(id: $id) { %s } }",
		operation, searchVariable(arguments), owner, page(name, arguments, fields))
}

func searchVariable(arguments string) string {
	return when(strings.Contains(arguments, "$search"), ", $search: String!")
}

func byID(operation, fields string) string {
	return fmt.Sprintf("query %s($ids: [ID!]!) { nodes(ids: $ids) { %s } }", operation, fields)
}

func (d Dialect) published() string {
	return when(!d.Storefront, fmt.Sprintf("published: publishedOnPublication(publicationId: %q)", d.Publication))
}

func (d Dialect) productScalars() string {
	return words(`id handle title description descriptionHtml vendor productType tags
		createdAt updatedAt publishedAt onlineStoreUrl isGiftCard category { id name }
		seo { title description } options { name optionValues { name } }`,
		when(!d.Storefront, "status"), d.published())
}

func (d Dialect) variantScalars() string {
	const shared = `id title sku barcode taxable availableForSale selectedOptions { name value }`
	if d.Storefront {
		return words(shared, `price { amount currencyCode } compareAtPrice { amount currencyCode }
			requiresShipping weight weightUnit image {`, imageFields, `}`,
			when(d.Quantities, "inventoryQuantity: quantityAvailable"))
	}
	return words(shared, "position price compareAtPrice", d.published(), when(d.Quantities, "inventoryQuantity"))
}

func (d Dialect) inventoryItem(levels string) string {
	return when(d.Inventory, words(
		"inventoryItem { id requiresShipping measurement { weight { value unit } }", when(d.Levels, levels), "}"))
}

func (d Dialect) collectionScalars() string {
	return words(`id handle title description descriptionHtml updatedAt seo { title description } image {`,
		imageFields, `}`, when(!d.Storefront, "sortOrder"), d.published())
}

// fileFields selects any kind of medium, and with generic any other file too.
func (d Dialect) fileFields(generic bool) string {
	shared := `id alt fileStatus preview { image { url width height } }`
	if d.Storefront {
		shared = `id alt previewImage { url width height }`
	}
	return words(
		`... on MediaImage {`, shared, when(!d.Storefront, "mimeType"), `image { url width height } }`,
		`... on Video {`, shared, `sources { url mimeType format width height } }`,
		`... on ExternalVideo {`, shared, `host originUrl embedUrl }`,
		`... on Model3d {`, shared, `sources { url mimeType format } }`,
		when(generic, `... on GenericFile { `+shared+` mimeType url }`))
}

func (d Dialect) metafields(first int) string {
	if !d.Storefront {
		return nested("metafields", first, metafieldFields)
	}
	identifiers := make([]string, len(d.Metafields))
	for i, name := range d.Metafields {
		namespace, key, _ := strings.Cut(name, ".")
		identifiers[i] = fmt.Sprintf("{namespace: %q, key: %q}", namespace, key)
	}
	return when(len(identifiers) > 0,
		"namedMetafields: metafields(identifiers: ["+strings.Join(identifiers, ", ")+"]) { namespace key type value }")
}

// variantFields selects a whole variant, with first entries of each of its connections.
func (d Dialect) variantFields(first int) string {
	return words(d.variantScalars(), d.metafields(first),
		when(!d.Storefront, "media(first: 1) { nodes { id } }"),
		d.inventoryItem(nested("inventoryLevels", first, levelFields)))
}

func (d Dialect) membershipFields() string {
	return words("id", when(!d.Storefront, "sortOrder"), d.published())
}

func (d Dialect) productFields() string {
	return words(d.productScalars(), d.metafields(mediumPage),
		nested("media", mediumPage, d.fileFields(false)),
		nested("collections", mediumPage, d.membershipFields()),
		nested("variants", firstPage, d.variantFields(smallPage)))
}

func (d Dialect) collectionFields() string {
	return words(d.collectionScalars(), d.metafields(mediumPage), nested("products", MaxPage, "id"))
}

func (d Dialect) variantOutline() string { return words("id availableForSale", d.published()) }
