package shopify

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/shopify/shopql"
)

// An outline is what can change about a product or collection without moving its timestamp.

type productOutline struct {
	ID string
	visibility
	Media    connection[file]
	Variants connection[variant]
	metafields

	RequiresSellingPlan bool
	Options             []option
}

type collectionOutline struct {
	ID        string
	Published bool
	Products  connection[identified]
	metafields
}

func (o productOutline) gid() string    { return o.ID }
func (o collectionOutline) gid() string { return o.ID }

func (d *delta) matchesProduct(outline productOutline, stored documents) bool {
	document, shown := stored[outline.ID], d.productShown(outline.visibility, outline.Variants.Nodes)
	if document == nil || !d.stores(shown) {
		return (document != nil) == d.stores(shown)
	}
	var variants []string
	for i := range outline.Variants.Nodes {
		each := &outline.Variants.Nodes[i]
		if published := shown && d.published(each.Published); d.stores(published) {
			if !d.matchesVariant(each, published, stored[each.ID]) {
				return false
			}
			variants = append(variants, each.ID)
		}
	}
	return d.matchesMetafields(outline.metafields, shopql.OfProduct, document) &&
		gjson.GetBytes(document, "published").Bool() == shown &&
		(d.storefront() || gjson.GetBytes(document, "status").Str == outline.Status && matchesPurchase(outline, document)) &&
		slices.Equal(storedRefs(document, "variants"), variants) &&
		slices.EqualFunc(storedRefs(document, "media"), outline.Media.Nodes, func(id string, medium file) bool { return id == medium.ID })
}

func (d *delta) matchesVariant(outline *variant, published bool, document []byte) bool {
	var stored shopdoc.Variant
	if json.Unmarshal(document, &stored) != nil {
		return false
	}
	if d.hasOverlays() {
		// The outline has no prices, since their export has.
		outline.Pricing = pricing{Price: stored.Price, CompareAtPrice: stored.CompareAtPrice}
	}
	read, err := d.variantDocument(outline, nil)
	if err != nil {
		return false
	}
	if stored.InventoryTracked != nil && !*stored.InventoryTracked {
		// An outline does not say that the variant is untracked.
		read.InventoryQuantity = nil
	}
	if d.restocked[outline.ID] != "" {
		// Its stock is about to be read, for much less than the whole product costs.
		read.AvailableForSale, read.InventoryQuantity = stored.AvailableForSale, stored.InventoryQuantity
	}
	outlined := func(v shopdoc.Variant) []any {
		return []any{v.Title, v.SKU, v.Barcode, v.Price, v.CompareAtPrice, v.AvailableForSale, v.InventoryQuantity}
	}
	return stored.Published == published && reflect.DeepEqual(outlined(stored), outlined(read)) &&
		d.matchesMetafields(outline.metafields, shopql.OfVariant, document)
}

// matchesMetafields also notes the files that they name.
func (d *delta) matchesMetafields(outline metafields, owner shopql.Owner, document []byte) bool {
	read := outline.among(d.queries.Public[owner])
	for _, target := range referencesIn(read) {
		if keyOf(target.ShopifyID).Kind == kindFile {
			d.namedFiles[target.ShopifyID] = true
		}
	}
	return slices.EqualFunc(read, gjson.GetBytes(document, "metafields").Array(), func(now shopdoc.Metafield, stored gjson.Result) bool {
		return now.Namespace == stored.Get("namespace").Str && now.Key == stored.Get("key").Str &&
			now.Type == stored.Get("type").Str && now.Value == stored.Get("value").Str
	})
}
