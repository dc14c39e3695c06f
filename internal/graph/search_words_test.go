package graph_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model/shopdoc"
)

// titled makes a product of each title, which is also its handle.
func (s *shop) titled(titles ...string) *shop {
	for _, title := range titles {
		s.product(len(s.rows)+1000, shopdoc.Product{Handle: title, Title: title})
	}
	return s
}

// expectFullMatches takes texts with the handles that have all their words, in any order.
func (in *instance) expectFullMatches(wanted map[string][]string) {
	in.t.Helper()
	for text, want := range wanted {
		assert.ElementsMatch(in.t, want, in.handles(fmt.Sprintf(`searchShopifyProducts(text: "%s", match: ALL_WORDS)`, text)), text)
	}
}

func TestWordsAreFoundInAnySpelling(t *testing.T) {
	t.Parallel()
	coded := variant("HG774410", "1", true, "Colour", "Crimson")
	coded.Barcode = new("4006381333931")
	in := start(t).save(newShop("shop").
		product(1, shopdoc.Product{Handle: "hoodie", Title: "Trail Hoodie"}, coded, variant("12.345/678", "1", true, "Colour", "Teal")).
		product(2, shopdoc.Product{Handle: "shell", Title: "Shell", Description: "Made of Gore-Tex."}, variant("ABCDEF", "1", true, "Title", "Default Title")).
		titled("Linen Dress", "Two Dresses", "Berry Bowl", "Winterjacke", "Jacke", "Goretex Boot", "Salt & Pepper", "Flask 500ml", "Flask 5000 ml",
			"Bar Stool", "Barstool", "Worktable", "Adjustable Lamp", "Down Vest", "Wool Vest", "T-Shirt", "The Who"))
	in.expectFullMatches(map[string][]string{
		"crimson hoodie": {"hoodie"}, "default": {},
		"dresses": {"Linen Dress", "Two Dresses"}, "dress": {"Linen Dress", "Two Dresses"}, "berries": {"Berry Bowl"},
		"jacke": {"Winterjacke", "Jacke"}, "winter jacke": {"Winterjacke"}, "table": {"Worktable"},
		"goretex": {"shell", "Goretex Boot"}, "gore-tex": {"shell", "Goretex Boot"}, "gore tex": {"shell", "Goretex Boot"},
		"barstools": {"Bar Stool", "Barstool"}, "bar stools": {"Bar Stool", "Barstool"}, "tshirt": {"T-Shirt"},
		"774410": {"hoodie"}, "hg-774410": {"hoodie"}, "HG 774 410": {"hoodie"}, "4006381333931": {"hoodie"}, "4 006381 333931": {"hoodie"},
		"12345678": {"hoodie"}, "12-345-678": {"hoodie"}, "abc-def": {"shell"}, "HG774411": {},
		"salt and pepper": {"Salt & Pepper"}, "500 ml": {"Flask 500ml"}, "5000ml": {"Flask 5000 ml"}, "down vest": {"Down Vest"}, "the": {"The Who"},
	})
}

func TestSynonymsFindEachOtherWithoutASync(t *testing.T) {
	t.Parallel()
	plain := start(t).save(newShop("shop").titled("Grey Sofa", "Two Couches", "Couch Cover", "White T-Shirt", "Band Tee", "Trash Can", "Waste Bin", "Café Table"))
	in := startOn(t, plain.db, func(cfg *config.Config) {
		cfg.Search.Synonyms = [][]string{{"Sofa", "couch", "settee"}, {"tee", "t-shirt"}, {"trash can", "waste bin"}, {"CAFÉ", "bistro"}}
	})
	in.expectFullMatches(map[string][]string{
		"sofa": {"Grey Sofa", "Two Couches", "Couch Cover"}, "settees": {"Grey Sofa", "Two Couches", "Couch Cover"}, "grey couch": {"Grey Sofa"},
		"white tee": {"White T-Shirt"}, "band t-shirt": {"Band Tee"}, "trash can": {"Trash Can", "Waste Bin"}, "trash": {"Trash Can"}, "bistro": {"Café Table"},
	})
	assert.Equal(t, "Grey Sofa", in.handles(`searchShopifyProducts(text: "sofa")`)[0], "the word as it was typed ranks first")
	plain.expectFullMatches(map[string][]string{"sofa": {"Grey Sofa"}})
}

func TestEveryScriptIsFolded(t *testing.T) {
	t.Parallel()
	const thaiShirt, thaiTiger = "เสื้อยืดสีแดง", "เสือดาวอ้วน"
	in := start(t).save(newShop("shop").titled("ПЛАТЬЕ", "Ёлка", "ΦΌΡΕΜΑ", "ՇԱՊԻԿ", "ŁÓDŹ", "قَمِيص، أزرق", "שִׂמְלָה", thaiShirt, thaiTiger,
		"ເສື້ອແດງ", "អាវក្រហម", "အင်္ကျီအနီ", "赤いシャツ", "ツシャ", "女士冬季外套", "겨울 재킷"))
	in.expectFullMatches(map[string][]string{
		"платье": {"ПЛАТЬЕ"}, "елка": {"Ёлка"}, "φορεμα": {"ΦΌΡΕΜΑ"}, "շապիկ": {"ՇԱՊԻԿ"}, "lodz": {"ŁÓDŹ"},
		"قميص ازرق": {"قَمِيص، أزرق"}, "שמלה": {"שִׂמְלָה"}, "สีแดง": {thaiShirt}, "เสื้อ": {thaiShirt}, "ແດງ": {"ເສື້ອແດງ"}, "ក្រហម": {"អាវក្រហម"},
		"အနီ": {"အင်္ကျီအနီ"}, "シャツ": {"赤いシャツ"}, "ｼｬﾂ": {"赤いシャツ"}, "女士外套": {"女士冬季外套"}, "재킷": {"겨울 재킷"},
	})
	assert.Equal(t, []string{"女士冬季外套"}, in.handles(`searchShopifyProducts(text: "黑色外套")`))
}

func TestWordsFollowTheShopsLanguage(t *testing.T) {
	t.Parallel()
	in := start(t).save(speaking("de").titled("Armbanduhr", "Winterjacke", "Buch")).save(speaking("ru").titled("Красный чайник")).save(speaking("fr").titled("Thé vert"))
	for arguments, want := range map[string]string{
		`source: "de", text: "uhren"`: "Armbanduhr", `source: "de", text: "jacken für den winter"`: "Winterjacke", `source: "de", text: "Bücher"`: "Buch",
		`source: "ru", text: "красные чайники"`: "Красный чайник", `source: "fr", text: "les thés verts"`: "Thé vert",
	} {
		assert.Equal(t, []string{want}, in.handles(`searchShopifyProducts(match: ALL_WORDS, `+arguments+`)`), arguments)
	}
}

func TestCatalogWords(t *testing.T) {
	t.Parallel()
	in := startCatalog(t)
	in.importCatalog("pim", message.Products, `"id":30,"sku":"HG774410","name":"Buch","price":{"regular":1},
		"description":"<style>.zebra{}</style><p>B&auml;cker</p><p>Caf&#233;</p><script>tracker()</script>{{widget type=\"banner\"}}"`)
	for arguments, want := range map[string]string{
		`text: "bäcker"`: "HG774410", `text: "cafe"`: "HG774410", `text: "774410"`: "HG774410",
		`text: "zebra"`: "", `text: "tracker"`: "", `text: "widget"`: "", `text: "banner"`: "",
		`text: "Büchern", storeView: "de"`: "HG774410", `text: "Büchern"`: "", `text: "green hats"`: "hat",
	} {
		assert.Equal(t, want, in.skus("searchCatalogProducts("+arguments+") { nodes { sku } }"), arguments)
	}
}

func TestPartialMatchesFollowTheFullOnes(t *testing.T) {
	t.Parallel()
	s := newShop("shop").
		product(1, shopdoc.Product{Title: "Red Wool Scarf", Vendor: "Acme"}, variant("RED-WOOL", "30", true)).
		product(2, shopdoc.Product{Title: "Wool Scarf", Vendor: "Brew"}, variant("2", "20", true)).
		product(3, shopdoc.Product{Title: "Red Kettle", Vendor: "Brew"}, variant("3", "10", true)).
		product(4, shopdoc.Product{Title: "Wool Hat", Vendor: "Acme"}, variant("4", "5", true)).
		product(5, shopdoc.Product{Title: "Wool Mittens", Vendor: "Acme"}, variant("5", "6", true))
	for i := range 10 {
		s.titled(fmt.Sprint("Tin Mug ", i))
	}
	in := start(t).save(s.titled("Tin Plate"))
	for arguments, want := range map[string][]string{
		`text: "scarf wool red"`:                       {"red-wool-scarf", "wool-scarf", "red-kettle", "wool-hat", "wool-mittens"},
		`text: "scarf wool red", sort: {field: PRICE}`: {"red-wool-scarf", "wool-hat", "wool-mittens", "red-kettle", "wool-scarf"},
		`text: "scarf wool red", match: ALL_WORDS`:     {"red-wool-scarf"},
		`text: "purple scarf"`:                         {"wool-scarf", "red-wool-scarf"},
		`text: "red wool"`:                             {"red-wool-scarf"},
		`text: "tin mug", offset: 9`:                   {"Tin Mug 9"},
	} {
		assert.Equal(t, want, in.handles("searchShopifyProducts("+arguments+")"), arguments)
	}
	in.expect(`{ all: searchShopifyProducts(text: "red scarf") { totalCount exactCount facets(names: "vendor") { values { value count } } }
		brew: searchShopifyProducts(text: "red scarf", filter: {vendor: {eq: "Brew"}}) { totalCount exactCount }
		full: searchShopifyProducts(text: "tin mug") { totalCount exactCount } }`,
		`{"all": {"totalCount": 3, "exactCount": 1, "facets": [{"values": [{"value": "Brew", "count": 2}, {"value": "Acme", "count": 1}]}]},
		  "brew": {"totalCount": 2, "exactCount": 0}, "full": {"totalCount": 10, "exactCount": 10}}`)
}

func TestManyPartialMatchesAreAllListed(t *testing.T) {
	t.Parallel()
	s := newShop("shop").titled("Enamel Jug", "Enamel Mug")
	for i := range 1100 {
		s.titled(fmt.Sprint("Mug ", i))
	}
	start(t).save(s).expect(`{ searchShopifyProducts(text: "enamel mug", first: 3) { totalCount exactCount nodes { handle } } }`,
		`{"searchShopifyProducts": {"totalCount": 1102, "exactCount": 1, "nodes": [{"handle": "Enamel Mug"}, {"handle": "Enamel Jug"}, {"handle": "Mug 0"}]}}`)
}
