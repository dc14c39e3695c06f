package graph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
)

func speaking(code string) *shop {
	return newShop(code).profile(model.Profile{Ready: true, Locales: []model.Locale{{Code: code, Default: true}}})
}

func TestAMeasureIsNotACode(t *testing.T) {
	t.Parallel()
	in := start(t).save(newShop("shop").titled("Bottle 1.5 l", "Barrel 15 l", "Pipe 1/2 in", "Pipe 12 in", "Puzzle 1000").
		product(1, shopdoc.Product{Handle: "valve", Title: "Valve"}, variant("AB34", "1", true)))
	in.expectFullMatches(map[string][]string{
		"1.5 l": {"Bottle 1.5 l"}, "1,5l": {"Bottle 1.5 l"}, "1/2 pipe": {"Pipe 1/2 in"}, "1,000 puzzle": {"Puzzle 1000"}, "ab-3-4": {"valve"},
	})
}

func TestABarcodeIsFoundWithAnyLeadingZeros(t *testing.T) {
	t.Parallel()
	coded := variant("A", "1", true)
	coded.Barcode = new("012345678905")
	in := start(t).save(newShop("shop").product(1, shopdoc.Product{Handle: "jam", Title: "Jam"}, variant("B", "1", true), coded))
	for _, text := range []string{"12345678905", "0012345678905", "00012345678905", "0 012345 678905"} {
		in.expect(`{ searchShopifyProducts(text: "`+text+`") { exactCount hits { variant { sku } } } }`,
			`{"searchShopifyProducts": {"exactCount": 1, "hits": [{"variant": {"sku": "A"}}]}}`)
	}
}

func TestEnglishPluralsThatNoStemJoins(t *testing.T) {
	t.Parallel()
	in := start(t).save(newShop("shop").titled("Silk Scarf", "Two Scarves", "Knife", "Bookshelf", "TV Stand", "DVD", "DVDs Box", "Women's Coat"))
	in.expectFullMatches(map[string][]string{
		"scarf": {"Silk Scarf", "Two Scarves"}, "scarves": {"Silk Scarf", "Two Scarves"}, "knives": {"Knife"}, "bookshelves": {"Bookshelf"},
		"tvs": {"TV Stand"}, "dvds": {"DVD", "DVDs Box"}, "woman coat": {"Women's Coat"},
	})
}

func TestTwoLettersBeforeAnotherWordAreAWholeWord(t *testing.T) {
	t.Parallel()
	in := start(t).save(newShop("shop").titled("Dr Boots", "Dress Boots"))
	in.expectFullMatches(map[string][]string{"dr boots": {"Dr Boots"}, "boots dr": {"Dr Boots", "Dress Boots"}})
}

func TestWhatIsWrittenOntoAWordDoesNotHideIt(t *testing.T) {
	t.Parallel()
	const oil, scarf, cream, shirt = "Huile d'olive", "L’écharpe", "Crème L'Oréal", "القميص الأزرق"
	in := start(t).save(speaking("fr").titled(oil, "Olive verte", scarf, "Écharpe", cream, "Loreal Paris", "Aujourd'hui", "Acme™ Perceuse")).
		save(speaking("ar").titled(shirt, "قميص", "کیف ۵۰"))
	for arguments, want := range map[string][]string{
		`"fr", text: "olives"`: {oil, "Olive verte"}, `"fr", text: "écharpe"`: {scarf, "Écharpe"}, `"fr", text: "l'écharpe"`: {scarf, "Écharpe"},
		`"fr", text: "loreal"`: {cream, "Loreal Paris"}, `"fr", text: "crème l'oréal"`: {cream}, `"fr", text: "aujourd'hui"`: {"Aujourd'hui"},
		`"fr", text: "acmetm"`: {},
		`"ar", text: "قميص"`:   {shirt, "قميص"}, `"ar", text: "القميص"`: {shirt, "قميص"}, `"ar", text: "كيف 50"`: {"کیف ۵۰"},
	} {
		assert.ElementsMatch(t, want, in.handles(`searchShopifyProducts(match: ALL_WORDS, source: `+arguments+`)`), arguments)
	}
}

func TestALongTitleWithoutSpacesFindsItsProduct(t *testing.T) {
	t.Parallel()
	const title = "เสื้อยืดผู้ชายแขนสั้นคอกลมผ้าฝ้ายแท้สีแดงเข้มใส่สบายระบายอากาศได้ดีมาก"
	start(t).save(newShop("shop").titled(title, "เสื้อยืด")).expectFullMatches(map[string][]string{title: {title}})
}
