package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

type relatedArgs struct {
	Type, Locale, Source *string
	Sort                 *[]sortKey
	window
}

// productKeys is what links may know a product by.
type productKeys struct {
	handle string
	skus   []string
	// locale is that of the product's store view, or else the view's code.
	locale string
}

func (k productKeys) values(to string) []string {
	if to == "handle" {
		return []string{k.handle}
	}
	return k.skus
}

func relatedFields() resolverTable {
	related := computed(func(r *request, product project.Object, args relatedArgs) (any, error) {
		return r.related(product, args)
	})
	count := computed(func(r *request, product project.Object, args relatedArgs) (any, error) {
		ids, err := r.related(product, args)
		return len(ids), err
	})
	return resolverTable{
		model.ShopifyProduct + ".related": related, model.ShopifyProduct + ".relatedCount": count,
		model.CatalogProduct + ".related": related, model.CatalogProduct + ".relatedCount": count,
	}
}

func (r *request) keysOf(product project.Object) (productKeys, error) {
	if product.Node.TypeName() == model.ShopifyProduct {
		return productKeys{handle: storedHandle(product), skus: product.Texts("skus")}, nil
	}
	keys := productKeys{handle: product.Text("urlKey")}
	for _, item := range slices.AppendSeq([]project.Object{product}, product.Objects("variants")) {
		if sku := item.JSON("sku"); !sku.IsNull() {
			keys.skus = append(keys.skus, sku.Text())
		}
	}
	views, err := r.storeViews()
	for _, view := range views {
		if view.Code == product.Node.Origin().Scope {
			keys.locale = orDefault(view.Locale, view.Code)
		}
	}
	return keys, err
}

// related returns the nodes that are joined to a product, in order of id unless they are sorted.
func (r *request) related(product project.Object, args relatedArgs) (project.Refs, error) {
	joins, err := r.joins(args)
	if err != nil {
		return nil, err
	}
	keys, err := r.keysOf(product)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, j := range joins {
		scope := j.locale
		if scope == "" {
			scope = nearestLocale(j.Profile, cmp.Or(localeForLanguage(j.Profile, r.context.language), keys.locale))
		}
		for _, value := range keys.values(j.to) {
			for _, id := range r.run.PeekKey("", cache.Link, j.kind+":"+j.to+":"+value) {
				if parts, _ := model.SplitID(id); parts.Source == j.Name && parts.Scope == scope {
					ids = append(ids, id)
				}
			}
		}
	}
	slices.SortFunc(ids, model.CompareIDs)
	if ids = slices.Compact(ids); args.Sort == nil || len(ids) < 2 {
		return args.of(ids)
	}
	var types []string
	for _, id := range ids {
		if parts, _ := model.SplitID(id); !slices.Contains(types, parts.Type) {
			types = append(types, parts.Type)
		}
	}
	return r.list(query.List{Filter: query.IDIn(ids), Sort: orders(args.Sort, query.ContentSortKey), Limit: args.Limit, Offset: args.Offset}, types...)
}

// join is one entry of a source's link setting.
type join struct {
	model.Profile
	kind, to string
	// locale is empty unless the query chose one.
	locale string
}

// joins returns the links that the arguments select.
func (r *request) joins(args relatedArgs) ([]join, error) {
	if args.Source != nil {
		if _, err := r.sources(args.Source); err != nil {
			return nil, err
		}
	}
	var joins []join
	var linking []model.Profile
	for _, profile := range r.profiles {
		graphType := pushedNodeType
		if profile.Type == config.TypeContentful {
			graphType = model.ContentfulEntry
		}
		for _, kind := range slices.Sorted(maps.Keys(profile.Links)) {
			wanted := orDefault(args.Type, kind)
			if wanted != kind && wanted != graphType || orDefault(args.Source, profile.Name) != profile.Name {
				continue
			}
			if !profile.Ready {
				return nil, notReady(profile)
			}
			joins, linking = append(joins, join{Profile: profile, kind: kind, to: profile.Links[kind].To}), append(linking, profile)
		}
	}
	if name := orDefault(args.Type, pushedNodeType); len(joins) == 0 && name != pushedNodeType && name != model.ContentfulEntry {
		return nil, r.unlinked(name)
	}
	if args.Locale == nil {
		return joins, nil
	}
	locales, err := r.localesOf(linking, args.Locale)
	for i := range joins {
		joins[i].locale = locales[joins[i].Name]
	}
	return joins, err
}

// unlinked refuses a type that no link names, which would look like a product without content.
func (r *request) unlinked(name string) error {
	var linked []string
	for _, profile := range r.profiles {
		for _, kind := range slices.Sorted(maps.Keys(profile.Links)) {
			linked = append(linked, kind+" in "+profile.Name)
		}
	}
	return refusal.New(refusal.BadInput, "no link names the type %.80q; the links are: %s", name, cmp.Or(strings.Join(linked, ", "), "none"))
}
