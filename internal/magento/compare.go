package magento

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/source"
)

// comparison is what both the storefront and the catalogue say of a product.
type comparison struct {
	Name   string `json:"name"`
	URLKey string `json:"urlKey"`
	// A product that is made of others has a price to compare only while it can be bought.
	Price    map[string]string `json:"price"`
	InStock  bool              `json:"inStock"`
	Quantity *float64          `json:"quantity"`
	// Variants holds each final price by SKU, and Links each type of link's SKUs.
	Variants map[string]string   `json:"variants"`
	Links    map[string][]string `json:"links"`
}

// Compare pairs what the catalogue serves with what the storefront's GraphQL and the stock API say.
func (s *Source) Compare(ctx context.Context, served source.Served, sample int) ([]source.Pair, error) {
	state := newLedger(served)
	shop, err := load[layout](ctx, state, stateLayout)
	if err != nil {
		return nil, err
	}
	records, err := allRecords(ctx, state)
	if err != nil {
		return nil, err
	}
	var pairs []source.Pair
	for _, v := range shop.Views {
		c := viewComparison{Source: s.through(shop), served: served, shop: shop, view: v, ids: map[string]int{}}
		var listed []string
		for id, r := range records {
			if c.ids[r.SKU] = id; r.Views[v.Code].Visibility > invisible {
				listed = append(listed, r.SKU)
			}
		}
		rand.Shuffle(len(listed), func(i, j int) { listed[i], listed[j] = listed[j], listed[i] })
		more, err := c.pairs(ctx, listed[:min(sample, len(listed))], sample)
		if err != nil {
			return nil, fmt.Errorf("compare the store view %q: %w", v.Code, err)
		}
		pairs = append(pairs, more...)
	}
	return pairs, nil
}

type viewComparison struct {
	*Source
	served source.Served
	shop   layout
	view   view
	ids    map[string]int
	// docs holds the sampled products and those that they name, by node id.
	docs  map[string]catalogdoc.Product
	bySKU map[string]catalogdoc.Product
}

// pairs also takes some products from the shop's own list, which finds those that the mirror lacks.
func (c *viewComparison) pairs(ctx context.Context, skus []string, sample int) ([]source.Pair, error) {
	theirs, err := c.client.someListed(ctx, c.view, max(sample/5, 1))
	if err != nil {
		return nil, err
	}
	skus = distinct(append(skus, theirs...))
	pages, err := c.client.readPages(ctx, c.view, skus, c.ids)
	if err != nil {
		return nil, err
	}
	if err := c.loadDocuments(ctx, skus, pages); err != nil {
		return nil, err
	}
	known := map[int]string{}
	for _, sku := range skus {
		known[c.ids[sku]] = sku
	}
	delete(known, 0)
	var stock stockSet
	if c.shop.Export {
		_, stock, err = c.client.readOffers(ctx, c.view, known)
	} else {
		stock, err = c.client.readStock(ctx, c.shop, c.view.WebsiteCode, known)
	}
	if err != nil {
		return nil, err
	}

	pairs := make([]source.Pair, len(skus))
	for i, sku := range skus {
		pairs[i].Subject = fmt.Sprintf("%s, %q", c.view.Name, sku)
		doc, stored := c.bySKU[sku]
		if stored {
			pairs[i].Mirror = c.ofDocument(doc)
		}
		if page := pages[sku]; page != nil {
			pairs[i].Upstream = c.ofPage(page, doc, stock.levels[c.ids[sku]])
		}
	}
	return pairs, nil
}

func (c *viewComparison) loadDocuments(ctx context.Context, skus []string, pages map[string]*storefrontPage) error {
	c.docs, c.bySKU = map[string]catalogdoc.Product{}, map[string]catalogdoc.Product{}
	load := func(skus, ids []string) error {
		found, err := c.served.CatalogProducts(ctx, c.view.Name, skus, ids)
		for id, data := range found {
			var doc catalogdoc.Product
			if err := json.Unmarshal(data, &doc); err != nil {
				return fmt.Errorf("decode %s: %w", id, err)
			}
			c.docs[id], c.bySKU[*doc.SKU] = doc, doc
		}
		return err
	}
	if err := load(skus, nil); err != nil {
		return err
	}
	var namedSKUs, namedIDs []string
	for _, doc := range c.docs {
		for _, variant := range doc.Variants {
			namedIDs = append(namedIDs, variant.Product.ID)
		}
		for _, link := range doc.Links {
			namedIDs = append(namedIDs, link.Product.ID)
		}
	}
	for _, p := range pages {
		namedSKUs = append(namedSKUs, slices.Concat(slices.Collect(maps.Values(p.links()))...)...)
	}
	return load(namedSKUs, namedIDs)
}

// ofDocument leaves out sold-out variants and links, as the storefront may.
func (c *viewComparison) ofDocument(doc catalogdoc.Product) comparison {
	ours := comparison{Name: orZero(doc.Name), URLKey: orZero(doc.URLKey), Variants: map[string]string{}, Links: map[string][]string{}}
	if doc.Stock != nil {
		ours.InStock, ours.Quantity = doc.Stock.InStock, doc.Stock.Quantity
	}
	if span := doc.PriceRange; span != nil {
		ours.Price = comparedPrice(doc, span.Min.CurrencyCode, span.RegularMin.Amount, span.Min.Amount, span.Max.Amount)
	}
	for _, variant := range doc.Variants {
		if child := c.docs[variant.Product.ID]; child.Stock != nil && child.Stock.InStock {
			ours.Variants[*child.SKU] = canonical(orZero(child.Price).Final.Amount)
		}
	}
	for _, link := range doc.Links {
		if target := c.docs[link.Product.ID]; target.Stock != nil && !c.soldOut(*target.SKU) {
			ours.Links[link.Type] = distinct(append(ours.Links[link.Type], *target.SKU))
		}
	}
	return ours
}

// ofPage takes the stock from REST, since with MSI GraphQL lags orders and calls bundles sold out.
func (c *viewComparison) ofPage(p *storefrontPage, doc catalogdoc.Product, stock level) comparison {
	theirs := comparison{Name: p.Name, URLKey: p.URLKey, InStock: stock.inStock, Variants: map[string]string{}, Links: map[string][]string{}}
	if stock.quantity.Valid && c.config.StockQuantities && !isComposite(doc.Type) {
		theirs.Quantity = new(stock.quantity.Decimal.InexactFloat64())
	}
	low, high := p.Range.Min, p.Range.Max
	theirs.Price = comparedPrice(doc, low.Regular.Currency, low.Regular.amount().String(), low.Final.amount().String(), high.Final.amount().String())
	for _, variant := range p.Variants {
		if child := variant.Product; child != nil && !c.soldOut(string(child.SKU)) {
			theirs.Variants[string(child.SKU)] = canonical(child.Range.Min.Final.amount().String())
		}
	}
	for kind, skus := range p.links() {
		if skus = slices.DeleteFunc(skus, c.soldOut); len(skus) > 0 {
			theirs.Links[kind] = distinct(skus)
		}
	}
	return theirs
}

func (c *viewComparison) soldOut(sku string) bool {
	stock := c.bySKU[sku].Stock
	return stock != nil && !stock.InStock
}

// comparedPrice has the top of the range only where Magento means the same by it.
func comparedPrice(doc catalogdoc.Product, currency, regular, final, highest string) map[string]string {
	if isComposite(doc.Type) && !orZero(doc.Stock).InStock {
		return nil
	}
	price := map[string]string{"currency": currency, "regular": canonical(regular), "final": canonical(final)}
	if doc.Type == typeConfigurable || doc.Type == typeBundle {
		price["highest"] = canonical(highest)
	}
	return price
}

func canonical(amount string) string {
	if value, err := decimal.NewFromString(amount); err == nil {
		return value.StringFixed(2)
	}
	return amount
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
