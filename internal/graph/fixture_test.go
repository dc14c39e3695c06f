package graph_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/store"
)

// shop builds the rows of one Shopify source.
type shop struct {
	name string
	rows []store.Row
}

func newShop(name string) *shop {
	return (&shop{name: name}).profile(model.Profile{Ready: true})
}

func gid(kind string, number int) string { return fmt.Sprintf("gid://shopify/%s/%d", kind, number) }

func ref(kind string, number int) shopdoc.Ref { return shopdoc.NewRef(gid(kind, number)) }

func euros(amount string) shopdoc.Money { return shopdoc.Money{Amount: amount, CurrencyCode: "EUR"} }

func (s *shop) add(id, nodeType string, document any) *shop {
	data, err := json.Marshal(document)
	if err != nil {
		panic(err)
	}
	s.rows = append(s.rows, store.Row{ID: id, Type: nodeType, Source: s.name, Data: data})
	return s
}

func (s *shop) node(shopifyID string, document any) *shop {
	nodeType, _ := model.ShopifyNode(shopifyID)
	return s.add(model.ShopifyNodeID(s.name, shopifyID), nodeType, document)
}

func (s *shop) profile(profile model.Profile) *shop {
	profile.Name, profile.Type = s.name, config.TypeShopify
	s.rows = slices.DeleteFunc(s.rows, func(row store.Row) bool { return row.Type == model.ProfileType })
	return s.add(model.ProfileID(s.name), model.ProfileType, profile)
}

// product numbers its variants 100 × number + position, and derives what the connector would.
func (s *shop) product(number int, p shopdoc.Product, variants ...shopdoc.Variant) *shop {
	p.ShopifyID = gid("Product", number)
	if p.Handle == "" {
		p.Handle = strings.ReplaceAll(strings.ToLower(p.Title), " ", "-")
	}
	var prices []decimal.Decimal
	for i, v := range variants {
		v.ShopifyID, v.Position = gid("ProductVariant", 100*number+i+1), int32(i+1)
		v.Product, v.Listed = shopdoc.NewRef(p.ShopifyID), p.Listed
		s.node(v.ShopifyID, v)

		p.Variants = append(p.Variants, shopdoc.NewRef(v.ShopifyID))
		p.AvailableForSale = p.AvailableForSale || v.AvailableForSale
		p.Options = withOptions(p.Options, v.SelectedOptions)
		prices = append(prices, decimal.RequireFromString(v.Price.Amount))
		if v.SKU != nil {
			p.SKUs = append(p.SKUs, *v.SKU)
		}
	}
	if len(prices) > 0 {
		p.PriceRange = &shopdoc.PriceRange{
			MinVariantPrice: euros(decimal.Min(prices[0], prices...).StringFixed(2)),
			MaxVariantPrice: euros(decimal.Max(prices[0], prices...).StringFixed(2)),
		}
	}
	return s.node(p.ShopifyID, p)
}

func withOptions(options []shopdoc.Option, selected []shopdoc.SelectedOption) []shopdoc.Option {
	for _, choice := range selected {
		i := slices.IndexFunc(options, func(o shopdoc.Option) bool { return o.Name == choice.Name })
		if i < 0 {
			i, options = len(options), append(options, shopdoc.Option{Name: choice.Name})
		}
		if !slices.Contains(options[i].Values, choice.Value) {
			options[i].Values = append(options[i].Values, choice.Value)
		}
	}
	return options
}

func (s *shop) collection(number int, c shopdoc.Collection, products ...int) *shop {
	c.ShopifyID, c.ProductsCount = gid("Collection", number), int32(len(products))
	for _, product := range products {
		c.Products = append(c.Products, ref("Product", product))
	}
	return s.node(c.ShopifyID, c)
}

// variant takes options as names and values in turn.
func variant(sku, price string, available bool, options ...string) shopdoc.Variant {
	v := shopdoc.Variant{Title: sku, SKU: &sku, Price: euros(price), AvailableForSale: available}
	for i := 0; i < len(options); i += 2 {
		v.SelectedOptions = append(v.SelectedOptions, shopdoc.SelectedOption{Name: options[i], Value: options[i+1]})
	}
	return v
}

func (in *instance) save(s *shop) *instance {
	in.t.Helper()
	_, err := store.Upsert(in.t.Context(), in.db, s.rows)
	require.NoError(in.t, err)
	return in
}

// smallShop has three listed products, an unlisted one, two collections, a file and a location.
func smallShop(name string) *shop {
	stocked := variant("MUG-S", "9.50", true, "Size", "S", "Color", "Red")
	stocked.InventoryQuantity = new(int32(7))
	stocked.InventoryLevels = []shopdoc.InventoryLevel{{Location: ref("Location", 1), Available: 7}}
	goesWith := func(targets ...shopdoc.Ref) shopdoc.Metafield {
		return shopdoc.Metafield{Namespace: "custom", Key: "goes_with", Type: "list.mixed_reference", Value: "[]", References: targets}
	}
	rating := shopdoc.Metafield{Namespace: "custom", Key: "rating", Type: "number_decimal", Value: "4.5"}

	return newShop(name).
		product(1, shopdoc.Product{
			Title: "Mug", Vendor: "Acme", ProductType: "Kitchen", Tags: []string{"sale", "new"}, Status: "ACTIVE",
			Description: "Holds tea.", DescriptionHTML: "<p>Holds tea.</p>", CreatedAt: "2026-01-03T00:00:00Z",
			Images: []shopdoc.Image{{URL: "https://cdn.example/mug.png"}}, Media: []shopdoc.Ref{ref("MediaImage", 1)},
			Metafields: []shopdoc.Metafield{goesWith(ref("Product", 2), ref("MediaImage", 1)), rating},
		}, stocked, variant("MUG-L", "12.00", false, "Size", "L", "Color", "Blue")).
		product(2, shopdoc.Product{
			Title: "Teapot", Vendor: "Brew", ProductType: "Kitchen", Tags: []string{"new"}, Status: "ACTIVE", CreatedAt: "2026-01-01T00:00:00Z",
		}, variant("POT", "30.00", true, "Color", "Blue")).
		product(10, shopdoc.Product{
			Title: "apron", Vendor: "Acme", ProductType: "Clothing", Status: "ACTIVE", CreatedAt: "2026-01-02T00:00:00Z",
		}, variant("APRON", "100.00", false, "Size", "L")).
		product(4, shopdoc.Product{Title: "Secret mug", Vendor: "Acme", Status: "UNLISTED", Listed: new(false)}, variant("SECRET", "1.00", true)).
		collection(1, shopdoc.Collection{Handle: "kitchen", Title: "Kitchen", Metafields: []shopdoc.Metafield{goesWith(ref("Product", 10))}}, 2, 1).
		collection(2, shopdoc.Collection{Handle: "all", Title: "All"}, 10, 1, 2).
		node(gid("MediaImage", 1), shopdoc.File{ShopifyID: gid("MediaImage", 1), MediaContentType: "IMAGE", Status: "READY"}).
		node(gid("Location", 1), shopdoc.Location{ShopifyID: gid("Location", 1), Name: "Depot", IsActive: true})
}
