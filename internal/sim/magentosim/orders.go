package magentosim

import (
	"strconv"
	"time"
)

type order struct {
	id, product int
	placedAt    time.Time
}

// Order reserves some of a product, which leaves the product and the stock index alone.
func (s *Shop) Order(id int, quantity float64) {
	s.Tweak(id, func(p *Product) {
		p.Stock.Reserved += quantity
		s.orders = append(s.orders, order{id: len(s.orders) + 1, product: id, placedAt: s.now()})
	})
}

func (s *Shop) listOrders(c call) (any, *refusal) {
	page, total, refused := search(s, c, s.orders, columns[order]{
		"entity_id":  func(o order) string { return strconv.Itoa(o.id) },
		"updated_at": func(o order) string { return o.placedAt.Format(sqlTime) },
	})
	return searchResult(each(page, func(_ int, o order) object {
		return object{"entity_id": o.id, "customer_email": "shopper@example.com", "items": []object{{"product_id": o.product}}}
	}), total), refused
}
