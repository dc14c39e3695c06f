package shopsim

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/currency"

	"github.com/udl-go/udl/internal/sim/shopsim/productcsv"
)

// LoadCSV adds the products of a merchant's export, and returns how many of
// them are listed. An export has no collections, so each product type gets one.
// On an error nothing is added. No webhooks are sent.
func (s *Shop) LoadCSV(file io.Reader) (listed int, err error) {
	unit, err := currency.ParseISO(s.options.Currency)
	if err != nil {
		return 0, fmt.Errorf("the shop's currency %q: %w", s.options.Currency, err)
	}
	decimals, _ := currency.Standard.Rounding(unit)
	products, err := productcsv.Read(file, decimals)
	if err != nil {
		return 0, fmt.Errorf("product export: %w", err)
	}
	e := s.beginEdit([]EditOption{Silent, Untraced})
	defer e.end()
	collected := map[string]bool{"": true}
	for _, exported := range products {
		if !e.createProduct(e.importProduct(exported)).listedOn(AllChannels) {
			continue
		}
		listed++
		if productType := strings.ToLower(exported.Type); !collected[productType] {
			collected[productType] = true
			e.createCollection(&Collection{Title: exported.Type, Rule: Rule{ProductType: exported.Type}, SortOrder: "ALPHA_ASC"})
		}
	}
	return listed, nil
}

func (e *edit) importProduct(p productcsv.Product) *Product {
	product := &Product{
		Handle: p.Handle, Title: p.Title, DescriptionHTML: p.Body, Vendor: p.Vendor, ProductType: p.Type,
		Category: p.Category, Tags: p.Tags, Status: Status(p.Status), IsGiftCard: p.GiftCard, Options: p.Options,
		SEO: SEO{Title: p.SEOTitle, Description: p.SEODescription},
	}
	if !p.Published {
		product.HiddenFrom = AllChannels
	}
	images := map[string]ID{}
	for _, image := range p.Images {
		images[image.URL] = e.createFile(File{URL: image.URL, Alt: image.Alt}).ID
		product.Media = append(product.Media, images[image.URL])
	}
	for _, v := range p.Variants {
		product.Variants = append(product.Variants, &Variant{
			Options: v.Options, SKU: v.SKU, Barcode: v.Barcode, Price: v.Price, CompareAtPrice: v.CompareAtPrice,
			Grams: v.Grams, TaxExempt: !v.Taxable, NoShipping: !v.Shipping, Image: images[v.ImageURL],
			Untracked: !v.Tracked, SellsWhenOutOfStock: v.SellsWhenOutOfStock, Stock: []Stock{{Available: v.Quantity}},
		})
	}
	return product
}
