package shopql

// MaxPage is the most entries that a page or an input list may have.
const MaxPage = 250

// ProductsByID reads whole products.
func (d Dialect) ProductsByID() string {
	return byID("ProductsByID", "... on Product { "+d.productFields()+" }")
}

// CollectionsByID reads whole collections.
func (d Dialect) CollectionsByID() string {
	return byID("CollectionsByID", "... on Collection { "+d.collectionFields()+" }")
}

// FilesByID reads files of any kind.
func (d Dialect) FilesByID() string { return byID("FilesByID", d.fileFields(true)) }

// Existence tells which ids still name something.
func (d Dialect) Existence() string { return byID("Existence", "id") }

// OwnersByID finds the products that variants and inventory items belong to.
func (d Dialect) OwnersByID() string {
	return byID("OwnersByID", words("id ... on ProductVariant { product { id } }",
		when(d.Inventory, "... on InventoryItem { "+itemOwners()+" }")))
}

// itemVariants is more than enough, since an inventory item has one variant today.
const itemVariants = 4

func itemOwners() string { return nested("variants", itemVariants, "product { id }") }

// ProductVariants continues a product's variants.
func (d Dialect) ProductVariants() string {
	return children("ProductVariants", "product", "variants", "", d.variantFields(mediumPage))
}

// ProductMedia continues a product's media.
func (d Dialect) ProductMedia() string {
	return children("ProductMedia", "product", "media", "", d.fileFields(false))
}

// ProductCollections continues the collections that a product is in.
func (d Dialect) ProductCollections() string {
	return children("ProductCollections", "product", "collections", "", d.membershipFields())
}

// CollectionMembers continues a collection's products.
func (d Dialect) CollectionMembers() string {
	return children("CollectionMembers", "collection", "products", "", "id")
}

// A range filter can time out on a large shop unless the sort is on the same field.
const byUpdate = "query: $search, sortKey: UPDATED_AT"

// ChangedProducts lists the products that match $search.
func (d Dialect) ChangedProducts() string {
	return list("ChangedProducts", "products", byUpdate, "id updatedAt")
}

// ChangedCollections lists the collections that match $search.
func (d Dialect) ChangedCollections() string {
	return list("ChangedCollections", "collections", byUpdate, "id updatedAt")
}

// Products lists the whole products that match $search.
func (d Dialect) Products() string {
	return list("Products", "products", "query: $search, sortKey: ID", d.productFields())
}

// Storefront adds the operations that only Storefront mode sends.
type Storefront struct{ Dialect }

// Collections lists whole collections.
func (s Storefront) Collections() string {
	return list("Collections", "collections", "sortKey: ID", s.collectionFields())
}

// QuantityProbe is refused when the token may not read stock quantities.
func (s Storefront) QuantityProbe() string {
	return `query QuantityProbe { products(first: 1) { nodes { variants(first: 1) { nodes { quantityAvailable } } } } }`
}
