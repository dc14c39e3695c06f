package magento

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
)

// families is what the shop says about some products and the configurables and
// children that they are tied to. These are read together, since a child's
// price comes through its parent and a parent's variants from its children.
type families struct {
	shop layout
	ids  []int
	// sets, quotes and stock run parallel to the layout's views.
	sets   []productSet
	quotes []*quotes
	stock  []stockSet
	// parents holds the SKUs of the products through which each may be quoted.
	parents map[int][]string
}

func (l *lookup) readFamilies(ctx context.Context, ids []int) (*families, error) {
	f := &families{shop: l.shop, parents: map[int][]string{}}
	for range l.shop.Views {
		f.sets = append(f.sets, newProductSet())
	}
	f.quotes, f.stock = make([]*quotes, len(f.sets)), make([]stockSet, len(f.sets))
	for len(ids) > 0 {
		err := f.eachView(ctx, func(ctx context.Context, i int, v view) error {
			return l.client.readProducts(ctx, v.Code, ids, f.sets[i])
		})
		if err != nil {
			return nil, err
		}
		f.ids = distinct(append(f.ids, ids...))
		parents, err := loadByID[[]int](ctx, l.state, prefixParents, ids)
		if err != nil {
			return nil, err
		}
		ids = f.unreadRelatives(ids, parents)
	}
	if l.shop.Export {
		return f, l.readOffers(ctx, f)
	}
	if err := l.readStock(ctx, f); err != nil {
		return nil, err
	}
	return f, l.readPrices(ctx, f)
}

func (f *families) eachView(ctx context.Context, read func(context.Context, int, view) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for i, v := range f.shop.Views {
		group.Go(func() error { return read(ctx, i, v) })
	}
	return group.Wait()
}

func (f *families) unreadRelatives(ids []int, parents map[int][]int) []int {
	var relatives []int
	for _, id := range ids {
		relatives = append(relatives, parents[id]...)
		if p := f.product(id); p != nil {
			for _, child := range p.children() {
				relatives = append(relatives, child)
				f.parents[child] = append(f.parents[child], string(p.SKU))
			}
		}
	}
	return slices.DeleteFunc(distinct(relatives), func(id int) bool {
		_, read := slices.BinarySearch(f.ids, id)
		return read
	})
}

// product returns the document of the first view that has one, for the values that all share.
func (f *families) product(id int) *product {
	for _, set := range f.sets {
		if p := set.found[id]; p != nil {
			return p
		}
	}
	return nil
}

// shown returns the products that are enabled in a view and on its website.
// The store code in a URL picks translations and filters nothing.
func (f *families) shown(i int) map[int]*product {
	shown := maps.Clone(f.sets[i].found)
	maps.DeleteFunc(shown, func(_ int, p *product) bool { return !p.shownIn(f.shop.Views[i]) })
	return shown
}

func (f *families) shownSKUs(i int) map[int]string {
	skus := map[int]string{}
	for id, p := range f.shown(i) {
		skus[id] = string(p.SKU)
	}
	return skus
}

func (p *product) shownIn(v view) bool { return p.Status == statusEnabled && p.onWebsite(v.WebsiteID) }

func (l *lookup) readStock(ctx context.Context, f *families) error {
	wanted := map[string]map[int]string{}
	for i, v := range f.shop.Views {
		if wanted[v.WebsiteCode] == nil {
			wanted[v.WebsiteCode] = map[int]string{}
		}
		maps.Copy(wanted[v.WebsiteCode], f.shownSKUs(i))
	}
	for website, skus := range wanted {
		stock, err := l.client.readStock(ctx, f.shop, website, skus)
		if err != nil {
			return err
		}
		for i, v := range f.shop.Views {
			if v.WebsiteCode == website {
				f.stock[i] = stock
			}
		}
	}
	return nil
}

func (l *lookup) readPrices(ctx context.Context, f *families) error {
	containers, err := l.findContainers(ctx, f)
	if err != nil {
		return err
	}
	err = f.eachView(ctx, func(ctx context.Context, i int, v view) error {
		asked := map[string]placing{}
		for id, r := range containers {
			asked[r.SKU] = r.placing(id, v)
		}
		for id, p := range f.shown(i) {
			asked[string(p.SKU)] = placing{id: id, visibility: p.Visibility, inStock: f.stock[i].levels[id].inStock, hasVariants: len(p.children()) > 0}
		}
		f.quotes[i] = l.client.readQuotes(ctx, v, asked)
		if trouble := f.quotes[i].trouble; trouble == nil || isDetour(trouble) {
			f.quotes[i].taxes = l.client.readTaxes(ctx, v, f.shown(i))
		} else {
			f.quotes[i].taxes.failure = trouble
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}

	var trouble error
	for _, q := range f.quotes {
		trouble = cmp.Or(trouble, q.trouble)
	}
	if trouble != nil || slices.ContainsFunc(f.quotes, func(q *quotes) bool { return q.listed }) {
		l.state.reportPrices(trouble)
	}
	if trouble == nil || isDetour(trouble) || isNoGraphQL(trouble) {
		return nil
	}
	// A first sync must not end as an empty shop that is ready.
	if count, err := load[int](ctx, l.state, stateCount); err != nil || count == 0 {
		return cmp.Or(err, trouble)
	}
	return nil
}

// findContainers returns the known bundles and groups that hold an invisible product of the families.
func (l *lookup) findContainers(ctx context.Context, f *families) (map[int]record, error) {
	parts := map[int]record{}
	for i := range f.sets {
		for id, p := range f.shown(i) {
			if p.Visibility == invisible {
				parts[id] = record{SKU: string(p.SKU)}
			}
		}
	}
	holders, err := loadHolders(ctx, l.state, parts)
	containers := map[int]record{}
	for part := range holders {
		for id, holder := range holders[part] {
			if len(holder.Parts) > 0 {
				containers[id] = holder
				f.parents[part] = append(f.parents[part], holder.SKU)
			}
		}
	}
	return containers, err
}

// doubt returns the reason why a product must be left as it is, if there is one.
func (f *families) doubt(id int) error {
	for i, set := range f.sets {
		if err := cmp.Or(set.unreadable[id], f.stock[i].unreadable[id]); err != nil {
			return err
		}
	}
	return nil
}

// absent reports whether every view gave a sound answer without the product.
func (f *families) absent(id int) bool { return f.product(id) == nil && f.doubt(id) == nil }
