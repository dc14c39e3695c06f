package shopify_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/sim/shopsim"
)

func (d database) profile() (profile model.Profile) {
	require.NoError(d.t, json.Unmarshal(scalar[[]byte](d, `SELECT data FROM nodes WHERE type = 'UdlSource'`), &profile))
	return profile
}

// contexts returns the mirrored countries and languages, the default ones first.
func (d database) contexts() (countries, languages []string) {
	profile := d.profile()
	for _, each := range profile.Countries {
		countries = append(countries, each.Code)
	}
	for _, each := range profile.Locales {
		languages = append(languages, each.Code)
	}
	return countries, languages
}

// requireFaithfulEverywhere compares the mirror with the shop in every country and language.
func (m mirror) requireFaithfulEverywhere() {
	m.t.Helper()
	countries, languages := m.contexts()
	require.NotEmpty(m.t, countries)
	for _, country := range countries {
		for _, locale := range languages {
			want := m.shop.ExpectIn(shopsim.Headless, country, locale)
			if difference := gocmp.Diff(want, m.readIn(country, locale), cmpopts.EquateEmpty()); difference != "" {
				m.t.Fatalf("in %s and %s the mirror differs from the shop (-shop +mirror):\n%s", country, locale, difference)
			}
		}
	}
	require.Empty(m.t, m.texts(`SELECT id FROM nodes o WHERE type IN ('ShopifyPrices', 'ShopifyExclusion', 'ShopifyTranslation')
		AND NOT EXISTS (SELECT FROM nodes WHERE shopify_id = 'gid://shopify/' || split_part(o.id, ':', 4))`), "overlays without an owner")
}

const localQuery = `query @inContext(country: %s, language: %s) {
	products: allShopifyProducts(limit: 1000) { ...product }
	collections: allShopifyCollections(limit: 1000) { shopifyId handle title descriptionHtml image { altText } products(limit: 1000) { shopifyId } }
	%s
}
fragment product on ShopifyProduct {
	shopifyId handle title description descriptionHtml productType seo { title description } images { altText } metafields { ...metafield }
	variants {
		title selectedOptions { name value } metafields { ...metafield }
		price { amount currencyCode } compareAtPrice { amount } unitPrice { amount }
	}
}
fragment metafield on ShopifyMetafield { namespace key type value }`

type servedProduct struct {
	shopdoc.Product
	Variants []shopdoc.Variant `json:"variants"`
}

// readIn asks GraphQL for every product and collection. An unlisted product is in no list, so each is looked up.
func (m mirror) readIn(country, locale string) shopsim.LocalSnapshot {
	m.t.Helper()
	lookUps := m.texts(`SELECT format('p%s: shopifyProduct(handle: %s) { ...product }', row_number() OVER (), data -> 'handle')
		FROM nodes WHERE type = 'ShopifyProduct' AND NOT listed`)
	answer := []byte(m.Query(fmt.Sprintf(localQuery, country, strings.ToUpper(locale), strings.Join(lookUps, " "))))
	var lists struct {
		Products    []*servedProduct
		Collections []shopdoc.Collection
	}
	require.NoError(m.t, json.Unmarshal(answer, &lists))
	for i := range lookUps {
		var unlisted *servedProduct
		require.NoError(m.t, json.Unmarshal([]byte(gjson.GetBytes(answer, fmt.Sprint("p", i+1)).Raw), &unlisted))
		if unlisted != nil {
			lists.Products = append(lists.Products, unlisted)
		}
	}
	served := shopsim.LocalSnapshot{Products: map[string]shopsim.LocalProduct{}, Collections: map[string]shopsim.LocalCollection{}}
	for _, each := range lists.Products {
		served.Products[each.ShopifyID] = each.local()
	}
	for _, each := range lists.Collections {
		local := shopsim.LocalCollection{
			Handle: each.Handle, Title: each.Title, DescriptionHTML: each.DescriptionHTML, ImageAlt: orZero(orZero(each.Image).AltText),
		}
		for _, member := range each.Products {
			local.Products = append(local.Products, member.ShopifyID)
		}
		served.Collections[each.ShopifyID] = local
	}
	return served
}

func (p *servedProduct) local() shopsim.LocalProduct {
	local := shopsim.LocalProduct{
		Handle: p.Handle, Title: p.Title, Description: p.Description, DescriptionHTML: p.DescriptionHTML, ProductType: p.ProductType,
		SEO: shopsim.SEO{Title: orZero(p.SEO.Title), Description: orZero(p.SEO.Description)}, Metafields: plainValues(p.Metafields),
	}
	for _, image := range p.Images {
		local.ImageAlts = append(local.ImageAlts, orZero(image.AltText))
	}
	for _, each := range p.Variants {
		variant := shopsim.LocalVariant{
			Title: each.Title, Price: each.Price.Amount, Currency: each.Price.CurrencyCode, Metafields: plainValues(each.Metafields),
			CompareAtPrice: orZero(each.CompareAtPrice).Amount, UnitPrice: orZero(each.UnitPrice).Amount,
		}
		for _, selected := range each.SelectedOptions {
			variant.SelectedOptions = append(variant.SelectedOptions, shopsim.SelectedOption(selected))
		}
		local.Variants = append(local.Variants, variant)
	}
	return local
}

func orZero[T any](pointer *T) T { return *cmp.Or(pointer, new(T)) }

func plainValues(metafields []shopdoc.Metafield) map[string]string {
	values := map[string]string{}
	for _, each := range metafields {
		if !strings.HasSuffix(each.Type, "_reference") {
			values[each.Namespace+"."+each.Key] = each.Value
		}
	}
	return values
}
