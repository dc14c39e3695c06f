package main

import (
	"github.com/udl-go/udl/internal/sim/shopsim"
)

const (
	currency = "USD"
	// imageHost is never contacted. It makes URLs the same in each run, and as long as a CDN's.
	imageHost = "https://cdn.shop.example/s/files/1/0001/0002"
)

// catalogue is what the peers are loaded with. It is read from the simulated
// shop and not from UDL, so equal answers vouch for the sync too.
type catalogue struct {
	Products    []product    `json:"products"`
	Collections []collection `json:"collections"`
}

type product struct {
	Handle           string   `json:"handle"`
	Title            string   `json:"title"`
	DescriptionHTML  string   `json:"descriptionHtml"`
	Vendor           string   `json:"vendor"`
	ProductType      string   `json:"productType"`
	Tags             []string `json:"tags"`
	AvailableForSale bool     `json:"availableForSale"`
	PriceRange       struct {
		MinVariantPrice money `json:"minVariantPrice"`
	} `json:"priceRange"`
	Images   []image   `json:"images"`
	Variants []variant `json:"variants"`
}

type variant struct {
	Title            string `json:"title"`
	SKU              string `json:"sku"`
	AvailableForSale bool   `json:"availableForSale"`
	Price            money  `json:"price"`
}

type money struct {
	Amount       string `json:"amount"`
	CurrencyCode string `json:"currencyCode"`
}

type image struct {
	URL     string `json:"url"`
	AltText string `json:"altText"`
	Width   int    `json:"width"`
	Height  int    `json:"height"`
}

type collection struct {
	Handle          string `json:"handle"`
	Title           string `json:"title"`
	DescriptionHTML string `json:"descriptionHtml"`
	// Products are indexes into the catalogue's.
	Products []int `json:"products"`
}

func catalogueOf(shop *shopsim.Shop) catalogue {
	shown := shop.Expect(shopsim.Headless)
	files := make(map[shopsim.ID]*shopsim.File)
	for _, file := range shop.Files() {
		files[file.ID] = file
	}

	var c catalogue
	indexes := make(map[string]int)
	for index, original := range shop.Products() {
		indexes[original.GID()] = index
		c.Products = append(c.Products, productOf(original, shown, files))
	}
	for _, original := range shop.Collections() {
		expected := shown.Collections[original.GID()]
		copied := collection{Handle: expected.Handle, Title: expected.Title, DescriptionHTML: expected.DescriptionHTML}
		for _, member := range expected.Products {
			copied.Products = append(copied.Products, indexes[member])
		}
		c.Collections = append(c.Collections, copied)
	}
	return c
}

func productOf(original *shopsim.Product, shown shopsim.Snapshot, files map[shopsim.ID]*shopsim.File) product {
	expected := shown.Products[original.GID()]
	p := product{
		Handle: expected.Handle, Title: expected.Title, DescriptionHTML: expected.DescriptionHTML,
		Vendor: expected.Vendor, ProductType: expected.ProductType, Tags: expected.Tags, AvailableForSale: expected.AvailableForSale,
	}
	p.PriceRange.MinVariantPrice = money{expected.MinPrice, currency}
	for i, id := range original.Media {
		p.Images = append(p.Images, image{expected.Images[i], files[id].Alt, files[id].Width, files[id].Height})
	}
	for _, id := range expected.Variants {
		v := shown.Variants[id]
		p.Variants = append(p.Variants, variant{v.Title, v.SKU, v.AvailableForSale, money{v.Price, currency}})
	}
	return p
}
