package graph

import (
	"context"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/query"
)

// shopifyKeys are the arguments of the look-ups. Each takes those that its SDL names.
type shopifyKeys struct {
	ID, ShopifyID, Handle, SKU, Source *string
}

// lookup takes the kinds of gid that a bare number may stand for.
func (k shopifyKeys) lookup(nodeType string, gidKinds []string, more ...lookupKey) lookup {
	byShopifyID := lookupKey{"shopifyId", k.ShopifyID, func(r *request, _, value string) ([]string, error) {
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
		return ids, nil
	}}
	return lookup{
		nodeType:    nodeType,
		source:      k.Source,
		sourceTypes: []string{config.TypeShopify},
		keys:        append([]lookupKey{byID(k.ID), byShopifyID}, more...),
	}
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
	alsoReads []string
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
		}, l.alsoReads...)
	})
}

func (*root) AllShopifyProducts(ctx context.Context, args listArgs[shopifyProductFilter]) bool {
	return listShopify(ctx, args, shopifyList[shopifyProductFilter]{
		table: query.Products, nodeType: model.ShopifyProduct, alsoReads: args.Filter.alsoReads(),
		condition: (*shopifyProductFilter).condition, sortField: shopifyProductSortField,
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

type shopifySearchArgs struct {
	searchArgs
	Source, Collection *string
	Filter             *shopifyProductFilter
	Sort               *[]sortKey
}

func (*root) SearchShopifyProducts(ctx context.Context, args shopifySearchArgs) bool {
	return answer(ctx, func(r *request) (any, error) {
		sources, err := r.sources(args.Source, config.TypeShopify)
		if err != nil {
			return nil, err
		}
		wanted := query.Search{
			Selection: query.Selection{Type: model.ShopifyProduct, Sources: sources, Scopes: []string{""}},
			Filter:    args.Filter.condition(),
			Sort:      orders(args.Sort, shopifyProductSortField),
		}
		if args.Collection != nil {
			if wanted.Within, err = r.collectionMembers(*args.Collection, args.Source); err != nil {
				return nil, err
			}
		}
		return r.search(wanted, args.searchArgs, args.Filter.alsoReads()...)
	})
}

// collectionMembers takes a handle, a gid or a node id. A collection that does not exist has no members.
func (r *request) collectionMembers(name string, from *string) ([]string, error) {
	keys := shopifyKeys{Source: from}
	switch {
	case strings.HasPrefix(name, "gid://"):
		keys.ShopifyID = &name
	case strings.Contains(name, ":"):
		keys.ID = &name
	default:
		keys.Handle = &name
	}
	found, err := keys.collection().find(r)
	collection, exists := found.(project.Node)
	if !exists {
		return []string{}, err
	}
	return collection.Fields().Refs("products"), nil
}
