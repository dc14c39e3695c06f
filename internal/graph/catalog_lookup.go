package graph

import (
	"context"
	"slices"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/read/cache"
)

// catalogKeys are the arguments of the look-ups. Each takes those that its SDL names.
type catalogKeys struct {
	StoreView, ID, SKU, URLKey, URLPath, Source *string
}

type catalogMember interface {
	member
	contributors() []catalogdoc.ExternalID
	unlisted() bool
}

func lookUpCatalog[T catalogMember](r *request, nodeType string, args catalogKeys, keys ...lookupKey) (found T, err error) {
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
	shared, err := r.view.Nodes(r.ctx, ids)
	if err != nil {
		return found, r.fieldError(err)
	}
	var matches []catalogMember
	for i, value := range shared {
		match, intact := value.(catalogMember)
		if !intact {
			return loadOne[T](r, ids[i])
		}
		if scope.source == "" || fedBy(match, scope.source) {
			matches = append(matches, match)
		}
	}
	if len(matches) == 0 {
		return found, nil
	}
	// Variants often repeat their parent's URL key.
	if listed := slices.DeleteFunc(slices.Clone(matches), catalogMember.unlisted); len(listed) > 0 {
		matches = listed
	}
	if rivals := rivalSources(matches); rivals != nil {
		return found, l.ambiguousBetween(rivals)
	}
	return loadOne[T](r, string(matches[0].base().ID))
}

func fedBy(match catalogMember, sourceName string) bool {
	return slices.ContainsFunc(match.contributors(), func(id catalogdoc.ExternalID) bool { return id.Source == sourceName })
}

// rivalSources returns the sources of all the matches, or nil if one source has a part in each.
func rivalSources(matches []catalogMember) []string {
	var sources []string
	for _, match := range matches {
		for _, id := range match.contributors() {
			if slices.Contains(sources, id.Source) {
				continue
			}
			if !slices.ContainsFunc(matches, func(other catalogMember) bool { return !fedBy(other, id.Source) }) {
				return nil
			}
			sources = append(sources, id.Source)
		}
	}
	return sources
}

func (*root) CatalogProduct(ctx context.Context, args catalogKeys) (*catalogProduct, error) {
	return lookUpCatalog[*catalogProduct](requestFrom(ctx), model.CatalogProduct, args,
		byKey("sku", cache.SKU, args.SKU), byKey("urlKey", cache.Handle, args.URLKey))
}

func (*root) CatalogCategory(ctx context.Context, args catalogKeys) (*catalogCategory, error) {
	return lookUpCatalog[*catalogCategory](requestFrom(ctx), model.CatalogCategory, args, byKey("urlPath", cache.Handle, args.URLPath))
}
