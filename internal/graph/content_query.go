package graph

import (
	"context"
	"slices"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

type contentfulKeys struct {
	ID, ContentfulID, Locale, Source *string
}

func (k contentfulKeys) lookup(nodeType string) lookup {
	byContentfulID := lookupKey{"contentfulId", k.ContentfulID, func(r *request, nodeType, key string) ([]string, error) {
		locales, err := r.localesOf(r.spaces(k.Source), k.Locale)
		var ids []string
		for space, locale := range locales {
			ids = append(ids, model.NodeID(space, nodeType, locale, key))
		}
		return ids, err
	}}
	return lookup{nodeType: nodeType, source: k.Source, sourceTypes: []string{config.TypeContentful}, keys: []lookupKey{byID(k.ID), byContentfulID}}
}

func (*root) ContentfulEntry(ctx context.Context, args contentfulKeys) bool {
	return answer(ctx, args.lookup(model.ContentfulEntry).find)
}

func (*root) ContentfulAsset(ctx context.Context, args contentfulKeys) bool {
	return answer(ctx, args.lookup(model.ContentfulAsset).find)
}

// contentListArgs are the arguments of a list of free-form nodes.
type contentListArgs struct {
	Source *string
	Where  *[]query.Where[rawJSON]
	Sort   *[]sortKey
	window
}

func (a contentListArgs) list(selection query.Selection, conditions ...query.Condition) query.List {
	for _, where := range orDefault(a.Where, nil) {
		conditions = append(conditions, where.Condition())
	}
	return query.List{
		Table:     query.Nodes,
		Selection: selection,
		Filter:    query.All(conditions...),
		Sort:      orders(a.Sort, query.ContentSortKey),
		Limit:     a.Limit,
		Offset:    a.Offset,
	}
}

type contentfulListArgs struct {
	contentListArgs
	ContentType, Locale *string
}

func (*root) AllContentfulEntries(ctx context.Context, args contentfulListArgs) bool {
	return answer(ctx, func(r *request) (any, error) { return r.listContentful(model.ContentfulEntry, args) })
}

func (*root) AllContentfulAssets(ctx context.Context, args contentfulListArgs) bool {
	return answer(ctx, func(r *request) (any, error) { return r.listContentful(model.ContentfulAsset, args) })
}

func (r *request) listContentful(nodeType string, args contentfulListArgs) (any, error) {
	selected, err := r.contentfulList(nodeType, args)
	if err != nil {
		return nil, err
	}
	return r.list(selected)
}

func (r *request) contentfulList(nodeType string, args contentfulListArgs) (query.List, error) {
	if _, err := r.sources(args.Source, config.TypeContentful); err != nil {
		return query.List{}, err
	}
	spaces := r.spaces(args.Source)
	locales, err := r.localesOf(spaces, args.Locale)
	if err != nil {
		return query.List{}, err
	}
	var partitions []query.Condition
	for _, space := range spaces {
		if locale, has := locales[space.Name]; has {
			partitions = append(partitions, query.All(query.Owner().Is(space.Name), query.Scope().Is(locale)))
		}
	}
	conditions := []query.Condition{query.Any(partitions...)}
	if args.ContentType != nil {
		conditions = append(conditions, query.Document("contentType").Is(*args.ContentType))
	}
	return args.list(query.Selection{Type: nodeType}, conditions...), nil
}

func (*root) AllNodes(ctx context.Context, args struct {
	contentListArgs
	Type string
},
) bool {
	return answer(ctx, func(r *request) (any, error) {
		if graphType(args.Type) == "" {
			return nil, refusal.New(refusal.BadInput, "nodes of type %s are the server's own, and are not served", args.Type)
		}
		writers := sourceTypes(args.Type)
		if graphType(args.Type) == pushedNodeType {
			writers = r.freeFormSourceTypes()
		}
		sources, err := r.sources(args.Source, writers...)
		if err != nil {
			return nil, err
		}
		// The catalogue's nodes belong to no one source.
		if slices.Contains(writers, config.TypeCatalog) {
			sources = nil
		}
		return r.list(args.list(query.Selection{Type: args.Type, Sources: sources}))
	})
}

// freeFormSourceTypes includes those of custom sources, whose node types are not known beforehand.
func (r *request) freeFormSourceTypes() []string {
	fixed := []string{config.TypeShopify, config.TypeMagento, config.TypeCatalog, config.TypeContentful}
	types := []string{config.TypePush}
	for _, profile := range r.profiles {
		if !slices.Contains(fixed, profile.Type) {
			types = append(types, profile.Type)
		}
	}
	return types
}
