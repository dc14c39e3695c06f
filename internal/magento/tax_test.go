package magento_test

import (
	"bytes"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

// withChoices is a shop whose view "de" shows a tax of 8.875%, which no rounded price of a cheap product reveals.
func withChoices() sim.Catalogue {
	mug, film, kit, sale, stamp := simple(1, "mug", 10), simple(2, "film", 0), simple(3, "kit", 40), simple(4, "sale", 40), simple(5, "stamp", 2)
	mug.FixedTax, mug.Tiers = 3, []sim.Tier{{Group: sim.AllGroups, Quantity: 5, Price: 9}}
	mug.CustomOptions = []sim.CustomOption{
		{ID: 1, Type: "field", Price: 150},
		{ID: 2, Type: "radio", Values: []sim.CustomOption{{ID: 1, Price: -1}, {ID: 2, Price: 10, Percent: true}}},
	}
	film.Type, film.Attributes["links_purchased_separately"], film.Downloads = "downloadable", sim.Plain("1"), []sim.Download{{ID: 1, Price: 80}}
	for i, bundle := range []*sim.Product{&kit, &sale} {
		bundle.Type, bundle.Attributes["price_type"] = "bundle", sim.Plain("1")
		bundle.BundleOptions = []sim.BundleOption{{ID: i + 1, Type: "radio", Required: true, Selections: []sim.Selection{
			{ID: 2*i + 1, Product: 1, Quantity: 1, Price: 7}, {ID: 2*i + 2, Product: 5, Quantity: 1, Price: 25, Percent: true},
		}}}
	}
	sale.Attributes["special_price"] = sim.Plain("50")
	stamp.Attributes["tax_class_id"], stamp.CustomOptions = sim.Plain("0"), []sim.CustomOption{{ID: 3, Type: "field", Price: 150}}
	catalogue := stocking(mug, film, kit, sale, stamp)
	catalogue.Views[1].TaxPercent = 8.875
	return catalogue
}

// surcharges lists what each choice of a product adds in the view "de".
func (b *broker) surcharges(sku string) []string {
	b.t.Helper()
	return b.texts(`
		SELECT coalesce(choice #>> '{price,amount}', choice ->> 'pricePercent' || '%', 'none')
		FROM nodes, jsonb_array_elements(data::jsonb -> 'options') option,
			jsonb_array_elements(coalesce(option -> 'values', jsonb_build_array(option))) choice
		WHERE scope = 'de' AND sku = $1`, sku)
}

func TestSurchargesAndTiersHaveTheTaxThatThePriceHas(t *testing.T) {
	t.Parallel()
	for name, route := range map[string]struct {
		serve func(*testing.T, sim.Catalogue) upstream
		sale  []string
	}{
		"stock API":     {serveShop, []string{"none", "none"}},
		"export module": {exporting, []string{"3.81", "5.44"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := startBroker(t, route.serve(t, withChoices()))
			b.assertField("de", "mug", "price", `{"regular":"13.89 EUR","final":"13.89 EUR","currency":"EUR","tiers":[{"quantity":5,"price":"12.80 EUR"}]}`)
			assert.Equal(t, []string{"163.31", "-1.09", "10%"}, b.surcharges("mug"))
			assert.Equal(t, []string{"87.10"}, b.surcharges("film"))
			assert.Equal(t, []string{"7.62", "10.89"}, b.surcharges("kit"))
			assert.Equal(t, route.sale, b.surcharges("sale"))
			assert.Equal(t, []string{"150.00"}, b.surcharges("stamp"))

			before := b.rowVersions()
			b.refresh("film")
			assert.Equal(t, before, b.rowVersions(), "a product without a price of its own is read alone")
		})
	}
}

func TestAPercentageOfABundleIsTheAmountThatTheCartAdds(t *testing.T) {
	t.Parallel()
	for name, route := range map[string]struct {
		serve     func(*testing.T, sim.Catalogue) upstream
		underRule []string
	}{
		"stock API":     {serveShop, []string{"7.62", "none", "none"}},
		"export module": {exporting, []string{"7.62", "8.71", "3.48"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			catalogue := withChoices()
			catalogue.Products[2].CustomOptions = []sim.CustomOption{{ID: 4, Type: "field", Price: 10, Percent: true}}
			b := startBroker(t, route.serve(t, catalogue))
			assert.Equal(t, []string{"7.62", "10.89", "4.36"}, b.surcharges("kit"))

			b.shop.SaveRule(sim.Rule{ID: 1, Percent: 20, Products: []int{3}})
			b.shop.Scan()
			b.poll()
			assert.Equal(t, route.underRule, b.surcharges("kit"))
		})
	}
}

func TestTierPricesAreConvertedAndTaxed(t *testing.T) {
	t.Parallel()
	products := tee()
	products[0].Price, products[0].Tiers = 50, []sim.Tier{{Group: sim.AllGroups, Quantity: 5, Percent: 10}}
	shop := serveShop(t, stocking(products...))
	shop.SaveView("de", func(v *sim.View) { v.DisplayCurrency, v.Rate, v.TaxPercent = "CHF", 0.9, 21 })
	startBroker(t, shop).assertField("de", "tee-s", "price",
		`{"regular":"54.45 CHF","final":"54.45 CHF","currency":"CHF","tiers":[{"quantity":5,"price":"49.01 CHF"}]}`)
}

func TestASurchargeWhoseTaxIsUnknownIsNeverGuessed(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, withChoices()))
	b.shop.Intercept(func(route string, r *http.Request) *sim.Fault {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); route == "graphql" && bytes.Contains(body, []byte("Witness")) {
			return &sim.Fault{Status: http.StatusOK, Body: `{"errors":[{"message":"Cannot query field price"}]}`}
		}
		return nil
	})
	b.shop.Save(2, func(p *sim.Product) { p.Downloads = []sim.Download{{ID: 1, Price: 8}} })
	b.pollPartly("learn the tax")
	assert.Equal(t, []string{"8.71"}, b.surcharges("film"), "it keeps the last rate")

	b.shop.Intercept(nil)
	b.shop.Save(2, func(p *sim.Product) { p.Attributes["tax_class_id"] = sim.Plain("7") })
	b.hurry()
	assert.Equal(t, []string{"none"}, b.surcharges("film"), "no product reveals the rate of that class")
	assert.Empty(t, b.warnings())
}
