package graph

import (
	"context"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/query"
)

// shopifyKeys are the arguments of the look-ups. Each takes those that its SDL names.
type shopifyKeys struct {
	ID, ShopifyID, Handle, SKU, Source *string
}

// lookup takes the kinds of gid that a bare number may stand for.
func (k shopifyKeys) lookup(nodeType string, gidKinds []string, more ...lookupKey) lookup {
	byShopifyID := lookupKey{"shopifyId", k.ShopifyID, func(r *request, _, value string) ([]string, error) {
		return r.shopifyNodeIDs(value, gidKinds...), nil
	}}
	return lookup{
		nodeType:    nodeType,
		source:      k.Source,
		sourceTypes: []string{config.TypeShopify},
		keys:        append([]lookupKey{byID(k.ID), byShopifyID}, more...),
	}
}

// shopifyNodeIDs returns the ids that a gid, or a bare number of some kinds, has in each shop.
func (r *request) shopifyNodeIDs(value string, gidKinds ...string) []string {
	gids := []string{value}
	if !strings.HasPrefix(value, "gid://") {
		gids = nil
		for _, gidKind := range gidKinds {
			gids = append(gids, "gid://shopify/"+gidKind+"/"+value)
		}
	}
	var ids []string
	for _, profile := range r.profiles {
		if profile.Type != config.TypeShopify {
			continue
		}
		for _, gid := range gids {
			ids = append(ids, model.ShopifyNodeID(profile.Name, gid))
		}
	}
	return ids
}

func (*root) ShopifyProduct(ctx context.Context, args shopifyKeys) bool {
	return answer(ctx, args.lookup(model.ShopifyProduct, []string{"Product"}, byKey("handle", cache.Handle, args.Handle)).find)
}

func (*root) ShopifyProductVariant(ctx context.Context, args shopifyKeys) bool {
	return answer(ctx, args.lookup(model.ShopifyVariant, []string{"ProductVariant"}, byKey("sku", cache.SKU, args.SKU)).find)
}

func (*root) ShopifyCollection(ctx context.Context, args shopifyKeys) bool {
	return answer(ctx, args.collection().find)
}

func (k shopifyKeys) collection() lookup {
	return k.lookup(model.ShopifyCollection, []string{"Collection"}, byKey("handle", cache.Handle, k.Handle))
}

func (*root) ShopifyFile(ctx context.Context, args shopifyKeys) bool {
	gidKinds := []string{"MediaImage", "Video", "ExternalVideo", "Model3d", "GenericFile"}
	return answer(ctx, args.lookup(model.ShopifyFile, gidKinds).find)
}

func (*root) ShopifyLocation(ctx context.Context, args shopifyKeys) bool {
	return answer(ctx, args.lookup(model.ShopifyLocation, []string{"Location"}).find)
}

// shopifyList describes one of the root lists.
type shopifyList[F any] struct {
	table     query.Table
	nodeType  string
	condition func(*F) query.Condition
	sortField func(name string) query.Field
}

func listShopify[F any](ctx context.Context, args listArgs[F], l shopifyList[F]) bool {
	return answer(ctx, func(r *request) (any, error) {
		sources, err := r.sources(args.Source, config.TypeShopify)
		if err != nil {
			return nil, err
		}
		return r.list(query.List{
			Table:     l.table,
			Selection: query.Selection{Type: l.nodeType, Sources: sources, Scopes: []string{""}},
			Filter:    l.condition(args.Filter),
			Sort:      orders(args.Sort, l.sortField),
			Limit:     args.Limit,
			Offset:    args.Offset,
		})
	})
}

func (*root) AllShopifyProductVariants(ctx context.Context, args listArgs[shopifyVariantFilter]) bool {
	return listShopify(ctx, args, shopifyList[shopifyVariantFilter]{
		table: query.Variants, nodeType: model.ShopifyVariant,
		condition: (*shopifyVariantFilter).condition, sortField: shopifyVariantSortField,
	})
}

func (*root) AllShopifyCollections(ctx context.Context, args listArgs[shopifyCollectionFilter]) bool {
	return listShopify(ctx, args, shopifyList[shopifyCollectionFilter]{
		table: query.Nodes, nodeType: model.ShopifyCollection,
		condition: (*shopifyCollectionFilter).condition, sortField: shopifyDocumentSortField,
	})
}

func (*root) AllShopifyFiles(ctx context.Context, args listArgs[shopifyFileFilter]) bool {
	return listShopify(ctx, args, shopifyList[shopifyFileFilter]{
		table: query.Nodes, nodeType: model.ShopifyFile,
		condition: (*shopifyFileFilter).condition, sortField: shopifyDocumentSortField,
	})
}

func (*root) AllShopifyLocations(ctx context.Context, args listArgs[shopifyLocationFilter]) bool {
	return listShopify(ctx, args, shopifyList[shopifyLocationFilter]{
		table: query.Nodes, nodeType: model.ShopifyLocation,
		condition: (*shopifyLocationFilter).condition, sortField: shopifyDocumentSortField,
	})
}
