package magentosim

import (
	"html"
	"slices"
	"strings"
)

// search without a text finds only what a category page could show.
func (f storefront) search(asked arguments) []*Product {
	place := InCatalog
	if asked.Search != "" {
		place = InSearch
	}
	wanted := map[string]bool{}
	if asked.Filter.SKU != nil {
		for _, sku := range asked.Filter.SKU.In {
			wanted[strings.ToLower(sku)] = true
		}
	}
	return slices.DeleteFunc(inOrder(f.products), func(p *Product) bool {
		matches := (p.Visibility == place || p.Visibility == Everywhere) && strings.Contains(p.SKU, asked.Search)
		return f.settings.SearchDown || asked.Filter.SKU != nil && !wanted[strings.ToLower(p.SKU)] || !matches || !f.offers(p)
	})
}

// page finds a product by its address, whatever its stock and the search engine say.
func (f storefront) page(address string) *Product {
	p := f.products[number(strings.TrimPrefix(address, "catalog/product/view/id/"))]
	if p == nil || p.NoRewrite || p.Visibility == NotVisible || p.disabledIn(f.view) || !slices.Contains(p.Websites, f.view.Website) {
		return nil
	}
	return p
}

// render adds tax to the prices, but not to those of tiers.
func (f storefront) render(p *Product) object {
	f.work["price"]++
	if p.Type == "configurable" {
		f.ruleDay = f.variantDay
	}
	from, to := f.priceAt(cheapest, p), f.priceAt(dearest, p)
	tiers := slices.DeleteFunc(f.guestTiers(p), func(t Tier) bool { return t.unitPrice(p) >= from.final })
	rendered := object{
		"__typename": "SimpleProduct", "sku": p.SKU, "stock_status": "OUT_OF_STOCK",
		"name": html.UnescapeString(p.Name.in(f.view.Code)), "url_key": p.Attributes["url_key"].in(f.view.Code),
		"price_range": object{
			"minimum_price": object{"regular_price": f.taxed(p, from.regular), "final_price": f.taxed(p, from.final)},
			"maximum_price": object{"regular_price": f.taxed(p, to.regular), "final_price": f.taxed(p, to.final)},
		},
		"price": f.unrounded(p),
		"price_tiers": each(tiers, func(_ int, t Tier) object {
			return object{"quantity": t.Quantity, "final_price": f.money(t.unitPrice(p))}
		}),
	}
	if f.inStock(p) {
		rendered["stock_status"] = "IN_STOCK"
	}
	for _, link := range p.Links {
		if target := f.products[link.Product]; target != nil && target.Visibility != NotVisible && f.offers(target) {
			linked, _ := rendered[link.Type+"_products"].([]object)
			rendered[link.Type+"_products"] = append(linked, object{"sku": target.SKU})
		}
	}
	children := slices.DeleteFunc(f.parts(p), func(child *Product) bool { return !f.offers(child) })
	members := each(children, func(_ int, child *Product) object { return object{"product": f.render(child)} })
	switch p.Type {
	case "configurable":
		rendered["__typename"], rendered["variants"] = "ConfigurableProduct", members
	case "grouped":
		rendered["__typename"], rendered["items"] = "GroupedProduct", members
	case "bundle":
		rendered["__typename"], rendered["items"] = "BundleProduct", []object{{"options": members}}
	}
	return rendered
}
