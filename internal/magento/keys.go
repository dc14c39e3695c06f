package magento

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/source"
)

// Kinds of key that name one entity.
const (
	kindProduct = "product"
	// kindDeleted is a product that an event or an operator says is gone. It is
	// looked up all the same, but its absence is never taken for an outage.
	kindDeleted  = "deleted"
	kindSKU      = "sku"
	kindCategory = "category"
)

// kindShop names a part of the shop that is read whole.
const (
	kindShop = "shop"

	partStores     = "stores"
	partAttributes = "attributes"
	partCategories = "categories"
	partDeletions  = "deletions"
	// partChanges is the export module's list of changes.
	partChanges = "changes"
)

// Magento's own limit is 64 characters, which some shops raise.
const maxSKULength = 255

func idKey(kind string, id int) source.Key { return source.Key{Kind: kind, ID: strconv.Itoa(id)} }

func shopKey(part string) source.Key { return source.Key{Kind: kindShop, ID: part} }

func idKeys(kind string, ids []int) []source.Key {
	keys := make([]source.Key, len(ids))
	for i, id := range ids {
		keys[i] = idKey(kind, id)
	}
	return keys
}

func sweepHints(kind string, ids []int) []source.Hint {
	hints := make([]source.Hint, len(ids))
	for i, id := range ids {
		hints[i] = source.Hint{Key: idKey(kind, id), Sweep: true}
	}
	return hints
}

func parseID(text string) (int, error) {
	id, err := strconv.ParseUint(text, 10, 32)
	if err != nil || id == 0 {
		return 0, fmt.Errorf("%.40q is not a Magento id, which is a positive whole number", text)
	}
	return int(id), nil
}

// ParseKey reads a product's id or SKU, "product:7", "sku:mug", "category:3",
// or one of "stores", "attributes", "categories" and "deletions".
func (s *Source) ParseKey(text string) (source.Key, error) {
	text = strings.TrimSpace(text)
	switch part := strings.ToLower(text); part {
	case partStores, partAttributes, partCategories, partDeletions:
		return shopKey(part), nil
	}
	if id, err := parseID(text); err == nil {
		return idKey(kindProduct, id), nil
	}
	kind, rest, _ := strings.Cut(text, ":")
	switch kind = strings.ToLower(kind); kind {
	case kindProduct, kindCategory:
		id, err := parseID(strings.TrimSpace(rest))
		return idKey(kind, id), err
	case kindSKU:
		return skuKey(strings.TrimSpace(rest))
	default:
		return skuKey(text)
	}
}

func skuKey(sku string) (source.Key, error) {
	if sku == "" || len(sku) > maxSKULength || strings.ContainsRune(sku, 0) {
		return source.Key{}, fmt.Errorf("%.40q is not a SKU, which is text of 1 to %d bytes", sku, maxSKULength)
	}
	return source.Key{Kind: kindSKU, ID: sku}, nil
}
