package graph

import (
	"context"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/query"
)

// shopifySearch compiles what lists and searches of products have in common.
func (r *request) shopifySearch(from *string, filter *shopifyProductFilter, sort *[]sortKey) (wanted query.Search, err error) {
	sources, err := r.sources(from, config.TypeShopify)
	if err != nil {
		return wanted, err
	}
	wanted.Selection = query.Selection{Type: model.ShopifyProduct, Sources: sources, Scopes: []string{""}}
	wanted.Sort = orders(sort, shopifyProductSortField)
	wanted.Filter, err = r.shopifyProductCondition(filter, from)
	return wanted, err
}

func (*root) AllShopifyProducts(ctx context.Context, args listArgs[shopifyProductFilter]) bool {
	return answer(ctx, func(r *request) (any, error) {
		wanted, err := r.shopifySearch(args.Source, args.Filter, args.Sort)
		if err != nil {
			return nil, err
		}
		return r.list(wanted.List(args.Limit, args.Offset), args.Filter.alsoReads()...)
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
		wanted, err := r.shopifySearch(args.Source, args.Filter, args.Sort)
		if err != nil {
			return nil, err
		}
		if args.Collection != nil {
			if wanted.Within, err = r.collectionMembers(*args.Collection, args.Source); err != nil {
				return nil, err
			}
		}
		return r.search(wanted, args.searchArgs, r.searchLanguage(wanted.Sources), model.ShopifyVariant)
	})
}

// searchLanguage is the request's language in the first of the shops that names it. Nil stands for all shops.
func (r *request) searchLanguage(shops []string) string {
	for _, profile := range r.ofType(config.TypeShopify) {
		if locale := r.context.localeIn(profile); locale.Code != "" && (shops == nil || slices.Contains(shops, profile.Name)) {
			return locale.Code
		}
	}
	return ""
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
