package catalog_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

const cleanSheet = `SKU,Name,Price,Currency,Qty,enabled,createdAt,attributes.ean,Parent SKU,optionValues.size
00123,"Café mug, tall",1234.5,EUR,1200,true,2026-03-25,4006381333931,,
tee,Tee,,,,true,,,,
tee-s,,19.9,EUR,0,true,,,tee,S
tee-m,,21,EUR,3,true,,,tee,M
old,Old,5,EUR,,false,,,,
`

func (s *shop) load(file catalog.File, body string) (catalog.Result, error) {
	s.t.Helper()
	file.Source, file.Body = "pim", strings.NewReader(body)
	if file.Kind == "" {
		file.Kind = message.Products
	}
	file.Table = !strings.HasPrefix(body, "{")
	defer s.requireWhole()
	return s.ImportFile(s.t.Context(), file)
}

func (s *shop) loadSheet(body string) catalog.Result {
	s.t.Helper()
	result, err := s.load(catalog.File{}, body)
	require.NoError(s.t, err)
	return result
}

// workbook is cleanSheet as a spreadsheet keeps it: as numbers with formats, below a title, beside a sheet of notes.
func workbook(t *testing.T, otherSheet string) string {
	book := excelize.NewFile()
	defer func() { require.NoError(t, book.Close()) }()
	require.NoError(t, book.SetCellValue("Sheet1", "A1", otherSheet))
	_, err := book.NewSheet("Range")
	require.NoError(t, err)
	for i, row := range [][]any{
		{"Spring range"}, {},
		{"SKU", "Name", "Price", "Currency", "Qty", "enabled", "createdAt", "attributes.ean", "Parent SKU", "optionValues.size"},
		{123, "Café mug, tall", 1234.5, "EUR", 1200, true, 46106, 4006381333931, nil, nil, nil, "a note beside the table"},
		{"tee", "Tee", nil, nil, nil, true}, {},
		{"tee-s", nil, 19.899999999999995, "EUR", 0, true, nil, nil, "tee", "S"},
		{"tee-m", nil, "21,00", "EUR", 3, "yes", nil, nil, "tee", "M"},
		{"old", "Old", 5, "EUR", nil, false},
	} {
		require.NoError(t, book.SetSheetRow("Range", fmt.Sprint("A", i+1), &row))
	}
	for cell, format := range map[string]string{"A4": "00000", "C4": `#,##0 "€"`, "E4": "#,##0", "G4": "mm/dd/yy", "H4": "0.00E+00"} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		require.NoError(t, err)
		require.NoError(t, book.SetCellStyle("Range", cell, cell, style))
	}
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	return saved.String()
}

func TestOneSheetSavedInManyWaysGivesOneResult(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM)
	assert.Equal(t, catalog.Result{Applied: 5, Rejected: []catalog.Rejection{}}, s.loadSheet(cleanSheet))
	assert.Equal(t, []string{"00123", "tee", "tee-m", "tee-s"}, s.skus("de"))
	mug, tee := s.product("00123"), s.product("tee")
	assert.Equal(t, []any{"Café mug, tall", "1234.50/1234.50 EUR", 1200.0, "2026-03-25T00:00:00Z", map[string]string{"ean": "4006381333931"}},
		[]any{*mug.Name, s.priceIn("de", "00123"), *mug.Stock.Quantity, *mug.CreatedAt, attributeLabels(mug.Attributes)})
	assert.Equal(t, map[string][]string{"size": {"S", "M"}}, optionLabels(tee))
	assert.False(t, s.product("tee-s").Listed)
	want := s.projection()

	head, rows, _ := strings.Cut(cleanSheet, "\n")
	separated := func(by string) string {
		return strings.ReplaceAll(strings.ReplaceAll(cleanSheet, ",", by), "mug"+by, "mug,")
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(separated("\t"))
	require.NoError(t, err)
	for name, file := range map[string]string{
		"BOM and CRLF":   "\ufeff" + strings.ReplaceAll(cleanSheet, "\n", "\r\n"),
		"lone CR":        strings.ReplaceAll(cleanSheet, "\n", "\r"),
		"tabs in UTF-16": utf16,
		"German": "sep=;\n" + strings.NewReplacer("1234.5", "1.234,50 €", "19.9", "19,90", "1200", "1.200", "true", "WAHR", "false", "FALSCH",
			"2026-03-25", "25.03.2026").Replace(separated(";")),
		"American":       strings.NewReplacer("1234.5", `"1,234.50"`, "1200", `"1,200"`, "true", "Yes", "false", "0", "2026-03-25", "3/25/2026", "00123", "'00123").Replace(cleanSheet),
		"title and gaps": "Price list, spring\n\n" + head + "\n,,,\n" + rows + "\n" + head + "\n",
		"other headings": " sku , NAME ,price.regular,Price Currency,Quantity,Enabled,Created At,ATTRIBUTES.EAN,parent_sku,Option Values.Size\n" + rows,
		"xlsx":           workbook(t, "Read me first"),
	} {
		s.forget("pim")
		s.configure(onePIM)
		assert.Equal(t, catalog.Result{Applied: 5, Rejected: []catalog.Rejection{}}, s.loadSheet(file), name)
		assert.Empty(t, cmp.Diff(want, s.projection()), name)
	}
}

func TestASheetUpdatesWhatTheSourceHas(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM)
	s.send("pim", message.Products, `"id":42,"sku":"mug","name":"Mug","description":"Tall","price":{"regular":12,"final":9}`)
	result, err := s.load(catalog.File{Columns: map[string]string{"artikel nummer": "sku", "Preis": "price.regular", "Name": ""}},
		"Artikelnummer;Preis;Price;Sale price;Description;Name;EK;Images\nmug;14 €;1;(clear);;Supplier's name;3;https://a.example/w_1,h_1/a.jpg, https://a.example/b.jpg\n")
	require.NoError(t, err)
	assert.Equal(t, catalog.Result{Applied: 1, Rejected: []catalog.Rejection{}, IgnoredColumns: []string{"Price", "Name", "EK"}}, result)
	mug := s.product("mug")
	assert.Equal(t, []string{"Mug", "Tall", "14.00/14.00 EUR"}, []string{*mug.Name, *mug.Description, s.priceIn("default", "mug")})
	assert.Equal(t, []catalogdoc.Image{{URL: "https://a.example/w_1,h_1/a.jpg"}, {URL: "https://a.example/b.jpg"}}, mug.Images)

	_, err = s.load(catalog.File{Kind: message.Attributes}, "Code,Label,Visible,Options\ncolor,Colour,yes,red|blue")
	require.NoError(t, err)
	var color catalogdoc.Attribute
	s.find("default", "color", &color)
	assert.Equal(t, []any{"Colour", 2}, []any{color.Label, len(color.Options)})
}

func TestABadRowIsRefusedWithAllItsFaults(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM)
	result := s.loadSheet("Range\nSKU,Price,Currency,Enabled,Created at,Store view,Parent SKU\n" +
		"a,1.234,Euro,maybe,01/02/2026,fr\n" + "4.00638E+12,5\n" + "c,5,,,,,,shifted\n" + "d,5\nd,6\n" + "e,$5,EUR\n" + "f,#N/A,,,,,nobody\n" +
		"good,5\ngood,5\nTotal,31\nAll prices exclude VAT\n")
	assert.Equal(t, []string{"good"}, s.skus("default"))
	reasons := map[int]string{}
	for _, rejection := range result.Rejected {
		reasons[rejection.Row] = rejection.Reason
	}
	require.Len(t, reasons, 9)
	for row, wants := range map[int][]string{
		3: {`column "Price" is "1.234": that could be thousands or decimals`, "three-letter code", "TRUE or FALSE", "day/month or month/day", `"fr" is not a store view`},
		4: {"has rounded it"}, 5: {"has 8 cells"}, 6: {"row 7 has other values"}, 7: {"row 6 has other values"},
		8: {"the currency here is EUR"}, 9: {"formula has failed", "add a row for the parent"},
		12: {"a sum or a note"}, 13: {"a sum or a note"},
	} {
		for _, want := range wants {
			assert.Contains(t, reasons[row], want)
		}
	}
}

func TestAnUnreadableTableImportsNothing(t *testing.T) {
	t.Parallel()
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 1 << 30})
	require.NoError(t, err)
	require.NoError(t, archive.Close())

	s, twoTables := newShop(t, lowPIM), workbook(t, "SKU")
	for _, each := range [][2]string{
		{"", "no header row"}, {"Name,Price\nMug,5", "has no sku column"}, {"SKU,Qty,Quantity\n", "both mean stock.quantity"},
		{"SKU,Name\na,A\nb,Caf\xe9", "line 3: the file is not UTF-8"}, {"SKU,Name\na,A\nb,\"open", "line 3"},
		{"SKU,Name\na,\"" + strings.Repeat("x\n", 5<<20), "a quote may not be closed"},
		{"\xd0\xcf\x11\xe0", "save it as .xlsx"}, {twoTables[:500], "not a whole xlsx"}, {twoTables, "choose one with --sheet"}, {bomb.String(), "over the limit"},
	} {
		_, err := s.load(catalog.File{}, each[0])
		require.ErrorContains(t, err, each[1])
		require.ErrorContains(t, err, "nothing was imported")
	}
	_, err = s.load(catalog.File{Sheet: "Autumn"}, twoTables)
	require.ErrorContains(t, err, `its sheets are ["Sheet1" "Range"]`)
	assert.Empty(t, s.skus("default"))

	result, err := s.load(catalog.File{Sheet: "range"}, twoTables)
	require.NoError(t, err)
	assert.Equal(t, 5, result.Applied)
}

func TestADryRunPredictsTheImportAndWritesNothing(t *testing.T) {
	t.Parallel()
	s := twoCurrencyShop(t, lowPIM)
	s.loadSheet("SKU,Name,Price\nmug,Mug,5\ncup,Cup,4\npot,Pot,9")
	const file = "SKU,Name,Price,attributes.supplier,Parent SKU\nmug,Mug,6,Acme\ncup,Cup,4\ntee\ntee-s,,3,,tee\nidea,Idea"
	const stored = `SELECT entity || state FROM catalog_layers UNION ALL SELECT id || digest FROM nodes ORDER BY 1`
	before := s.column(stored)

	predicted, err := s.load(catalog.File{DryRun: true, Complete: true}, file)
	require.NoError(t, err)
	assert.Equal(t, before, s.column(stored))
	assert.Subset(t, predicted.Changes, []catalog.Change{
		{Kind: message.Products, ID: "mug", Field: "price.regular", From: json.RawMessage(`"5.00"`), To: json.RawMessage(`"6.00"`)},
		{Kind: message.Variants, ID: "row:tee-s", Field: "parentId", To: json.RawMessage(`"tee"`)},
		{Kind: message.Products, ID: "pot", Field: "deleted", From: json.RawMessage(`false`), To: json.RawMessage(`true`)},
	})

	done, err := s.load(catalog.File{Complete: true}, file)
	require.NoError(t, err)
	assert.Equal(t, catalog.Result{Applied: 4, Ignored: 1, Removed: 1, Unmatched: 1, HiddenAttributes: []string{"supplier"}, Rejected: []catalog.Rejection{}}, done)
	predicted.DryRun, predicted.Changes = false, nil
	assert.Equal(t, done, predicted)
	assert.Equal(t, []string{"cup", "mug", "tee", "tee-s"}, s.skus("default"))
}

func TestACompleteFileMustLookComplete(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM)
	s.loadSheet("SKU\na\nb\nc\nd\ne\nf")
	before := s.version()
	for file, want := range map[string]string{
		"SKU,Name\n":                     "it is empty",
		"SKU,Qty\na,1\nb\nc\nd\ne\nf,x":  "correct what was rejected",
		"SKU,Name\na,A\nb,B\nnew1\nnew2": "would remove 4 of the source's 6 products",
	} {
		_, err := s.load(catalog.File{Complete: true}, file)
		require.ErrorIs(t, err, catalog.ErrIncomplete)
		require.ErrorContains(t, err, want)
	}
	_, err := s.load(catalog.File{Complete: true}, s.stamped(`"id":"new"`)+`{"id":`)
	require.ErrorContains(t, err, "nothing was imported")
	require.Equal(t, before, s.version())

	_, err = s.load(catalog.File{Complete: true}, "SKU,Store view\na,de\nb,de\nc,de\nd,de")
	require.NoError(t, err)
	assert.Equal(t, []int{6, 4}, []int{len(s.skus("default")), len(s.skus("de"))}, "a file for one view speaks for that view alone")

	result, err := s.load(catalog.File{Complete: true}, s.stamped(`"id":"a"`)+s.stamped(`"id":"b"`)+s.stamped(`"id":"f"`))
	require.NoError(t, err)
	assert.Equal(t, 3, result.Removed)
	assert.Equal(t, []string{"a", "b", "f"}, s.skus("default"))
}

func TestTheRouteTakesATableByItsContentType(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "limits: {import_body: 20KB}\nsources: {pim: {type: catalog, token: pim-token, columns: {Nummer: sku}}}")
	post := func(query, body string) apptest.Reply {
		return importAs(s, "pim-token", "pim/products"+query, body, "Content-Type", "text/csv; charset=utf-8")
	}
	assert.JSONEq(t, `{"applied":1,"ignored":0,"rejected":[],"dryRun":true,"changes":[{"kind":"products","id":"mug","field":"sku","from":null,"to":"mug"}]}`,
		post("?dry_run=true", "Nummer\nmug").Body)
	for _, each := range []struct {
		query, body string
		status      int
	}{
		{"?dry-run", "Nummer\nmug", http.StatusOK},
		{"?dry_run=perhaps", "Nummer\nmug", http.StatusBadRequest},
		{"?complete=true", "Nummer\n", http.StatusUnprocessableEntity},
		{"", "Colour\nred", http.StatusBadRequest},
	} {
		assert.Equal(t, each.status, post(each.query, each.body).Status, "%+v", each)
	}
	assert.Contains(t, importAs(s, "pim-token", "pim/products", "Nummer\nmug").Body, "Content-Type: text/csv")
	assert.JSONEq(t, `{"allCatalogProducts":[]}`, s.Query(`{ allCatalogProducts { sku } }`))

	reply := importAs(s, "pim-token", "pim/products?sheet=Range", workbook(t, "SKU"),
		"Content-Type", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
	require.Equal(t, http.StatusOK, reply.Status, reply.Body)
	assert.JSONEq(t, `{"allCatalogProducts":[{"sku":"00123"},{"sku":"tee"}]}`, s.Query(`{ allCatalogProducts(sort: [{field: SKU}]) { sku } }`))
}
