package magentosim

import (
	"net/http"
	"slices"
	"strings"
)

func (p *Product) isComposite() bool {
	return p.Type == "configurable" || p.Type == "bundle" || p.Type == "grouped"
}

// find returns those of the products that exist.
func (d priceData) find(ids []int) []*Product {
	var found []*Product
	for _, id := range ids {
		if product := d.products[id]; product != nil {
			found = append(found, product)
		}
	}
	return found
}

// parts returns the children of a composite product.
func (d priceData) parts(p *Product) []*Product {
	ids := slices.Clone(p.Children)
	for _, link := range p.Links {
		if link.Type == "associated" {
			ids = append(ids, link.Product)
		}
	}
	for _, option := range p.BundleOptions {
		for _, selection := range option.Selections {
			ids = append(ids, selection.Product)
		}
	}
	return d.find(ids)
}

func (p *Product) quantity(lessReserved bool) float64 {
	if lessReserved {
		return p.Stock.Quantity - p.Stock.Reserved
	}
	return p.Stock.Quantity
}

func (d priceData) salable(p *Product, lessReserved bool) bool {
	switch {
	case p.Disabled || p.Stock.OutOfStock:
		return false
	case p.isComposite():
		return slices.ContainsFunc(d.parts(p), func(part *Product) bool { return d.salable(part, lessReserved) })
	default:
		return p.Stock.Unmanaged || p.quantity(lessReserved) > 0
	}
}

func (s *Shop) stockWebsite(c call) (int, *refusal) {
	at := slices.IndexFunc(s.websites, func(w Website) bool { return w.Code == c.PathValue("website") })
	if s.settings.NoMSI || at < 0 {
		return 0, noRoute()
	}
	return s.websites[at].ID, nil
}

// exportSalable gives the length of the page as its total_count.
func (s *Shop) exportSalable(c call) (any, *refusal) {
	website, refused := s.stockWebsite(c)
	if refused != nil {
		return nil, refused
	}
	page, _, refused := s.searchProducts(c)
	items := []object{}
	for _, p := range page {
		if !slices.Contains(p.Websites, website) {
			continue
		}
		item := object{"sku": p.SKU, "qty": p.quantity(true), "is_salable": s.live.salable(p, true)}
		if p.isComposite() || p.Stock.Unmanaged {
			item["qty"] = 0
		}
		s.requests["salable quantity"]++
		items = append(items, item)
	}
	return searchResult(items, len(items)), refused
}

// dumpStockIndex knows nothing of reservations.
func (s *Shop) dumpStockIndex(c call) (any, *refusal) {
	website, refused := s.stockWebsite(c)
	items := []object{}
	for _, p := range inOrder(s.live.products) {
		if !slices.Contains(p.Websites, website) {
			continue
		}
		item := object{"sku": p.SKU, "qty": p.Stock.Quantity, "is_salable": s.live.salable(p, false)}
		if p.isComposite() || p.Stock.Unmanaged {
			item["qty"] = nil
		}
		items = append(items, item)
	}
	return items, refused
}

func (s *Shop) stockItem(p *Product) object {
	return object{
		"item_id": p.ID, "product_id": p.ID, "stock_id": 1, "qty": p.Stock.Quantity,
		"is_in_stock":  s.live.salable(p, false) && !p.Stock.Unmanaged,
		"manage_stock": !p.Stock.Unmanaged, "use_config_manage_stock": !p.Stock.Unmanaged,
	}
}

func (s *Shop) stockStatus(c call) (any, *refusal) {
	for _, p := range s.live.products {
		if strings.EqualFold(p.SKU, c.PathValue("sku")) {
			return object{
				"product_id": p.ID, "stock_id": 1, "qty": int(p.Stock.Quantity),
				"stock_status": bit(s.live.salable(p, false)), "stock_item": s.stockItem(p),
			}, nil
		}
	}
	return nil, &refusal{status: http.StatusNotFound, message: "The product with that SKU doesn't exist."}
}

func (s *Shop) lowStock(c call) (any, *refusal) {
	query := c.URL.Query()
	low := slices.DeleteFunc(inOrder(s.live.products), func(p *Product) bool {
		return p.Stock.Quantity > float64(number(query.Get("qty")))
	})
	// The input limits cover searchCriteria alone.
	paging := Settings{RepeatLastPage: s.settings.RepeatLastPage}
	page, refused := paginate(paging, low, number(query.Get("pageSize")), number(query.Get("currentPage")))
	return searchResult(each(page, func(_ int, p *Product) object { return s.stockItem(p) }), len(low)), refused
}
