package graph

import (
	"fmt"
	"maps"
	"slices"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
)

type relatedArgs struct {
	Type, Locale, Source *string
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

func (p *shopifyProduct) Related(args relatedArgs) ([]*anyNode, error) {
	return related(p, args, func(products []*shopifyProduct) ([]productKeys, error) {
		keys := make([]productKeys, len(products))
		for i, product := range products {
			keys[i] = productKeys{handle: product.Handle, skus: product.SKUs}
		}
		return keys, nil
	})
}

func (p *catalogProduct) Related(args relatedArgs) ([]*anyNode, error) {
	return related(p, args, func(products []*catalogProduct) ([]productKeys, error) {
		views, err := p.request().storeViews()
		if err != nil {
			return nil, err
		}
		locales := make(map[string]string, len(views))
		for _, view := range views {
			locales[view.Code] = orDefault(view.Locale, view.Code)
		}
		keys := make([]productKeys, len(products))
		for i, product := range products {
			skus := optional(product.SKU)
			for _, variant := range product.Product.Variants {
				skus = append(skus, optional(variant.SKU)...)
			}
			keys[i] = productKeys{handle: orDefault(product.URLKey, ""), skus: skus, locale: locales[product.Internal.scope]}
		}
		return keys, nil
	})
}

func related[P member](product P, args relatedArgs, keysOf func([]P) ([]productKeys, error)) ([]*anyNode, error) {
	r := product.base().request()
	joins, err := r.joins(args)
	if err != nil || len(joins) == 0 {
		return nil, err
	}
	edge := fmt.Sprintf("related %q %q %q", optional(args.Type), optional(args.Locale), optional(args.Source))
	return asNodes(followAll[member](product, args.name(edge), func(products []P) ([][]string, error) {
		keys, err := keysOf(products)
		if err != nil {
			return nil, err
		}
		return r.linkedIDs(joins, keys, args.window)
	})), nil
}

// optional returns a list of none or one, which tells an absent text from an empty one.
func optional(text *string) []string {
	if text == nil {
		return nil
	}
	return []string{*text}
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
	if err := args.check(); err != nil {
		return nil, err
	}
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
	if args.Locale == nil {
		return joins, nil
	}
	locales, err := localesOf(linking, args.Locale)
	for i := range joins {
		joins[i].locale = locales[joins[i].Name]
	}
	return joins, err
}

// linkedIDs returns the ids that are joined to each product, with one read for all.
func (r *request) linkedIDs(joins []join, products []productKeys, page window) ([][]string, error) {
	type asker struct {
		product       int
		source, scope string
	}
	var keys []string
	var askers []asker
	for _, j := range joins {
		for i, product := range products {
			scope := j.locale
			if scope == "" {
				scope = nearestLocale(j.Profile, product.locale)
			}
			for _, value := range product.values(j.to) {
				keys, askers = append(keys, j.kind+":"+j.to+":"+value), append(askers, asker{i, j.Name, scope})
			}
		}
	}
	found, err := r.view.Find(r.ctx, "", cache.Link, keys)
	if err != nil {
		return nil, err
	}
	lists := make([][]string, len(products))
	for i, ask := range askers {
		for _, id := range found[i] {
			if parts, _ := model.SplitID(id); parts.Source == ask.source && parts.Scope == ask.scope {
				lists[ask.product] = append(lists[ask.product], id)
			}
		}
	}
	for i, ids := range lists {
		slices.SortFunc(ids, model.CompareIDs)
		lists[i] = page.of(slices.Compact(ids))
	}
	return lists, nil
}
