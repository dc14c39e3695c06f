package graph

import (
	"slices"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
)

// shopifySource is the type of a Shopify source.
const shopifySource = "shopify"

// shopifyIDs returns the ids of the nodes that references name in this node's source.
func (n *node) shopifyIDs(refs ...shopdoc.Ref) []string {
	ids := make([]string, len(refs))
	for i, ref := range refs {
		ids[i] = model.ShopifyNodeID(n.Internal.Owner, ref.ShopifyID)
	}
	return ids
}

type shopifyProduct struct {
	node
	shopdoc.Product
	variantIDs []string
}

func decodeShopifyProduct(p *shopifyProduct, data []byte) error {
	err := decodeDocument(data, &p.Product)
	p.variantIDs, p.Product.Variants = p.shopifyIDs(p.Product.Variants...), nil
	return err
}

func (n *anyNode) ToShopifyProduct() (*shopifyProduct, bool) { return narrow[*shopifyProduct](n) }

func (p *shopifyProduct) Description() string     { return p.longText(p.Product.Description) }
func (p *shopifyProduct) DescriptionHTML() string { return p.longText(p.Product.DescriptionHTML) }

func (p *shopifyProduct) Variants() []*shopifyVariant {
	return follow[*shopifyVariant](p, "variants", func(p *shopifyProduct) []string { return p.variantIDs })
}

func (p *shopifyProduct) Media() []*shopifyFile {
	return follow[*shopifyFile](p, "media", func(p *shopifyProduct) []string { return p.shopifyIDs(p.Product.Media...) })
}

func (p *shopifyProduct) Collections() []*shopifyCollection {
	collections := referrers[*shopifyCollection](p, model.ShopifyCollection)
	return slices.DeleteFunc(collections, func(c *shopifyCollection) bool { return c.onlyMentions[string(p.ID)] })
}

func (p *shopifyProduct) storedMetafields() []shopdoc.Metafield { return p.Product.Metafields }
func (p *shopifyProduct) Metafields() []*metafield              { return metafieldsOf(p) }
func (p *shopifyProduct) Metafield(name metafieldName) *metafield {
	return metafieldOf(p, name)
}

type shopifyVariant struct {
	node
	shopdoc.Variant
}

func decodeShopifyVariant(v *shopifyVariant, data []byte) error {
	return decodeDocument(data, &v.Variant)
}

func (n *anyNode) ToShopifyProductVariant() (*shopifyVariant, bool) {
	return narrow[*shopifyVariant](n)
}

func (v *shopifyVariant) Product() *shopifyProduct {
	return first(follow[*shopifyProduct](v, "product", func(v *shopifyVariant) []string { return v.shopifyIDs(v.Variant.Product) }))
}

type inventoryLevel struct {
	Location  *shopifyLocation
	Available int32
}

func (v *shopifyVariant) InventoryLevels() *[]inventoryLevel {
	if v.Variant.InventoryLevels == nil {
		return nil
	}
	locations := follow[*shopifyLocation](v, "locations", func(v *shopifyVariant) []string {
		var ids []string
		for _, level := range v.Variant.InventoryLevels {
			ids = append(ids, v.shopifyIDs(level.Location)...)
		}
		return ids
	})
	// Locations come in the levels' order, less any that is gone.
	levels := make([]inventoryLevel, 0, len(locations))
	for _, level := range v.Variant.InventoryLevels {
		if len(locations) > 0 && locations[0].ShopifyID == level.Location.ShopifyID {
			levels = append(levels, inventoryLevel{Location: locations[0], Available: level.Available})
			locations = locations[1:]
		}
	}
	return &levels
}

func (v *shopifyVariant) storedMetafields() []shopdoc.Metafield { return v.Variant.Metafields }
func (v *shopifyVariant) Metafields() []*metafield              { return metafieldsOf(v) }
func (v *shopifyVariant) Metafield(name metafieldName) *metafield {
	return metafieldOf(v, name)
}

type shopifyFile struct {
	node
	shopdoc.File
}

func decodeShopifyFile(f *shopifyFile, data []byte) error { return decodeDocument(data, &f.File) }

func (n *anyNode) ToShopifyFile() (*shopifyFile, bool) { return narrow[*shopifyFile](n) }

type shopifyLocation struct {
	node
	shopdoc.Location
}

func decodeShopifyLocation(l *shopifyLocation, data []byte) error {
	return decodeDocument(data, &l.Location)
}

func (n *anyNode) ToShopifyLocation() (*shopifyLocation, bool) { return narrow[*shopifyLocation](n) }
