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
	// Country is the default one, whose prices a variant has, and Abroad the others that are mirrored.
	Country string
	Abroad  []string
	// Limited selects whether a product is in each of those countries' catalogs.
	Limited bool
	// Audiences are those whose translations are mirrored.
	Audiences []Audience
	// PublishDates selects when a product was put on each channel, in place of the Online Store's date.
	PublishDates bool
	// Public lists the metafields that an outline selects, as namespace.key by owner type.
	Public map[Owner][]string
	// Inventory selects inventory items, Quantities a variant's total stock and
	// Levels its stock by location.
	Inventory, Quantities, Levels bool
	// Metafields lists the namespace.key pairs to ask the Storefront API for.
	Metafields []string
	// OnlyIDs makes a list of content select nothing else.
	OnlyIDs bool

	// exporting is set while the text of a bulk query is made.
	exporting bool
}

// Owner is a type that has metafields, as Shopify's definitions name it.
type Owner string

// The owners whose metafields are mirrored.
const (
	OfProduct    Owner = "PRODUCT"
	OfVariant    Owner = "PRODUCTVARIANT"
	OfCollection Owner = "COLLECTION"
)

// A connection costs its node's cost times floor(2 ln first). Each of these is
// the largest page at its price.
const (
	tinyPage   = 4
	smallPage  = 7
	firstPage  = 12
	mediumPage = 33
	largePage  = 90
)

const (
	pageInfo          = `pageInfo { hasNextPage endCursor }`
	imageFields       = `url altText width height`
	locationFields    = `id name isActive fulfillsOnlineOrders`
	metafieldFields   = `id namespace key type value definition { access { storefront } }`
	quantities        = `quantities(names: ["available"]) { quantity }`
	publicationFields = `publishDate publication { id }`
	levelFields       = `location { ` + locationFields + ` } ` + quantities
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

// productVisibility selects what decides whether a product is shown, its variants aside.
func (d Dialect) productVisibility() string {
	return words("id", when(!d.Storefront, "status"), d.published(), d.soldIn())
}

func (d Dialect) productScalars() string {
	return words(d.productVisibility(), `handle title description descriptionHtml vendor productType tags
		createdAt updatedAt onlineStoreUrl isGiftCard category { id name }
		seo { title description }`, d.purchase(), when(!d.PublishDates, "publishedAt"), d.texts(), d.optionParts())
}

// variantStock selects a variant's names and whether it can be bought.
func (d Dialect) variantStock() string {
	const shared = `id title sku barcode availableForSale`
	if d.Storefront {
		return words(shared, when(d.Quantities, "inventoryQuantity: quantityAvailable currentlyNotInStock"))
	}
	return words(shared, d.published(), when(d.Quantities, "inventoryQuantity"))
}

// variantPrices selects those of the default country.
func (d Dialect) variantPrices(unitPrice bool) string {
	if d.Storefront {
		return words(`price { amount currencyCode } compareAtPrice { amount currencyCode }`, when(unitPrice, "unitPrice { amount currencyCode }"))
	}
	return words("pricing:", pricing(d.Country, unitPrice), when(unitPrice, "showUnitPrice"))
}

func (d Dialect) variantScalars() string {
	shared := words(d.variantStock(), d.variantPrices(true)) + ` taxable selectedOptions { name value }
		unitPriceMeasurement { measuredType quantityValue quantityUnit referenceValue referenceUnit }`
	if d.Storefront {
		return words(shared, `requiresShipping weight weightUnit image {`, imageFields, `}`)
	}
	return words(shared, "position inventoryPolicy")
}

func (d Dialect) inventoryItem(levels string) string {
	return when(d.Inventory, words(
		"inventoryItem { id tracked requiresShipping measurement { weight { value unit } }", when(d.Levels, levels), "}"))
}

func (d Dialect) collectionScalars() string {
	return words(`id handle title description descriptionHtml updatedAt seo { title description } image {`,
		imageFields, `}`, when(!d.Storefront, "sortOrder"), d.published(), d.texts(), d.imagePart())
}

// fileFields selects any kind of medium, and with generic any other file too.
func (d Dialect) fileFields(generic bool) string {
	shared := `id alt fileStatus preview { image { url width height } }`
	if d.Storefront {
		shared = `id alt previewImage { url width height }`
	}
	return words(
		`... on MediaImage {`, shared, when(!d.Storefront, "mimeType"), d.texts(), `image { url width height } }`,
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
		when(d.PublishDates, nested("resourcePublications", firstPage, publicationFields)),
		nested("variants", firstPage, d.variantFields(tinyPage)))
}

func (d Dialect) collectionFields() string {
	return words(d.collectionScalars(), d.metafields(mediumPage), nested("products", MaxPage, "id"))
}
