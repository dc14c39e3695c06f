package graph_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/store"
)

var (
	modelCountries = []string{"IE", "CH", "DE"}
	modelLocales   = []string{"en", "de", "pt-BR"}
)

// worldProduct is a modelProduct with what differs by country and language.
type worldProduct struct {
	modelProduct
	hiddenIn []string
	// surcharges are added to each price.
	surcharges map[string]int
	// wordings are by locale, or by locale and country for a market's own.
	wordings map[string]modelWording
}

// modelWording leaves alone what is zero in it.
type modelWording struct {
	title  string
	rating int
	// prefix goes before each size.
	prefix string
	// swapped calls the sizes colours, and the colours sizes.
	swapped bool
}

func drawWorldProduct(t *rapid.T) worldProduct {
	p := worldProduct{modelProduct: drawProduct(t), surcharges: map[string]int{}, wordings: map[string]modelWording{}}
	for _, country := range modelCountries {
		if rapid.IntRange(0, 4).Draw(t, "hidden") == 4 {
			p.hiddenIn = append(p.hiddenIn, country)
		}
		if country != modelCountries[0] {
			p.surcharges[country] = rapid.IntRange(0, 5).Draw(t, "surcharge")
		}
	}
	for _, place := range []string{"de", "pt-BR", "de CH", "de IE", "en DE"} {
		if rapid.Bool().Draw(t, "translated") {
			p.wordings[place] = modelWording{
				title: rapid.SampledFrom([]string{"", "a", "é", "b%"}).Draw(t, "title"), rating: rapid.IntRange(0, 3).Draw(t, "rating"),
				prefix: rapid.SampledFrom([]string{"", "a"}).Draw(t, "prefix"), swapped: rapid.Bool().Draw(t, "swapped"),
			}
		}
	}
	return p
}

// seenFrom is the plain evaluation of a context.
func (p worldProduct) seenFrom(country, locale string) modelProduct {
	seen := p.modelProduct
	seen.variants = slices.Clone(p.variants)
	for i := range seen.variants {
		seen.variants[i].price += p.surcharges[country]
	}
	general, own := p.wordings[locale], p.wordings[locale+" "+country]
	for _, wording := range []modelWording{general, own} {
		if wording.title != "" {
			seen.title = wording.title
		}
		if wording.rating > 0 && p.rating > 0 {
			seen.rating = wording.rating
		}
	}
	for i, v := range seen.variants {
		if v.size = own.prefix + general.prefix + v.size; general.swapped != own.swapped {
			v.size, v.colour = v.colour, v.size
		}
		seen.variants[i] = v
	}
	return seen
}

func (w modelWording) reword(encoded json.RawMessage) json.RawMessage {
	var document shopdoc.Product
	if err := json.Unmarshal(encoded, &document); err != nil {
		panic(err)
	}
	if w.title != "" {
		document.Title = w.title
	}
	if w.rating > 0 && len(document.Metafields) > 0 {
		document.Metafields[0].Value = fmt.Sprint(w.rating)
	}
	if options := document.Options; len(options) > 0 {
		for i, size := range options[0].Values {
			options[0].Values[i] = w.prefix + size
		}
		if w.swapped {
			options[0].Name, options[1].Name = options[1].Name, options[0].Name
		}
	}
	return shopdoc.Encode(document)
}

func (s *shop) world(p worldProduct) {
	s.model(p.modelProduct)
	prices := map[string][]string{}
	for _, country := range modelCountries[1:] {
		if !slices.Contains(p.hiddenIn, country) {
			prices[country] = []string{}
			for _, v := range p.seenFrom(country, "en").variants {
				prices[country] = append(prices[country], fmt.Sprint(v.price, ".00"))
			}
		}
	}
	if s.prices(p.number, prices); p.hiddenIn != nil {
		s.exclude(p.number, p.hiddenIn...)
	}
	base := s.document(gid("Product", p.number))
	for _, locale := range modelLocales {
		translated, byCountry := p.wordings[locale].reword(base), map[string]json.RawMessage{}
		for _, country := range modelCountries {
			byCountry[country] = p.wordings[locale+" "+country].reword(translated)
		}
		if translation := shopdoc.NewTranslation(base, translated, byCountry); !translation.IsEmpty() {
			s.overlay(gid("Product", p.number), model.ShopifyTranslation, locale, translation)
		}
	}
}

func drawWorld(seed int) ([]worldProduct, *shop) {
	products, s := make([]worldProduct, 40), newShop("shop").abroad()
	for i := range products {
		products[i] = rapid.Custom(drawWorldProduct).Example(seed + i)
		products[i].number = i + 1
		s.world(products[i])
	}
	return products, s
}

// saveInPieces replaces an earlier state in a shuffled order, as a follower may, so the index cannot count on any.
func (in *instance) saveInPieces(before, after *shop) {
	in.save(before)
	rows := slices.Clone(after.rows)
	for _, row := range before.rows {
		if !slices.ContainsFunc(after.rows, func(kept store.Row) bool { return kept.ID == row.ID }) {
			rows = append(rows, store.Row{ID: row.ID})
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	for piece := range slices.Chunk(rows, 12) {
		var gone []string
		written := &shop{}
		for _, row := range piece {
			if row.Data == nil {
				gone = append(gone, row.ID)
			} else {
				written.rows = append(written.rows, row)
			}
		}
		in.save(written).remove(gone...)
	}
}

func TestSearchesInContextMatchAPlainEvaluation(t *testing.T) {
	t.Parallel()
	_, earlier := drawWorld(1000)
	products, s := drawWorld(0)
	in := start(t)
	in.saveInPieces(earlier, s)

	rapid.Check(t, func(t *rapid.T) {
		country, locale := rapid.SampledFrom(modelCountries).Draw(t, "country"), rapid.SampledFrom(modelLocales).Draw(t, "locale")
		var seen []modelProduct
		for _, p := range products {
			if !slices.Contains(p.hiddenIn, country) {
				seen = append(seen, p.seenFrom(country, locale))
			}
		}
		in.compareWith(t, seen, map[string]any{"country": country, "language": locale})
		in.compareDocuments(t, seen, within(fmt.Sprintf("country: %s, language: %q", country, locale),
			"allShopifyProducts { title variants { price { amount } selectedOptions { name value } } }"))
	})
}

// compareDocuments shows that what is served agrees with what was filtered by.
func (in *instance) compareDocuments(t *rapid.T, products []modelProduct, query string) {
	r, err := in.tryAsk(query, nil)
	require.NoError(t, err)
	var data struct {
		AllShopifyProducts []struct {
			Title    string
			Variants []shopdoc.Variant
		}
	}
	require.NoError(t, json.Unmarshal(r.Data, &data))
	require.Len(t, data.AllShopifyProducts, len(products))
	for i, p := range products {
		served := data.AllShopifyProducts[i]
		require.Equal(t, p.title, served.Title)
		require.Len(t, served.Variants, len(p.variants))
		for j, v := range p.variants {
			require.Equal(t, fmt.Sprint(v.price, ".00"), served.Variants[j].Price.Amount)
			require.ElementsMatch(t, []shopdoc.SelectedOption{{Name: "Size", Value: v.size}, {Name: "Colour", Value: v.colour}}, served.Variants[j].SelectedOptions)
		}
	}
}
