package catalog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model/shopdoc"
)

var mug = listing{number: 1, handle: "mug", title: "Mug", skus: []string{"mug-s", "mug-l"}, german: "Becher", swiss: "Tassli"}

func (s *shop) reach(sourceName string) catalog.Reach {
	reaches, err := catalog.Reaches(s.t.Context(), dbgen.New(s.pool))
	require.NoError(s.t, err)
	return reaches[sourceName]
}

func TestAnOverrideSetsAShopifyProductsCopyAndClearingShowsTheShopsLatest(t *testing.T) {
	t.Parallel()
	s := newShopify(t, allCopy)
	s.sync(mug)
	result := s.send("copy", message.Products, `"id":1,"sku":"mug-l","name":"Big mug","description":"<p>Holds <b>a lot</b>.</p><p>Tea &amp; more</p>",
		"seo":{"title":"Buy it"},"tags":["new"],"images":[{"url":"b.jpg","position":2},{"url":"a.jpg","label":"Front","position":1}],
		"attributes":{"custom.care":"Rinse"},"price":{"regular":1}`)
	assert.Equal(t, catalog.Result{Applied: 1, Rejected: []catalog.Rejection{}, IgnoredFields: []string{"price.regular"}}, result)

	renamed := mug
	renamed.title = "Cup"
	s.sync(renamed)
	shown := s.shown("mug", "en", "")
	assert.Equal(t, "Big mug", shown.Title)
	assert.Equal(t, "Holds a lot. Tea & more", shown.Description)
	assert.Equal(t, shopdoc.SEO{Title: new("Buy it"), Description: new("Own summary")}, shown.SEO)
	assert.Equal(t, []string{"new"}, shown.Tags)
	assert.Equal(t, []shopdoc.Image{{URL: "a.jpg", AltText: new("Front")}, {URL: "b.jpg"}}, shown.Images)
	assert.Equal(t, &shown.Images[0], shown.FeaturedImage)
	assert.Equal(t, []shopdoc.Metafield{{Namespace: "custom", Key: "care", Type: "single_line_text_field", Value: "Rinse", References: []shopdoc.Ref{}}}, shown.Metafields)

	s.send("copy", message.Products, `"id":1,"name":null`)
	assert.Equal(t, "Cup", s.shown("mug", "en", "").Title)
	s.send("copy", message.Products, `"id":1,"deleted":true`)
	plain := newShopify(t)
	plain.sync(renamed)
	assert.Equal(t, plain.shopNodes(), s.shopNodes())
	assert.Empty(t, s.column(`SELECT id FROM overridden_nodes`))
}

func TestAnOverrideWaitsForItsShopifyProductAndNeverRevivesIt(t *testing.T) {
	t.Parallel()
	s := newShopify(t, allCopy)
	assert.Equal(t, 2, s.send("copy", message.Products, `"id":1,"urlKey":"mug","name":"Big mug"`, `"id":1,"storeView":"pt-BR","name":"Caneca"`).Unmatched)
	assert.Equal(t, catalog.Reach{Target: "store", Unmatched: 1}, s.reach("copy"))
	empty := s.shopNodes()
	assert.Len(t, empty, 1, "only the profile")

	s.sync(mug)
	assert.Equal(t, []string{"Big mug", "Big mug", "Big mug", "Caneca"}, s.titles("mug"))
	assert.Equal(t, catalog.Reach{Target: "store", ShopProducts: 1}, s.reach("copy"))

	s.sync(listing{number: 1})
	assert.Equal(t, 1, s.send("copy", message.Products, `"id":1,"name":"Bigger mug"`).Unmatched)
	assert.Equal(t, empty, s.shopNodes())
}

func TestOverridesAndTheShopsTranslations(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string][]string{
		`"name":"X"`:                                {"X", "X", "X", "X"},
		`"name":"X","storeView":"en"`:               {"X", "Becher", "Tassli", "X"},
		`"name":"X","storeView":"de"`:               {"Mug", "X", "X", "Mug"},
		`"name":"X","storeView":"PT_br"`:            {"Mug", "Becher", "Tassli", "X"},
		`"description":"Other","storeView":"pt-BR"`: {"Mug", "Becher", "Tassli", "Mug"},
	} {
		t.Run(fields, func(t *testing.T) {
			t.Parallel()
			s := newShopify(t, allCopy)
			s.sync(mug)
			own := s.shopNodes()
			assert.Zero(t, s.send("copy", message.Products, `"id":1,"sku":"mug-s",`+fields).Unmatched)
			assert.Equal(t, want, s.titles("mug"))
			s.configure(oneShopify, strings.Replace(allCopy, "type:", "enabled: false, type:", 1))
			assert.Equal(t, own, s.shopNodes())
			s.configure(oneShopify, allCopy)
			s.configure(oneShopify)
			assert.Equal(t, want, s.titles("mug"), "a source that has left the config keeps its values")
			s.forget("copy")
			assert.Equal(t, own, s.shopNodes())
		})
	}
}

func TestMessagesThatCannotOverrideAShopifyProductAreRejected(t *testing.T) {
	t.Parallel()
	s := newShopify(t, allCopy, onePIM)
	reason := func(sourceName string, kind message.Kind, fields string) string {
		result := s.post(sourceName, kind, s.stamped(`"id":1,`+fields))
		require.Len(t, result.Rejected, 1)
		return result.Rejected[0].Reason
	}
	assert.Contains(t, reason("copy", message.Products, `"storeView":"fr"`), "those are: en, de, pt-BR")
	assert.Contains(t, reason("copy", message.Products, `"attributes":{"care":"x"}`), "such as custom.care")
	assert.Contains(t, reason("copy", message.Categories, `"name":"x"`), "takes no categories")
	assert.Contains(t, reason("pim", message.Products, `"tags":["x"]`), "only a Shopify product")
}

func TestAMetafieldKeepsTheShopsTypeWhileTheValueSuitsIt(t *testing.T) {
	t.Parallel()
	s := newShopify(t, allCopy)
	for _, c := range [][3]string{
		{"", `"a\nb"`, "multi_line_text_field a\nb"},
		{"", `"007"`, "single_line_text_field 007"},
		{"", `7`, "number_integer 7"},
		{"", `[1,2.5]`, `list.number_decimal ["1","2.5"]`},
		{"", `true`, "boolean true"},
		{"", `[]`, "list.single_line_text_field []"},
		{"number_integer", `"7"`, "number_integer 7"},
		{"number_integer", `"1 200,0"`, "number_integer 1200"},
		{"number_decimal", `"1.250,5"`, "number_decimal 1250.5"},
		{"number_decimal", `"1,250"`, "single_line_text_field 1,250"},
		{"boolean", `"YES"`, "boolean true"},
		{"number_integer", `"many"`, "single_line_text_field many"},
		{"list.single_line_text_field", `"a | b"`, `list.single_line_text_field ["a","b"]`},
		{"rating", `"{\"value\":\"4\"}"`, `rating {"value":"4"}`},
		{"product_reference", `"gid://shopify/Product/9"`, "single_line_text_field gid://shopify/Product/9"},
	} {
		product := mug
		if c[0] != "" {
			product.metafields = []shopdoc.Metafield{{Namespace: "a", Key: "b", Type: c[0]}}
		}
		s.sync(product)
		s.send("copy", message.Products, `"id":1,"urlKey":"mug","attributes":{"a.b":`+c[1]+`}`)
		shown := s.shown("mug", "en", "").Metafields[0]
		assert.Equal(t, c[2], shown.Type+" "+shown.Value, "%s over %q", c[1], c[0])
	}
}

func TestTwoOverridesOfOneShopifyProductClashOnlyWhereTheyDiffer(t *testing.T) {
	t.Parallel()
	s := newShopify(t, allCopy)
	s.sync(mug)
	assert.Empty(t, s.send("copy", message.Products, `"id":1,"sku":"mug-s","name":"A","tags":["t"]`, `"id":2,"sku":"mug-l","name":"A"`).Clashes)
	assert.Empty(t, s.reach("copy").Warnings)

	clash := catalog.Clash{Handle: "mug", Fields: []string{"name"}, Winner: "2", Losers: []string{"1"}}
	assert.Equal(t, []catalog.Clash{clash}, s.send("copy", message.Products, `"id":1,"name":"B"`).Clashes)
	assert.Equal(t, []string{clash.String()}, s.reach("copy").Warnings)
	assert.Equal(t, "A", s.shown("mug", "en", "").Title)
	assert.Equal(t, []string{"t"}, s.shown("mug", "en", "").Tags)
}

func TestShopOriginsNameTheSourceOfEachField(t *testing.T) {
	t.Parallel()
	s := newShopify(t, allCopy, "boss: {type: catalog, target: store, priority: 1, override: [tags]}")
	s.sync(mug)
	s.send("copy", message.Products, `"id":1,"urlKey":"mug","storeView":"en","name":"A","tags":["a"]`)
	s.send("boss", message.Products, `"id":1,"sku":"mug-s","tags":["b"]`)
	describe := func(language string) (lines []string) {
		origins, err := catalog.ShopOrigins(t.Context(), s.pool, catalog.ShopProduct{Shop: "store", SKU: "mug-l", Language: language})
		require.NoError(t, err)
		for _, o := range origins {
			lines = append(lines, fmt.Sprintf("%s %s %s/%s %v", o.Field, o.Value, o.Source, o.StoreView, o.Shadows))
		}
		return lines
	}
	assert.Equal(t, []string{
		`description "<p>Own</p>" store/ []`, `name "A" copy/en [store]`, `seo.description "Own summary" store/ []`, `tags ["b"] boss/ [copy]`,
	}, describe(""))
	assert.Contains(t, describe("de"), `name "Becher" store/de [copy]`)
	assert.Contains(t, describe("pt-br"), `name "A" copy/en [store]`)

	for _, missing := range []catalog.ShopProduct{{Shop: "store", Handle: "cup"}, {Shop: "other", Handle: "mug"}, {Shop: "store", Handle: "mug", Language: "fr"}} {
		_, err := catalog.ShopOrigins(t.Context(), s.pool, missing)
		assert.ErrorIs(t, err, catalog.ErrNoProduct)
	}
}

func TestASheetOverridesShopifyProductsByHandleOrSKU(t *testing.T) {
	t.Parallel()
	s := newShopify(t, allCopy)
	s.sync(mug, listing{number: 2, handle: "pot", title: "Pot"})
	s.send("copy", message.Products, `"id":"from-json","urlKey":"pot","name":"Old"`)
	load := func(dryRun bool) catalog.Result {
		result, err := s.ImportFile(t.Context(), catalog.File{Source: "copy", Kind: message.Products, Table: true, DryRun: dryRun, Body: strings.NewReader(
			"SKU;Handle;Language;Title;Tags;Price\nmug-s;;;Big mug;new, sale;9,90\nmug-s;;DE;Humpen;;\n;pot;;Teapot;;\nnone;;;Nothing;;\n")})
		require.NoError(t, err)
		result.DryRun, result.Changes = false, nil
		return result
	}
	want := catalog.Result{Applied: 4, Unmatched: 1, Rejected: []catalog.Rejection{}, IgnoredFields: []string{"price.regular"}}
	assert.Equal(t, want, load(true))
	assert.Equal(t, "Mug", s.shown("mug", "en", "").Title)
	assert.Equal(t, want, load(false))
	assert.Equal(t, []string{"Big mug", "Humpen", "Humpen", "Big mug"}, s.titles("mug"))
	assert.Equal(t, []string{"new", "sale"}, s.shown("mug", "en", "").Tags)
	assert.Equal(t, "Teapot", s.shown("pot", "en", "").Title)

	preview, err := s.ImportFile(t.Context(), catalog.File{
		Source: "copy", Kind: message.Products, Table: true, DryRun: true, Body: strings.NewReader("Handle,Title,Price\npot,Pot,3\n"),
	})
	require.NoError(t, err)
	assert.Equal(t, []catalog.Change{
		{Kind: message.Products, ID: "from-json", Field: "name", From: []byte(`"Teapot"`), To: []byte(`"Pot"`)},
	}, preview.Changes)
}
