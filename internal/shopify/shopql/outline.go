package shopql

import (
	"fmt"
	"strings"
)

// An outline is what can change about a product or collection without moving its timestamp.

// ProductOutlines lists the outline of every product.
func (d Dialect) ProductOutlines() string {
	return list("ProductOutlines", "products", "sortKey: ID", d.productOutline())
}

// ProductOutlinesByID reads the outlines of products.
func (d Dialect) ProductOutlinesByID() string {
	return byID("ProductOutlinesByID", "... on Product { "+d.productOutline()+" }")
}

// VariantOutlines continues the variants of a product's outline.
func (d Dialect) VariantOutlines() string {
	return children("VariantOutlines", "product", "variants", "", d.variantOutline())
}

// CollectionOutlines lists collections with their members.
func (d Dialect) CollectionOutlines() string {
	return list("CollectionOutlines", "collections", "sortKey: ID",
		words("id", d.published(), d.publicMetafields(OfCollection), nested("products", MaxPage, "id")))
}

func (d Dialect) productOutline() string {
	variants := largePage
	if len(d.Public[OfVariant]) > 0 {
		// With metafields in them, more variants would price a full page of products past the limit.
		variants = mediumPage
	}
	return words(d.productVisibility(), d.publicMetafields(OfProduct), when(!d.Storefront, d.purchase()),
		nested("variants", variants, d.variantOutline()), nested("media", MaxPage, "id"))
}

// variantOutline has no unit price, which changes only with the price or with an edit that moves the variant's timestamp.
// With overlays it has no price at all, since their export brings every country's for no points.
func (d Dialect) variantOutline() string {
	return words(d.variantStock(), when(!d.HasOverlays(), d.variantPrices(false)), d.publicMetafields(OfVariant))
}

// publicMetafields spares the cost of each metafield's definition, and the bulk of what apps keep privately.
func (d Dialect) publicMetafields(owner Owner) string {
	names := d.Public[owner]
	if d.Storefront {
		return d.metafields(0)
	}
	keys := d.publicKeys(owner)
	return when(len(names) > 0, fmt.Sprintf("metafields(first: %d%s) { nodes { id namespace key type value } }",
		min(len(names), MaxPage), when(keys != "", ", "+keys)))
}

// publicKeys is the argument that selects only the public metafields. It is empty if they are too many to list.
func (d Dialect) publicKeys(owner Owner) string {
	keys := make([]string, len(d.Public[owner]))
	for i, name := range d.Public[owner] {
		keys[i] = fmt.Sprintf("%q", name)
	}
	return when(len(keys) <= MaxPage, "keys: ["+strings.Join(keys, ", ")+"]")
}
