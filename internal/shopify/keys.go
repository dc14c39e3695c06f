package shopify

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
)

// The kinds of key. Each key's ID is a gid.
const (
	kindProduct    = "product"
	kindCollection = "collection"
	kindFile       = "file"
	kindLocation   = "location"
	// A variant or an inventory item is answered by its product.
	kindVariant = "variant"
	kindItem    = "inventory_item"
	// A stock key names an inventory item of which only the quantities have changed.
	kindStock = "stock"
	// A members key names a collection or a selling plan group whose members are being read, some pages at a time.
	kindMembers = "members"
	// A delisted product is a stored one that a listing did not show.
	kindDelisted = "delisted"
	// A private key names a product or collection that holds a metafield that is no longer public.
	kindPrivate = "private"
)

const gidPrefix = "gid://shopify/"

var gidPattern = regexp.MustCompile(`^gid://shopify/\w+/\d{1,20}$`)

func gidType(gid string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(gid, gidPrefix), "/")
	return name
}

func gidNumber(gid string) (uint64, error) {
	number, err := strconv.ParseUint(gid[strings.LastIndexByte(gid, '/')+1:], 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a Shopify id", gid)
	}
	return number, nil
}

// keyOf returns the key for a gid. Its Kind is empty for what is not mirrored.
func keyOf(gid string) source.Key {
	key := source.Key{ID: gid}
	switch gidType(gid) {
	case "Product":
		key.Kind = kindProduct
	case "Collection":
		key.Kind = kindCollection
	case "MediaImage", "Video", "ExternalVideo", "Model3d", "GenericFile":
		key.Kind = kindFile
	case "Location":
		key.Kind = kindLocation
	case "ProductVariant":
		key.Kind = kindVariant
	case "InventoryItem":
		key.Kind = kindItem
	default:
		key.Kind = contentKindOf(gidType(gid))
	}
	return key
}

// ParseKey reads a gid, with or without its prefix, a node's id or a product's number.
func (c *Connector) ParseKey(text string) (source.Key, error) {
	name := strings.TrimSpace(text)
	if parts, ok := model.SplitID(name); ok && parts.Source == c.config.Name {
		name = parts.Key
	}
	name = strings.TrimPrefix(name, gidPrefix)
	if !strings.Contains(name, "/") {
		name = "Product/" + name
	}
	key := keyOf(gidPrefix + name)
	if key.Kind == "" || !gidPattern.MatchString(key.ID) {
		return source.Key{}, fmt.Errorf(
			"%q is not the id of a product, variant, collection, file, location, inventory item or piece of content, "+
				"such as gid://shopify/Product/1 or gid://shopify/Page/1", text)
	}
	return key, nil
}
