package catalog

import (
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

// A layerID names the layer of one entity: one source's product, category, variant or attribute, as source:kind:id.
type layerID string

func newLayerID(sourceName string, kind message.Kind, id string) layerID {
	return layerID(sourceName + ":" + string(kind) + ":" + id)
}

func (e layerID) source() string {
	name, _, _ := splitName(string(e))
	return name
}

func (e layerID) kind() message.Kind {
	_, kind, _ := splitName(string(e))
	return message.Kind(kind)
}

func (e layerID) id() string {
	_, _, id := splitName(string(e))
	return id
}

// An identity is what the entities of one node have in common. It is
// kind:view:=key, or kind:view:#entity for one that has no key and stands alone.
type identity string

func keyedIdentity(kind message.Kind, view, key string) identity {
	return identity(string(kind) + ":" + view + ":=" + key)
}

func loneIdentity(e layerID, view string) identity {
	return identity(string(e.kind()) + ":" + view + ":#" + string(e))
}

func (i identity) kind() message.Kind {
	kind, _, _ := splitName(string(i))
	return message.Kind(kind)
}

func (i identity) view() string {
	_, view, _ := splitName(string(i))
	return view
}

// key returns the SKU, path or code, if there is one.
func (i identity) key() (string, bool) {
	_, _, rest := splitName(string(i))
	return strings.CutPrefix(rest, "=")
}

func (i identity) nodeType() string {
	switch i.kind() {
	case message.Products:
		return model.CatalogProduct
	case message.Categories:
		return model.CatalogCategory
	default:
		return model.CatalogAttribute
	}
}

func (i identity) nodeID(number int64) string {
	return model.NodeID(catalogdoc.Source, i.nodeType(), i.view(), strconv.FormatInt(number, 10))
}

func splitName(name string) (first, second, rest string) {
	first, rest, _ = strings.Cut(name, ":")
	second, rest, _ = strings.Cut(rest, ":")
	return first, second, rest
}
