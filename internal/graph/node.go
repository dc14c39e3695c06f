package graph

import (
	"context"
	"errors"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/packed"
	"github.com/udl-go/udl/internal/read/project"
)

// pushedNodeType is the GraphQL type of every stored type that has none of its own.
const pushedNodeType = "PushedNode"

// sourceTypes gives the types of source that write the nodes of a GraphQL type, and nil for any other name.
func sourceTypes(graphType string) []string {
	switch graphType {
	case model.ShopifyProduct, model.ShopifyVariant, model.ShopifyCollection, model.ShopifyFile, model.ShopifyLocation,
		model.ShopifyShop, model.ShopifyShopPolicy, model.ShopifyMenu, model.ShopifyPage, model.ShopifyBlog, model.ShopifyArticle,
		model.ShopifyRedirect, model.ShopifyMetaobject, model.ShopifyMetaobjectDefinition, model.ShopifySellingPlanGroup:
		return []string{config.TypeShopify}
	case model.CatalogProduct, model.CatalogCategory, model.CatalogAttribute:
		return catalogFeeders()
	case model.ContentfulEntry, model.ContentfulAsset, model.ContentfulContentType:
		return []string{config.TypeContentful}
	case pushedNodeType:
		return []string{config.TypePush}
	default:
		return nil
	}
}

// graphType returns "" for the server's own types, which are not served.
func graphType(nodeType string) string {
	switch {
	case sourceTypes(nodeType) != nil:
		return nodeType
	case strings.HasPrefix(nodeType, "Udl"), model.IsOverlay(nodeType):
		return ""
	default:
		return pushedNodeType
	}
}

// pack takes a pushed document without "data", such as one inserted by hand, as the fields themselves.
func (s *schema) pack(out []byte, stored cache.Document) []byte {
	typeName, document := graphType(stored.Type), packed.JSON(stored.Data)
	if typeName == pushedNodeType && !document.Member("data").IsObject() {
		document = `{"data":` + document + "}"
	}
	out = s.Pack(out, typeName, stored, document)
	if stored.Type == model.ShopifyTranslation {
		// It is never served, but alternates reads its handle.
		return append(out, document.Member("handle").Text()...)
	}
	return out
}

type nodeInternal struct{ ID, Type, Owner, ContentDigest string }

func nodeFields() resolverTable {
	return resolverTable{
		"*.id": derived(func(o project.Object) string { return o.Node.ID }),
		"*.internal": derived(func(o project.Object) nodeInternal {
			origin := o.Node.Origin()
			return nodeInternal{ID: o.Node.ID, Type: origin.Type, Owner: origin.Source, ContentDigest: o.Node.Digest()}
		}),
	}
}

// load returns the node that a root field gives, or nil. One that may not be served is the field's error.
func (r *request) load(id string) (any, error) {
	parts, _ := model.SplitID(id)
	if err := r.mayServe(parts); err != nil && !errors.Is(err, project.ErrAbsent) {
		return nil, err
	}
	stored, err := r.view.Nodes(r.ctx, []string{id})
	if err != nil {
		return nil, err
	}
	node, found, err := r.run.Open(id, stored[0])
	if !found {
		return nil, err
	}
	return node, nil
}

func (*root) Node(ctx context.Context, args struct {
	ID     string
	Source *string
},
) bool {
	return answer(ctx, func(r *request) (any, error) {
		if parts, _ := model.SplitID(args.ID); args.Source != nil {
			if _, err := r.sources(args.Source); err != nil || *args.Source != parts.Source {
				return nil, err
			}
		}
		return r.load(args.ID)
	})
}
