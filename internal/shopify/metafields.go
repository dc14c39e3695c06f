package shopify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/source"
)

// public returns the metafields that a storefront may read. One without a
// definition is private.
func (m *metafields) public() []shopdoc.Metafield {
	return m.documents(func(read *metafield) bool { return read.Definition.public() })
}

// among is public for an outline, whose metafields come without their definitions.
func (m *metafields) among(names []string) []shopdoc.Metafield {
	return m.documents(func(read *metafield) bool {
		// Shopify answers a metafield that was asked for by key with the namespace in that key.
		read.Key = strings.TrimPrefix(read.Key, read.Namespace+".")
		return slices.Contains(names, read.Namespace+"."+read.Key)
	})
}

func (m *metafields) documents(isPublic func(*metafield) bool) []shopdoc.Metafield {
	documents := []shopdoc.Metafield{}
	add := func(read *metafield) {
		document := shopdoc.Metafield{Namespace: read.Namespace, Key: read.Key, Type: read.Type, Value: read.Value}
		document.References = read.targets()
		if !isReference(read.Type) || len(document.References) > 0 {
			documents = append(documents, document)
		}
	}
	for _, read := range m.Metafields.Nodes {
		if isPublic(&read) {
			add(&read)
		}
	}
	for _, read := range m.NamedMetafields {
		if read != nil {
			add(read)
		}
	}
	slices.SortFunc(documents, func(a, b shopdoc.Metafield) int {
		return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Key, b.Key))
	})
	return slices.CompactFunc(documents, func(a, b shopdoc.Metafield) bool { return a.Namespace == b.Namespace && a.Key == b.Key })
}

func isReference(metafieldType string) bool { return strings.HasSuffix(metafieldType, "_reference") }
func isList(metafieldType string) bool      { return strings.HasPrefix(metafieldType, "list.") }

// targets returns what a reference metafield names, of the kinds that can be
// mirrored: never a customer, a company or an order.
func (m *metafield) targets() []shopdoc.Ref {
	refs := []shopdoc.Ref{}
	gids := []string{m.Value}
	if !isReference(m.Type) || isList(m.Type) && json.Unmarshal([]byte(m.Value), &gids) != nil {
		return refs
	}
	for _, gid := range gids {
		gid = currentGID(gid)
		switch keyOf(gid).Kind {
		case kindProduct, kindVariant, kindCollection, kindFile, kindMetaobject, kindPage, kindArticle:
			if gidPattern.MatchString(gid) {
				refs = append(refs, shopdoc.NewRef(gid))
			}
		}
	}
	return refs
}

func referencesIn(metafields []shopdoc.Metafield) []shopdoc.Ref {
	var refs []shopdoc.Ref
	for _, each := range metafields {
		refs = append(refs, each.References...)
	}
	return refs
}

// wantedFiles returns the gids of the files that an entity's metafields name.
func wantedFiles(entity source.Entity) []string {
	var gids []string
	for _, node := range entity.Nodes {
		for _, id := range node.Wants {
			if parts, ok := model.SplitID(id); ok && parts.Type == model.ShopifyFile {
				gids = append(gids, gidPrefix+parts.Key)
			}
		}
	}
	return gids
}

// Resolve takes what is not stored out of a document's metafields and members.
func (c *Connector) Resolve(nodeType string, raw []byte, stored map[string]source.Presence) ([]byte, error) {
	switch nodeType {
	case model.ShopifyProduct:
		return rewrite(raw, func(document *shopdoc.Product) {
			document.Metafields = c.resolveMetafields(document.Metafields, stored)
		})
	case model.ShopifyVariant:
		return rewrite(raw, func(document *shopdoc.Variant) {
			document.Metafields = c.resolveMetafields(document.Metafields, stored)
		})
	case model.ShopifyCollection:
		return rewrite(raw, func(document *shopdoc.Collection) {
			document.Metafields = c.resolveMetafields(document.Metafields, stored)
			document.Products = slices.DeleteFunc(document.Products, func(member shopdoc.Ref) bool {
				return !stored[c.nodeID(member.ShopifyID)].Listed
			})
			document.ProductsCount = int32(len(document.Products))
		})
	case model.ShopifyTranslation:
		return c.resolveTranslation(raw, stored)
	default:
		return c.resolveContent(nodeType, raw, stored)
	}
}

func rewrite[T any](raw []byte, edit func(*T)) ([]byte, error) {
	var document T
	if err := json.Unmarshal(raw, &document); err != nil {
		return nil, fmt.Errorf("read a stored document: %w", err)
	}
	edit(&document)
	return json.Marshal(&document)
}

func (c *Connector) resolveMetafields(metafields []shopdoc.Metafield, stored map[string]source.Presence) []shopdoc.Metafield {
	resolved := make([]shopdoc.Metafield, 0, len(metafields))
	for _, each := range metafields {
		each.References = slices.DeleteFunc(each.References, func(target shopdoc.Ref) bool {
			_, present := stored[c.nodeID(target.ShopifyID)]
			return !present
		})
		if isReference(each.Type) {
			if len(each.References) == 0 {
				continue
			}
			if isList(each.Type) {
				each.Value = `["` + strings.Join(gidsOf(each.References), `","`) + `"]`
			}
		}
		resolved = append(resolved, each)
	}
	return resolved
}

func gidsOf(refs []shopdoc.Ref) []string {
	gids := make([]string, len(refs))
	for i, ref := range refs {
		gids[i] = ref.ShopifyID
	}
	return gids
}
