package productcsv

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const (
	classicHeader = "Handle,Title,Body (HTML),Tags,Published,Status,Option1 Name,Option1 Value,Variant SKU,Variant Grams," +
		"Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price," +
		"Image Src,Image Position,Image Alt Text,Variant Image\n"
	currentHeader = "URL handle,Title,Description,Tags,Published on online store,Status,Option1 name,Option1 value,SKU,Weight value (grams)," +
		"Inventory tracker,Inventory quantity,Continue selling when out of stock,Price,Compare-at price," +
		"Product image URL,Image position,Image alt text,Variant image URL\n"
	exportRows = `tee,Café Tee,"<p>Soft
and ""light""</p>",new,TRUE,active,Size,S,'007,907.185,shopify,3,deny,19.9,25,https://cdn.example/b.jpg,2,Back,
tee,,,,,,,L,T-L,0,,0,continue,21,,,,,https://cdn.example/c.jpg
tee,,,,,,,,,,,,,,,https://cdn.example/a.jpg,1,Front,
cap,Cap,,,false,Draft,Title,Default Title,,,,,,5,,,,,
`
)

func exportedProducts() []Product {
	return []Product{{
		Handle: "tee", Title: "Café Tee", Body: "<p>Soft\nand \"light\"</p>", Status: "ACTIVE", Published: true,
		Tags: []string{"new"}, Options: []string{"Size"},
		Variants: []Variant{
			{
				Options: []string{"S"}, SKU: "007", Price: "19.90", CompareAtPrice: "25.00", Grams: 907, Quantity: 3,
				Tracked: true, Taxable: true, Shipping: true,
			},
			{
				Options: []string{"L"}, SKU: "T-L", Price: "21.00", ImageURL: "https://cdn.example/c.jpg",
				SellsWhenOutOfStock: true, Taxable: true, Shipping: true,
			},
		},
		Images: []Image{
			{"https://cdn.example/a.jpg", "Front", 1}, {"https://cdn.example/b.jpg", "Back", 2}, {URL: "https://cdn.example/c.jpg"},
		},
	}, {
		Handle: "cap", Title: "Cap", Status: "DRAFT", Options: []string{"Title"},
		Variants: []Variant{{Options: []string{"Default Title"}, Price: "5.00", Taxable: true, Shipping: true}},
	}}
}

func TestFormsOfTheSameExport(t *testing.T) {
	t.Parallel()
	clean := classicHeader + exportRows
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for name, file := range map[string]string{
		"classic":          clean,
		"current headings": currentHeader + exportRows,
		"upper-case":       strings.ToUpper(classicHeader) + exportRows,
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":           utf16,
		"tabs":             strings.NewReplacer(",", "\t", "907.185", "907").Replace(clean),
		"semicolons":       strings.NewReplacer(",", ";", "19.9", "19,9", "907.185", "907,18").Replace(clean),
		"title and gaps":   "Spring range\n\n" + classicHeader + ",,,\n" + exportRows + "\n" + classicHeader,
	} {
		products, err := Read(strings.NewReader(file), 2)
		require.NoError(t, err, name)
		assert.Equal(t, exportedProducts(), products, name)
	}
}

func TestPrices(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"1,234.50": "1234.50", "1.234,5": "1234.50", "1 234": "1234.00", "19.899999999999999": "19.90", "4.299E+01": "42.99", ".5": "0.50",
	} {
		products, err := Read(strings.NewReader("Handle;Title;Price\nmug;Mug;"+typed), 2)
		require.NoError(t, err, typed)
		assert.Equal(t, want, products[0].Variants[0].Price)
	}
}

func TestPricesWithThreeDecimals(t *testing.T) {
	t.Parallel()
	for _, each := range []struct {
		decimals            int
		first, second, want string
	}{
		{2, "2.755", "0.750", "2.755 0.750"},
		{2, "2,755", "0,750", "2.755 0.750"},
		{3, "1.500", "12", "1.500 12.000"},
		{3, "1,234.500", "2.7549999999999999", "1234.500 2.755"},
	} {
		products, err := Read(strings.NewReader("Handle;Title;Price\nmug;Mug;"+each.first+"\ncup;Cup;"+each.second), each.decimals)
		require.NoError(t, err, each)
		assert.Equal(t, each.want, products[0].Variants[0].Price+" "+products[1].Variants[0].Price)
	}
	_, err := Read(strings.NewReader("Handle;Title;Price\nmug;Mug;1,500\ncup;Cup;0.750"), 3)
	assert.ErrorContains(t, err, "thousands or decimals")
}

func TestOlderHeadingsForTheTypeAndCategory(t *testing.T) {
	t.Parallel()
	products, err := Read(strings.NewReader("Handle,Title,Standardized Product Type,Custom Product Type,Price\nmug,Mug,Home,Mugs,5"), 2)
	require.NoError(t, err)
	assert.Equal(t, []string{"Home", "Mugs"}, []string{products[0].Category, products[0].Type})
}

func TestErrorsNameTheCause(t *testing.T) {
	t.Parallel()
	const head = "Handle,Title,Price"
	for file, want := range map[string]string{
		"":                                 "no header row",
		head:                               "no products",
		"Handle,Title\nmug,Mug":            `no "Variant Price" column`,
		head + ",Variant Price\n":          `columns 3 ("Price") and 4 ("Variant Price")`,
		head + "\nmug,Caf\xe9,5":           "not UTF-8",
		"Range\n" + head + "\nmug,\"Mug,5": "line 3: extraneous or missing",
		head + "\nmug,Mug,5,50":            "line 2 has 4 cells",
		head + "\n,Mug,5":                  "line 2 has no handle",
		head + "\nTotal,,5":                `no row of "Total" has a title`,
		head + "\nmug,Mug,":                "0 rows with a price",
		head + "\nmug,Mug,1.500":           "thousands or decimals",
		head + "\nmug,Mug,$5":              `line 2: Price is "$5"`,
		head + "\nmug,Mug,-5":              "not negative",
		head + "\nmug,Mug,5\nmug,Cup,6":    "another title",
		head + "\nmug,Mug,5\nmug,,6":       "line 2 has the same handle and option values",

		head + ",SKU\nmug,Mug,,M1":                                  "every variant needs a price",
		head + ",Status\nmug,Mug,5,hidden":                          `Status is "hidden"`,
		head + ",Published\nmug,Mug,5,perhaps":                      "TRUE or FALSE",
		head + ",Barcode\nmug,Mug,5,4.00638E+12":                    "has rounded it",
		head + ",Image Src\nmug,Mug,5,mug.jpg":                      "https://",
		head + ",Inventory quantity\nmug,Mug,5,1.5":                 "whole number",
		head + ",Variant Inventory Policy\nmug,Mug,5,maybe":         "deny or continue",
		head + ",Option1 Value\nmug,Mug,5,Red":                      "needs an Option1 Name",
		head + ",Option1 Name,Option1 Value\nmug,Mug,5,Colour,\n\n": `"Colour" needs a value`,
	} {
		_, err := Read(strings.NewReader(file), 2)
		assert.ErrorContains(t, err, want, file)
	}
}
