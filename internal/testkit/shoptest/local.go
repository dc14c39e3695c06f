package shoptest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/sim/shopsim"
)

const localQuery = `query @inContext(country: %s, language: %s) {
	products: allShopifyProducts(source: %[3]q, limit: 1000) { ...product }
	collections: allShopifyCollections(source: %[3]q, limit: 1000) {
		shopifyId handle title descriptionHtml image { altText } products(limit: 1000) { shopifyId }
	}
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

// ServedIn asks GraphQL for every product and collection of a source, in the form of the shop's ExpectIn.
// An unlisted product is in no list, so each is looked up.
func ServedIn(t testing.TB, ask func(query string) string, db dbgen.DBTX, source, country, locale string) shopsim.LocalSnapshot {
	t.Helper()
	var lookUps []string
	require.NoError(t, db.QueryRow(t.Context(), `SELECT ARRAY(
		SELECT format('p%s: shopifyProduct(source: %s, handle: %s) { ...product }', row_number() OVER (), to_json(source), data -> 'handle')
		FROM nodes WHERE source = $1 AND type = 'ShopifyProduct' AND NOT listed)`, source).Scan(&lookUps))
	answer := []byte(ask(fmt.Sprintf(localQuery, country, strings.ToUpper(locale), source, strings.Join(lookUps, " "))))
	var lists struct {
		Products    []*servedProduct
		Collections []shopdoc.Collection
	}
	require.NoError(t, json.Unmarshal(answer, &lists))
	for i := range lookUps {
		var unlisted *servedProduct
		require.NoError(t, json.Unmarshal([]byte(gjson.GetBytes(answer, fmt.Sprint("p", i+1)).Raw), &unlisted))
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

func plainValues(metafields []shopdoc.Metafield) map[string]string {
	values := map[string]string{}
	for _, each := range metafields {
		if !strings.HasSuffix(each.Type, "_reference") {
			values[each.Namespace+"."+each.Key] = each.Value
		}
	}
	return values
}
