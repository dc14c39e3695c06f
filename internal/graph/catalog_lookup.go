package graph

import (
	"context"
	"slices"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
)

// catalogKeys are the arguments of the look-ups. Each takes those that its SDL names.
type catalogKeys struct {
	StoreView, ID, SKU, URLKey, URLPath, Source *string
}

func (r *request) lookUpCatalog(nodeType string, args catalogKeys, keys ...lookupKey) (found any, err error) {
	l := lookup{nodeType: nodeType, sourceTypes: catalogFeeders(), keys: append([]lookupKey{byID(args.ID)}, keys...)}
	var scope catalogScope
	// An id already says which store view is meant.
	if args.ID != nil && args.StoreView == nil {
		scope.source, err = r.catalogReady(args.Source)
	} else {
		scope, err = r.catalogScope(args.StoreView, args.Source)
		l.scope = &scope.view
	}
	if err != nil {
		return found, err
	}
	ids, err := l.candidates(r)
	if len(ids) == 0 {
		return found, err
	}
	var matches []project.Node
	for _, id := range ids {
		if found, err = r.load(id); err != nil {
			return nil, err
		}
		if match, served := found.(project.Node); served && (scope.source == "" || fedBy(match, scope.source)) {
			matches = append(matches, match)
		}
	}
	if len(matches) == 0 {
		return project.Ref(""), nil
	}
	// Variants often repeat their parent's URL key.
	if listed := slices.DeleteFunc(slices.Clone(matches), unlisted); len(listed) > 0 {
		matches = listed
	}
	if rivals := rivalSources(matches); rivals != nil {
		return nil, l.ambiguousBetween(rivals)
	}
	return matches[0], nil
}

func unlisted(match project.Node) bool {
	return match.TypeName() == model.CatalogProduct && !match.Fields().Flag("listed")
}

func contributors(match project.Node) (sources []string) {
	for id := range match.Fields().Objects("externalIds") {
		sources = append(sources, id.Text("source"))
	}
	return sources
}

func fedBy(match project.Node, sourceName string) bool {
	return slices.Contains(contributors(match), sourceName)
}

// rivalSources returns the sources of all the matches, or nil if one source has a part in each.
func rivalSources(matches []project.Node) []string {
	var sources []string
	for _, match := range matches {
		for _, name := range contributors(match) {
			if slices.Contains(sources, name) {
				continue
			}
			if !slices.ContainsFunc(matches, func(other project.Node) bool { return !fedBy(other, name) }) {
				return nil
			}
			sources = append(sources, name)
		}
	}
	return sources
}

func (*root) CatalogProduct(ctx context.Context, args catalogKeys) bool {
	return answer(ctx, func(r *request) (any, error) {
		return r.lookUpCatalog(model.CatalogProduct, args, byKey("sku", cache.SKU, args.SKU), byKey("urlKey", cache.Handle, args.URLKey))
	})
}

func (*root) CatalogCategory(ctx context.Context, args catalogKeys) bool {
	return answer(ctx, args.category)
}

func (k catalogKeys) category(r *request) (any, error) {
	return r.lookUpCatalog(model.CatalogCategory, k, byKey("urlPath", cache.Handle, k.URLPath))
}
