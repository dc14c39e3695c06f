package magento

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// record is what we remember of an imported product: enough to notice that it
// changed or went, and to find the products that depend on it.
type record struct {
	SKU       string `json:"sku"`
	UpdatedAt string `json:"at"`
	// Views holds the store views that show the product, by Magento's code.
	Views map[string]sighting `json:"views,omitempty"`
	// Categories maps a category's id to the product's position.
	Categories map[int]int `json:"categories,omitempty"`
	Children   []int       `json:"children,omitempty"`
	// Parts are the SKUs in a bundle or group, and Links those it recommends.
	Parts []string `json:"parts,omitempty"`
	Links []string `json:"links,omitempty"`
	// SpecialDays are the days on which a special price starts or ends, in any view.
	SpecialDays []string `json:"specialDays,omitempty"`
	Composite   bool     `json:"composite,omitempty"`
}

// sighting holds the fingerprints that sweeps compare.
type sighting struct {
	Visibility integer `json:"visibility"`
	Stock      string  `json:"stock"`
	pricing
}

func (r record) placing(id int, v view) placing {
	seen := r.Views[v.Code]
	inStock := strings.HasPrefix(seen.Stock, level{inStock: true}.fingerprint())
	return placing{id: id, visibility: seen.Visibility, inStock: inStock, hasVariants: len(r.Children) > 0}
}

// loadHolders returns, for each of the products, the configurables, bundles and groups that contain it.
func loadHolders(ctx context.Context, state *ledger, products map[int]record) (map[int]map[int]record, error) {
	listsOf := func(id int) []string {
		return []string{prefixParents + strconv.Itoa(id), prefixBundles + foldSKU(products[id].SKU)}
	}
	var names []string
	for id := range products {
		names = append(names, listsOf(id)...)
	}
	lists, err := loadNamed[[]int](ctx, state, "", names)
	if err != nil {
		return nil, err
	}
	records, err := loadByID[record](ctx, state, prefixProduct, distinct(slices.Concat(slices.Collect(maps.Values(lists))...)))
	holders := make(map[int]map[int]record, len(products))
	for id := range products {
		holders[id] = map[int]record{}
		for _, name := range listsOf(id) {
			for _, holder := range lists[name] {
				if r, known := records[holder]; known {
					holders[id][holder] = r
				}
			}
		}
	}
	return holders, err
}

func allRecords(ctx context.Context, state *ledger) (map[int]record, error) {
	return byID(loadAll[record](ctx, state, prefixProduct))
}

func newRecord(p *product) record {
	r := record{
		SKU: string(p.SKU), UpdatedAt: p.UpdatedAt, Composite: p.isComposite(), Children: p.children(),
		Views: map[string]sighting{}, Categories: map[int]int{},
	}
	for _, link := range p.extension().Categories {
		r.Categories[int(link.ID)] = int(link.Position)
	}
	for _, option := range p.extension().BundleOptions {
		for _, part := range option.Selections {
			r.Parts = append(r.Parts, foldSKU(part.SKU))
		}
	}
	for _, link := range p.Links {
		if link.Type == linkGrouped {
			r.Parts = append(r.Parts, foldSKU(link.SKU))
		} else {
			r.Links = append(r.Links, foldSKU(link.SKU))
		}
	}
	r.Parts, r.Links = distinct(r.Parts), distinct(r.Links)
	return r
}

func (p *product) children() []int {
	if p.Type != typeConfigurable {
		return nil
	}
	var ids []int
	for _, id := range p.extension().Children {
		if id > 0 && id != p.ID {
			ids = append(ids, int(id))
		}
	}
	return distinct(ids)
}

// foldSKU gives the form in which SKUs are compared, since MySQL ignores their case.
func foldSKU[T ~string](sku T) string { return strings.ToLower(string(sku)) }

// reverseIndex gathers edits to the lists by which products are found without loading them all.
type reverseIndex struct {
	// edits says, by a list's name and then by product, whether it belongs there.
	edits map[string]map[int]bool
}

func (x *reverseIndex) move(id int, before, after record) {
	was, is := before.indexNames(id), after.indexNames(id)
	for i, name := range slices.Concat(was, is) {
		if x.edits[name] == nil {
			x.edits[name] = map[int]bool{}
		}
		x.edits[name][id] = i >= len(was)
	}
}

func (r record) indexNames(id int) []string {
	if r.SKU == "" {
		return nil
	}
	names := []string{prefixSKU + foldSKU(r.SKU), prefixTurns + slotName(id)}
	for _, day := range r.SpecialDays {
		names = append(names, prefixSpecials+day)
	}
	for _, child := range r.Children {
		names = append(names, prefixParents+strconv.Itoa(child))
	}
	for _, sku := range r.Parts {
		names = append(names, prefixBundles+sku)
	}
	return names
}

func (x *reverseIndex) save(ctx context.Context, state *ledger) error {
	names := make([]string, 0, len(x.edits))
	for name := range x.edits {
		names = append(names, name)
	}
	lists, err := loadNamed[[]int](ctx, state, "", names)
	if err != nil {
		return err
	}
	for name, edits := range x.edits {
		list := slices.DeleteFunc(append(lists[name], sortedIDs(edits)...), func(id int) bool {
			belongs, edited := edits[id]
			return edited && !belongs
		})
		if len(list) == 0 {
			state.remove(name)
		} else {
			state.save(name, distinct(list))
		}
	}
	return nil
}
