package productcsv

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/udl-go/udl/internal/table"
)

// column is a column's name in the classic export.
type column string

const (
	colHandle         column = "Handle"
	colTitle          column = "Title"
	colBody           column = "Body (HTML)"
	colVendor         column = "Vendor"
	colCategory       column = "Product Category"
	colType           column = "Type"
	colTags           column = "Tags"
	colPublished      column = "Published"
	colStatus         column = "Status"
	colGiftCard       column = "Gift Card"
	colSEOTitle       column = "SEO Title"
	colSEODescription column = "SEO Description"
	colSKU            column = "Variant SKU"
	colBarcode        column = "Variant Barcode"
	colGrams          column = "Variant Grams"
	colTracker        column = "Variant Inventory Tracker"
	colQuantity       column = "Variant Inventory Qty"
	colPolicy         column = "Variant Inventory Policy"
	colPrice          column = "Variant Price"
	colCompareAt      column = "Variant Compare At Price"
	colShipping       column = "Variant Requires Shipping"
	colTaxable        column = "Variant Taxable"
	colVariantImage   column = "Variant Image"
	colImage          column = "Image Src"
	colImagePosition  column = "Image Position"
	colImageAlt       column = "Image Alt Text"
)

const maxOptions = 3

func optionName(i int) column  { return column(fmt.Sprintf("Option%d Name", i+1)) }
func optionValue(i int) column { return column(fmt.Sprintf("Option%d Value", i+1)) }

// knownHeadings maps each heading, classic or current, to its column.
func knownHeadings() map[string]column {
	current := map[column]string{
		colHandle: "URL handle", colBody: "Description", colPublished: "Published on online store",
		colSKU: "SKU", colBarcode: "Barcode", colGrams: "Weight value (grams)", colTracker: "Inventory tracker",
		colQuantity: "Inventory quantity", colPolicy: "Continue selling when out of stock", colPrice: "Price",
		colCompareAt: "Compare-at price", colShipping: "Requires shipping", colTaxable: "Charge tax",
		colVariantImage: "Variant image URL", colImage: "Product image URL",
	}
	headings := map[string]column{}
	for name, heading := range current {
		headings[table.Fold(string(name))], headings[table.Fold(heading)] = name, name
	}
	for _, name := range []column{
		colTitle, colVendor, colCategory, colType, colTags, colStatus, colGiftCard,
		colSEOTitle, colSEODescription, colImagePosition, colImageAlt,
	} {
		headings[table.Fold(string(name))] = name
	}
	// Exports of 2021 and 2022 had these in place of Type and Product Category.
	headings[table.Fold("Custom Product Type")] = colType
	headings[table.Fold("Standard Product Type")], headings[table.Fold("Standardized Product Type")] = colCategory, colCategory
	for i := range maxOptions {
		headings[table.Fold(string(optionName(i)))], headings[table.Fold(string(optionValue(i)))] = optionName(i), optionValue(i)
	}
	return headings
}

// header says where each column is.
type header struct {
	*table.Table
	positions map[column]int
}

func readRows(file io.Reader) ([]*row, error) {
	known := knownHeadings()
	read, err := table.Read(context.Background(), file, table.Options{IsHeading: func(heading string) bool { return known[table.Fold(heading)] != "" }})
	if errors.Is(err, table.ErrNoHeader) {
		return nil, fmt.Errorf("%w with the columns Handle, Title and Variant Price (or URL handle, Title and Price); "+
			"in Shopify, choose Products > Export", err)
	}
	if err != nil {
		return nil, err
	}
	defer read.Close()
	head := &header{Table: read}
	if err := head.locate(known); err != nil {
		return nil, err
	}
	var rows []*row
	for each, err := range read.Rows() {
		if err != nil {
			return nil, err
		}
		if each.Fault != "" {
			return nil, fmt.Errorf("line %d %s", each.Line, each.Fault)
		}
		rows = append(rows, &row{header: head, cells: each.Cells, line: each.Line})
	}
	return rows, nil
}

func (h *header) locate(known map[string]column) error {
	h.positions = map[column]int{}
	for at, heading := range h.Headings {
		name, isKnown := known[table.Fold(heading)]
		if earlier, repeated := h.positions[name]; repeated {
			return fmt.Errorf("columns %d (%q) and %d (%q) mean the same; remove one", earlier+1, h.Headings[earlier], at+1, heading)
		}
		if isKnown {
			h.positions[name] = at
		}
	}
	for _, required := range []column{colHandle, colTitle, colPrice} {
		if !h.has(required) {
			return fmt.Errorf("the header on line %d has no %q column; in Shopify, choose Products > Export", h.HeaderLine, required)
		}
	}
	return nil
}

func (h *header) has(name column) bool {
	_, found := h.positions[name]
	return found
}
