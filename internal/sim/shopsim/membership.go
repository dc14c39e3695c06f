package shopsim

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

// membership is a collection's products, hidden ones included. Each part is
// worked out when it is first needed.
type membership struct {
	ordered []*Product
	manual  map[ID]bool
}

func (c *catalog) membership(collection *Collection) *membership {
	if c.memberships == nil {
		c.memberships = map[ID]*membership{}
	}
	if c.memberships[collection.ID] == nil {
		c.memberships[collection.ID] = &membership{}
	}
	return c.memberships[collection.ID]
}

// members returns a collection's products in its own order.
func (c *catalog) members(collection *Collection) []*Product {
	cached := c.membership(collection)
	if cached.ordered != nil {
		return cached.ordered
	}
	if collection.Rule == (Rule{}) {
		listed := mapped(collection.Products, c.products.get)
		cached.ordered = filter(listed, func(p *Product) bool { return p != nil })
	} else {
		cached.ordered = filter(c.products, collection.Rule.matches)
	}
	sortProducts(cached.ordered, collection.SortOrder)
	return cached.ordered
}

func (c *catalog) contains(collection *Collection, product *Product) bool {
	if collection.Rule != (Rule{}) {
		return collection.Rule.matches(product)
	}
	cached := c.membership(collection)
	if cached.manual == nil {
		cached.manual = make(map[ID]bool, len(collection.Products))
		for _, id := range collection.Products {
			cached.manual[id] = true
		}
	}
	return cached.manual[product.ID]
}

func (c *catalog) collectionsOf(product *Product) []*Collection {
	return filter(c.collections, func(collection *Collection) bool { return c.contains(collection, product) })
}

func (r Rule) matches(product *Product) bool {
	hasTag := func(tag string) bool { return strings.EqualFold(tag, r.Tag) }
	return (r.Tag == "" || slices.ContainsFunc(product.Tags, hasTag)) &&
		(r.ProductType == "" || strings.EqualFold(r.ProductType, product.ProductType)) &&
		(r.Vendor == "" || strings.EqualFold(r.Vendor, product.Vendor))
}

// sortProducts takes a collection's sort order or a connection's sort key.
func sortProducts(products []*Product, order string) {
	switch order {
	case "ALPHA_ASC", "ALPHA_DESC", "TITLE":
		slices.SortStableFunc(products, func(a, b *Product) int { return cmp.Compare(a.Title, b.Title) })
	case "CREATED", "CREATED_DESC", "ID":
		slices.SortFunc(products, func(a, b *Product) int { return cmp.Compare(a.ID, b.ID) })
	case "PRICE_ASC", "PRICE_DESC", "PRICE":
		lowest := make(map[ID]decimal.Decimal, len(products))
		for _, product := range products {
			lowest[product.ID], _ = priceRange(product.Variants)
		}
		slices.SortStableFunc(products, func(a, b *Product) int { return lowest[a.ID].Cmp(lowest[b.ID]) })
	}
	if strings.HasSuffix(order, "_DESC") {
		slices.Reverse(products)
	}
}

func priceRange(variants []*Variant) (lowest, highest decimal.Decimal) {
	if len(variants) == 0 {
		return decimal.Zero, decimal.Zero
	}
	prices := mapped(variants, func(v *Variant) decimal.Decimal { return amount(v.Price) })
	return decimal.Min(prices[0], prices...), decimal.Max(prices[0], prices...)
}

// amount counts text that is no number as zero, so a test can store an odd price.
func amount(text string) decimal.Decimal {
	value, err := decimal.NewFromString(text)
	if err != nil {
		return decimal.Zero
	}
	return value
}
