package magento

import (
	"context"
	"math/rand/v2"
	"slices"
)

const pageFragments = `
fragment Page on ProductInterface {
  name url_key ...Price
  price_range { maximum_price { final_price { value } } }
  related_products { sku } upsell_products { sku } crosssell_products { sku }
  ... on ConfigurableProduct { variants { product { ...Price } } }
}` + priceFragment

// storefrontPage is what GraphQL gives a shopper of a product.
type storefrontPage struct {
	quote
	Name      string  `json:"name"`
	URLKey    string  `json:"url_key"`
	Related   []quote `json:"related_products"`
	Upsell    []quote `json:"upsell_products"`
	Crosssell []quote `json:"crosssell_products"`
}

func (p *storefrontPage) links() map[string][]string {
	links := map[string][]string{}
	for kind, targets := range map[string][]quote{"related": p.Related, "upsell": p.Upsell, "crosssell": p.Crosssell} {
		for _, target := range targets {
			links[kind] = append(links[kind], string(target.SKU))
		}
	}
	return links
}

// readPages asks by address first, so that it checks the prices that a sync took from lists.
func (c *client) readPages(ctx context.Context, v view, skus []string, ids map[string]int) (map[string]*storefrontPage, error) {
	pages := map[string]*storefrontPage{}
	read := func(found []*storefrontPage, err error) error {
		for _, p := range found {
			if p != nil {
				pages[string(p.SKU)] = p
			}
		}
		return err
	}
	for batch := range slices.Chunk(skus, pagesPerQuery) {
		batchIDs := make([]int, len(batch))
		for i, sku := range batch {
			batchIDs[i] = ids[sku]
		}
		if err := read(byAddress[storefrontPage](ctx, c, v, batchIDs, "Page", pageFragments)); err != nil {
			return nil, err
		}
	}
	rest := slices.DeleteFunc(slices.Clone(skus), func(sku string) bool { return pages[sku] != nil })
	for batch := range slices.Chunk(rest, min(skusPerQuery, c.pageCap())) {
		if err := read(bySKU[storefrontPage](ctx, c, v, batch, "Page", pageFragments)); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// someListed returns the SKUs on a random page of the storefront's list of all products.
func (c *client) someListed(ctx context.Context, v view, size int) ([]string, error) {
	const query = `query Some($size: Int, $page: Int) { products(filter: {}, pageSize: $size, currentPage: $page) { items { sku } } }`
	// The search engine pages through no more than this.
	const deepest = 10_000
	total, err := c.countListed(ctx, v)
	if err != nil || total == 0 {
		return nil, err
	}
	size = min(size, c.pageCap())
	var data struct {
		Products struct {
			Items []quote `json:"items"`
		} `json:"products"`
	}
	number := 1 + rand.IntN((min(total, deepest-size)+size-1)/size)
	err = c.GraphQL(ctx, v.Code, query, map[string]any{"size": size, "page": number}, &data)
	skus := make([]string, len(data.Products.Items))
	for i, item := range data.Products.Items {
		skus[i] = string(item.SKU)
	}
	return skus, priceError(v, err)
}
