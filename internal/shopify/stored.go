package shopify

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/source"
)

// documents holds stored documents by gid.
type documents = map[string][]byte

// storedDocuments returns documents by gid, as they were before Resolve.
func (c *Connector) storedDocuments(ctx context.Context, mirror source.Mirror, gids []string) (documents, error) {
	found := documents{}
	if len(gids) == 0 {
		return found, nil
	}
	stored, err := mirror.Documents(ctx, c.nodeIDs(gids), true)
	for _, gid := range gids {
		if document, ok := stored[c.nodeID(gid)]; ok {
			found[gid] = document
		}
	}
	return found, err
}

func (c *Connector) nodeIDs(gids []string) []string {
	ids := make([]string, len(gids))
	for i, gid := range gids {
		ids[i] = c.nodeID(gid)
	}
	return ids
}

// storedWithVariants adds the documents of the variants that any of the others lists.
func (c *Connector) storedWithVariants(ctx context.Context, mirror source.Mirror, gids []string) (documents, error) {
	stored, err := c.storedDocuments(ctx, mirror, gids)
	if err != nil {
		return nil, err
	}
	var variantIDs []string
	for _, document := range stored {
		variantIDs = append(variantIDs, storedRefs(document, "variants")...)
	}
	variants, err := c.storedDocuments(ctx, mirror, variantIDs)
	maps.Copy(stored, variants)
	return stored, err
}

// storedRefs returns the gids in a document's list of references. A stored
// document may have been edited by hand, so it is read without trusting its shape.
func storedRefs(document []byte, field string) []string {
	var gids []string
	for _, gid := range gjson.GetBytes(document, field+".#.shopifyId").Array() {
		gids = append(gids, gid.Str)
	}
	return gids
}

// storedProduct is a product as the mirror has it, for a change that needs no read of the whole.
type storedProduct struct {
	shopdoc.Product
	variants []shopdoc.Variant
}

// decodeProduct returns nil unless the product and all of its variants are stored and readable.
func decodeProduct(stored documents, gid string) *storedProduct {
	var decoded storedProduct
	if json.Unmarshal(stored[gid], &decoded.Product) != nil || decoded.ShopifyID != gid {
		return nil
	}
	decoded.variants = make([]shopdoc.Variant, len(decoded.Variants))
	for i, ref := range decoded.Variants {
		if json.Unmarshal(stored[ref.ShopifyID], &decoded.variants[i]) != nil || decoded.variants[i].ShopifyID != ref.ShopifyID {
			return nil
		}
	}
	return &decoded
}
