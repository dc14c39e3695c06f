// Package productcsv reads the file that Products > Export gives a Shopify
// merchant, with the classic or the current headings.
package productcsv

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

const maxVariants = 2048

// Product is all the rows that share a handle.
type Product struct {
	Handle, Title, Body, Vendor, Category, Type string
	SEOTitle, SEODescription                    string
	// Status is ACTIVE, DRAFT, ARCHIVED or UNLISTED.
	Status              string
	Published, GiftCard bool
	Tags, Options       []string
	Variants            []Variant
	// Images are in display order, and include those of the variants.
	Images []Image
}

// Variant is a row with a price.
type Variant struct {
	Options                                         []string
	SKU, Barcode, Price, CompareAtPrice, ImageURL   string
	Grams, Quantity                                 int
	Tracked, SellsWhenOutOfStock, Taxable, Shipping bool
}

// Image is a product's picture.
type Image struct {
	URL, Alt string
	position int
}

// Read returns the products in the order of the file. An error names the line,
// the value and the fix. An export does not name its currency, whose number of
// decimals says whether 1.500 may be one and a half.
func Read(file io.Reader, currencyDecimals int) ([]Product, error) {
	rows, err := readRows(file)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("the file has a header but no products")
	}
	var handles []string
	groups := map[string][]*row{}
	mark := findThousandthsMark(rows, currencyDecimals)
	for _, r := range rows {
		r.thousandthsMark = mark
		handle := strings.ToLower(r.text(colHandle))
		if handle == "" {
			return nil, fmt.Errorf("line %d has no handle; every row of a product must repeat it", r.line)
		}
		if groups[handle] == nil {
			handles = append(handles, handle)
		}
		groups[handle] = append(groups[handle], r)
	}
	products := make([]Product, len(handles))
	for i, handle := range handles {
		if products[i], err = readProduct(handle, groups[handle]); err != nil {
			return nil, err
		}
	}
	return products, nil
}

func readProduct(handle string, rows []*row) (Product, error) {
	at := slices.IndexFunc(rows, func(r *row) bool { return r.text(colTitle) != "" })
	if at < 0 {
		return Product{}, fmt.Errorf("line %d: no row of %q has a title; add one, or remove the row if it is not a product",
			rows[0].line, rows[0].text(colHandle))
	}
	lead := rows[at]
	product := describe(handle, lead)
	seen := map[string]int{}
	for _, r := range rows {
		if title := r.text(colTitle); title != "" && title != product.Title {
			r.reject(colTitle, fmt.Sprintf("line %d has the same handle and another title", lead.line))
		}
		if isVariant(r) {
			product.addVariant(r, seen)
		}
	}
	product.Images = readImages(rows)
	for _, r := range rows {
		if r.err != nil {
			return Product{}, r.err
		}
	}
	if len(product.Variants) == 0 || len(product.Variants) > maxVariants {
		return Product{}, fmt.Errorf("line %d: %q has %d rows with a price; a product needs from 1 to %d",
			lead.line, handle, len(product.Variants), maxVariants)
	}
	return product, nil
}

func describe(handle string, lead *row) Product {
	product := Product{
		Handle: handle, Title: lead.text(colTitle), Body: lead.text(colBody), Vendor: lead.text(colVendor),
		Category: lead.text(colCategory), Type: lead.text(colType),
		SEOTitle: lead.text(colSEOTitle), SEODescription: lead.text(colSEODescription),
		Status: lead.status(), Published: lead.flag(colPublished, true), GiftCard: lead.flag(colGiftCard, false),
	}
	for tag := range strings.SplitSeq(lead.text(colTags), ",") {
		if tag = strings.TrimSpace(tag); tag != "" {
			product.Tags = append(product.Tags, tag)
		}
	}
	for i := 0; i < maxOptions && lead.text(optionName(i)) != ""; i++ {
		product.Options = append(product.Options, lead.text(optionName(i)))
	}
	return product
}

// isVariant tells a variant's row from one that only adds an image.
func isVariant(r *row) bool {
	return r.text(colPrice) != "" || r.text(colSKU) != "" || r.text(optionValue(0)) != ""
}

// addVariant notes in seen the line of each combination of option values.
func (p *Product) addVariant(r *row, seen map[string]int) {
	variant := Variant{
		SKU: r.code(colSKU), Barcode: r.code(colBarcode), ImageURL: r.address(colVariantImage),
		Price: r.money(colPrice), CompareAtPrice: r.money(colCompareAt),
		Grams: int(r.number(colGrams).Round(0).IntPart()), Quantity: r.whole(colQuantity),
		// A shop with several locations exports no quantities, and is not sold out.
		Tracked:             r.text(colQuantity) != "" && (r.text(colTracker) != "" || !r.has(colTracker)),
		SellsWhenOutOfStock: r.sellsWhenOutOfStock(),
		Taxable:             r.flag(colTaxable, true), Shipping: r.flag(colShipping, true),
	}
	if variant.Price == "" {
		r.reject(colPrice, "every variant needs a price")
	}
	for i := range maxOptions {
		switch value := r.text(optionValue(i)); {
		case i < len(p.Options) && value == "":
			r.reject(colHandle, fmt.Sprintf("the option %q needs a value under %s", p.Options[i], optionValue(i)))
		case i < len(p.Options):
			variant.Options = append(variant.Options, value)
		case value != "" && value != "Default Title":
			r.reject(optionValue(i), fmt.Sprintf("the row with the product's title needs an %s for it", optionName(i)))
		}
	}
	combination := strings.Join(variant.Options, "\x00")
	if line, repeated := seen[combination]; repeated {
		r.reject(colHandle, fmt.Sprintf("line %d has the same handle and option values, so remove one of the two", line))
	}
	seen[combination] = r.line
	p.Variants = append(p.Variants, variant)
}

func readImages(rows []*row) []Image {
	var images []Image
	seen := map[string]bool{"": true}
	add := func(image Image) {
		if !seen[image.URL] {
			seen[image.URL] = true
			images = append(images, image)
		}
	}
	for _, r := range rows {
		add(Image{URL: r.address(colImage), Alt: r.text(colImageAlt), position: cmp.Or(r.whole(colImagePosition), math.MaxInt)})
	}
	slices.SortStableFunc(images, func(a, b Image) int { return cmp.Compare(a.position, b.position) })
	for _, r := range rows {
		add(Image{URL: r.address(colVariantImage)})
	}
	return images
}
