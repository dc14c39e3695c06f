package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

// catalogFeeders are the types of source that feed the catalogue.
func catalogFeeders() []string { return []string{config.TypeMagento, config.TypeCatalog} }

// catalogScope is what a root field reads: one store view, and perhaps only what one source has a part in.
type catalogScope struct {
	view, source string
}

func (s catalogScope) selection(nodeType string) query.Selection {
	return query.Selection{Type: nodeType, Sources: []string{catalogdoc.Source}, Scopes: []string{s.view}}
}

// catalogReady fails while any feeder is not ready, since its values may win in any node.
func (r *request) catalogReady(from *string) (sourceName string, err error) {
	if _, err := r.sources(nil, catalogFeeders()...); err != nil || from == nil || *from == catalogdoc.Source {
		return "", err
	}
	_, err = r.sources(from, catalogFeeders()...)
	return *from, err
}

func (r *request) catalogScope(storeView, from *string) (catalogScope, error) {
	sourceName, err := r.catalogReady(from)
	if err != nil {
		return catalogScope{}, err
	}
	views, err := r.storeViews()
	if err != nil {
		return catalogScope{}, err
	}
	wanted := orDefault(storeView, catalogdoc.DefaultView)
	codes := make([]string, len(views))
	for i, view := range views {
		codes[i] = view.Code
	}
	if !slices.Contains(codes, wanted) {
		return catalogScope{}, refusal.New(refusal.BadInput, "unknown store view %.80q; the store views are: %s", wanted,
			cmp.Or(strings.Join(codes, ", "), "none, since no source feeds the catalogue"))
	}
	return catalogScope{view: wanted, source: sourceName}, nil
}

type storeView struct {
	Code             string
	Locale, Currency *string
}

func (r *request) storeViews() ([]storeView, error) {
	tags := typeTags(model.StoreViewType, nil)
	return cache.Memo(r.ctx, r.view, "store views", tags, func(ctx context.Context, db dbgen.DBTX) ([]storeView, int, error) {
		const viewSize = 128
		rows, err := dbgen.New(db).CatalogStoreViews(ctx)
		if err != nil {
			return nil, 0, fmt.Errorf("read the store views: %w", err)
		}
		views := make([]storeView, len(rows))
		for i, row := range rows {
			views[i].Code = row.Code
			if row.Locale != "" {
				views[i].Locale = &row.Locale
			}
			if row.Currency != "" {
				views[i].Currency = &row.Currency
			}
		}
		return views, len(views) * viewSize, nil
	})
}

func (*root) StoreViews(ctx context.Context, args struct{ Source *string }) bool {
	return answer(ctx, func(r *request) (any, error) {
		if _, err := r.catalogReady(args.Source); err != nil {
			return nil, err
		}
		return r.storeViews()
	})
}

type catalogProductsArgs struct {
	StoreView, Source *string
	Filter            *catalogProductFilter
	Sort              *[]catalogSortKey
}

func (*root) AllCatalogProducts(ctx context.Context, args struct {
	catalogProductsArgs
	window
},
) bool {
	return answer(ctx, func(r *request) (any, error) {
		wanted, err := r.catalogSearch(args.catalogProductsArgs, false)
		if err != nil {
			return nil, err
		}
		return r.list(wanted.List(args.Limit, args.Offset))
	})
}

func (*root) AllCatalogCategories(ctx context.Context, args struct {
	StoreView *string
	listArgs[catalogCategoryFilter]
},
) bool {
	return answer(ctx, func(r *request) (any, error) {
		scope, err := r.catalogScope(args.StoreView, args.Source)
		if err != nil {
			return nil, err
		}
		if args.Sort == nil {
			args.Sort = &[]sortKey{{Field: "POSITION"}}
		}
		return r.list(query.List{
			Table: query.Nodes, Selection: scope.selection(model.CatalogCategory),
			Filter: query.All(args.Filter.condition(), scope.documentCondition()),
			Sort:   orders(args.Sort, catalogCategorySortField), Limit: args.Limit, Offset: args.Offset,
		})
	})
}

func (*root) AllCatalogAttributes(ctx context.Context, args struct{ StoreView, Source *string }) bool {
	return answer(ctx, func(r *request) (any, error) {
		scope, err := r.catalogScope(args.StoreView, args.Source)
		if err != nil {
			return nil, err
		}
		return r.list(query.List{
			Table: query.Nodes, Selection: scope.selection(model.CatalogAttribute), Filter: scope.documentCondition(),
			Sort: []query.Order{{Field: query.Document("position").AsNumber()}, {Field: query.Document("code")}},
		})
	})
}
