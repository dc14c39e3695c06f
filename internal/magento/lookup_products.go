package magento

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/udl-go/udl/internal/source"
)

// productLookup turns families into messages and brings the records up to date.
type productLookup struct {
	*lookup
	*families
	asked request
	known map[int]record
	now   time.Time

	index reverseIndex
	// grown is the change in the number of records.
	grown int
	// edited holds the products to look at again, and editedSKUs those whose bundles must follow.
	edited     []int
	editedSKUs []string
	formerSKUs []string
	// newParts holds the SKUs that joined a bundle or group, through which they may now be quoted.
	newParts []string
}

func (l *lookup) lookUpProducts(ctx context.Context, asked request) error {
	if len(asked.products) == 0 {
		return nil
	}
	f, err := l.readFamilies(ctx, sortedIDs(asked.products))
	if err != nil {
		return err
	}
	if err := l.learnAttributes(ctx, f); err != nil {
		return err
	}
	pl := &productLookup{lookup: l, families: f, asked: asked, now: l.client.ShopTime()}
	pl.index.edits = map[string]map[int]bool{}
	if pl.known, err = loadByID[record](ctx, l.state, prefixProduct, f.ids); err != nil {
		return err
	}

	var absent []int
	for _, id := range f.ids {
		l.state.resolve(productSubject(id))
		switch doubt := cmp.Or(f.doubt(id), pl.unpriced(id)); {
		case doubt != nil:
			pl.fail(id, doubt)
		case f.absent(id):
			absent = append(absent, id)
		default:
			pl.importProduct(id)
		}
	}
	if err := pl.deleteProducts(ctx, absent); err != nil {
		return err
	}
	return pl.followUp(ctx)
}

// learnAttributes reads the metadata again when a product has a new attribute or option.
func (l *lookup) learnAttributes(ctx context.Context, f *families) error {
	anyUnknown := func() (unknown bool) {
		for _, set := range f.sets {
			for _, p := range set.found {
				unknown = l.attributes.noteUnknown(p) || unknown
			}
		}
		return unknown
	}
	if !anyUnknown() {
		return nil
	}
	if err := l.refreshAttributes(ctx); err != nil {
		return err
	}
	anyUnknown()
	l.state.save(stateAttributes, l.attributes)
	return nil
}

func (pl *productLookup) fail(id int, cause error) {
	pl.state.report(productSubject(id), fmt.Sprintf("product %d is not up to date: %v", id, cause))
	for _, key := range pl.asked.products[id] {
		pl.changes.Failed[key] = cause
	}
}

// unpriced returns the reason why a product has to wait for its price. Any other
// goes on with the last one, so that a fault in pricing holds up neither its stock nor its content.
func (pl *productLookup) unpriced(id int) error {
	before, known := pl.known[id]
	for i, v := range pl.families.shop.Views {
		last := before.Views[v.Code]
		forgotten := !before.Composite && last.Price == nil && last.Quote != "" && last.Quote != quoteOwed
		if p := pl.sets[i].found[id]; p != nil && p.shownIn(v) && (!known || forgotten) {
			if _, doubt := pl.quotes[i].of(string(p.SKU), pl.parents[id]); doubt != nil && !isNoGraphQL(doubt) {
				return doubt
			}
		}
	}
	return nil
}

func (pl *productLookup) importProduct(id int) {
	name := strconv.Itoa(id)
	r := newRecord(pl.product(id))
	for i, v := range pl.families.shop.Views {
		switch p := pl.sets[i].found[id]; {
		case p == nil || !p.onWebsite(v.WebsiteID):
			pl.out.withdraw(importProducts, name, v.Name)
		case !p.shownIn(v):
			pl.out.send(importProducts, productMessage{envelope: pl.out.whole(name, v.Name), SKU: p.SKU})
		default:
			o := pl.offerIn(i, p)
			pl.out.send(importProducts, o.message(pl.out.whole(name, v.Name), pl.config.StockQuantities))
			r.Views[v.Code] = sighting{Visibility: p.Visibility, Stock: o.stock.fingerprint(), pricing: o.pricing}
			r.SpecialDays = distinct(append(r.SpecialDays, p.specialDays()...))
		}
	}
	pl.importVariants(pl.product(id), pl.known[id].Children)
	pl.remember(id, r)
}

// offerIn prices a product in the view of that index, and notes a failure that is the product's own.
func (pl *productLookup) offerIn(i int, p *product) offer {
	id, v := int(p.ID), pl.families.shop.Views[i]
	o := offer{product: p, view: v, attributes: pl.attributes, stock: pl.stock[i].levels[id].of(p.isComposite()), surcharges: pl.quotes[i].surcharges[id]}
	last := pl.known[id].Views[v.Code].pricing
	found, priceDoubt := pl.quotes[i].of(string(p.SKU), pl.parents[id])
	tax, taxDoubt := pl.quotes[i].taxes.of(p)
	if taxDoubt != nil {
		tax = last.Tax
	}
	if doubt := cmp.Or(priceDoubt, taxDoubt); doubt != nil && !errors.Is(doubt, pl.quotes[i].trouble) {
		pl.fail(id, doubt)
	}
	o.pricing = o.price(last, found, tax, priceDoubt)
	return o
}

func (pl *productLookup) remember(id int, r record) {
	before, known := pl.known[id]
	if bytes.Equal(pl.state.encode(before), pl.state.encode(r)) {
		return
	}
	pl.state.save(prefixProduct+strconv.Itoa(id), r)
	pl.index.move(id, before, r)
	for _, sku := range r.Parts {
		if !slices.Contains(before.Parts, sku) {
			pl.newParts = append(pl.newParts, sku)
		}
	}
	if !known {
		pl.grown++
	}
	if known || r.UpdatedAt > pl.now.Add(-pollOverlap).Format(sqlTime) {
		pl.edited = append(pl.edited, id)
		pl.editedSKUs = append(pl.editedSKUs, foldSKU(r.SKU))
	}
	if known && before.SKU != r.SKU {
		pl.formerSKUs = append(pl.formerSKUs, foldSKU(before.SKU))
	}
}

// followUp saves the bookkeeping and marks the products that the changes reach.
func (pl *productLookup) followUp(ctx context.Context) error {
	if err := pl.index.save(ctx, pl.state); err != nil {
		return err
	}
	if pl.grown != 0 {
		count, err := load[int](ctx, pl.state, stateCount)
		if err != nil {
			return err
		}
		pl.state.save(stateCount, count+pl.grown)
	}
	if len(pl.edited) > 0 {
		pl.state.save(prefixRecent+pl.out.stamp, recentEdit{At: pl.now, Products: pl.edited})
	}

	pl.markNewParts()
	bundles, err := loadNamed[[]int](ctx, pl.state, prefixBundles, pl.editedSKUs)
	if err != nil {
		return err
	}
	dependents, err := pl.namingFormerSKUs()
	for _, ids := range bundles {
		dependents = append(dependents, ids...)
	}
	pl.mark(slices.DeleteFunc(dependents, func(id int) bool { return slices.Contains(pl.ids, id) }))
	return err
}

// markNewParts passes over the parts that this look-up read, since they were quoted with their container.
func (pl *productLookup) markNewParts() {
	read := map[string]bool{}
	for _, id := range pl.ids {
		if p := pl.product(id); p != nil {
			read[foldSKU(p.SKU)] = true
		}
	}
	for _, sku := range distinct(pl.newParts) {
		if key, err := skuKey(sku); err == nil && !read[sku] {
			pl.changes.Marks = append(pl.changes.Marks, source.Hint{Key: key, Sweep: true})
		}
	}
}

// namingFormerSKUs finds the products whose links a new SKU has broken.
func (pl *productLookup) namingFormerSKUs() ([]int, error) {
	if len(pl.formerSKUs) == 0 {
		return nil, nil
	}
	records, err := pl.allRecords()
	isFormer := func(sku string) bool { return slices.Contains(pl.formerSKUs, sku) }
	return slices.DeleteFunc(sortedIDs(records), func(id int) bool {
		return !slices.ContainsFunc(records[id].Parts, isFormer) && !slices.ContainsFunc(records[id].Links, isFormer)
	}), err
}
