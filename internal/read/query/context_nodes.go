package query

import (
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/local"
)

// perShop selects a value of the shop that the row n belongs to.
func (b *builder) perShop(value func(shop local.Shop) string) string {
	sql := "CASE n.source"
	for _, shop := range b.context {
		sql += " WHEN " + b.bind(shop.Source, "text") + " THEN " + b.bind(value(shop), "text")
	}
	return sql + " END"
}

// localNodes translates every document. Only a free-form field can name a price or a reference, so only then does it do the rest.
func (b *builder) localNodes() string {
	country, locale := b.perShop(func(shop local.Shop) string { return shop.Country }), b.perShop(func(shop local.Shop) string { return shop.Locale })
	joins, shown, prices, wording := "", "true", "NULL", "NULL"
	switch b.nodeType {
	case model.ShopifyProduct, model.ShopifyVariant:
		product := "n.id"
		if b.nodeType == model.ShopifyVariant {
			product = "udl_variant_product(n.source, n.data)"
		}
		joins, shown = b.joinPrices(product), b.shown("n.source", product)
		prices = "(SELECT data -> 'countries' -> " + country + " FROM nodes WHERE id = udl_overlay_id(" + product + ", 'ShopifyPrices', ''))"
		if b.nodeType == model.ShopifyVariant && b.readsAnyField {
			wording = b.wording(product)
		}
	case model.ShopifySellingPlanGroup:
		shown = "NOT udl_is_hidden(n.id, " + country + ")"
	case model.ShopifyFile:
		// Only a file that an excluded product or its variant names can be hidden, and the function is slow.
		shown = `CASE WHEN n.id IN (SELECT unnest(referrer.refs) FROM product_exclusions x JOIN nodes product ON product.id = x.product
			JOIN nodes referrer ON referrer.id = ANY(product.refs || product.id) WHERE ` + b.excludes() + ") THEN NOT udl_is_hidden(n.id, " + country + ") ELSE true END"
	}
	data := fmt.Sprintf("udl_translated(n.data, coalesce(translation.data, n.data -> 'translations' -> %s), %s)", locale, country)
	if b.readsAnyField {
		// The fence makes the document once for each row, however often the statement names it.
		joins += fmt.Sprintf(" CROSS JOIN LATERAL (SELECT udl_localized(%s, %s, %s, %s) AS data OFFSET 0) whole", data, prices, wording, b.unsold("n.source", "n.refs"))
		data = "whole.data"
	}
	return fmt.Sprintf(`SELECT n.id, n.type, n.source, n.scope, n.sku, n.listed, n.refs, coalesce(translation.handle, n.handle) AS handle, %s AS data
		FROM nodes n LEFT JOIN nodes translation ON translation.id = udl_overlay_id(n.id, 'ShopifyTranslation', %s) %s WHERE %s`, data, locale, joins, shown)
}

func (b *builder) mayLackProducts() bool {
	return slices.ContainsFunc(b.context, local.Shop.MayLackProducts)
}

// unsold selects those of some ids, all of one shop, that its country does not sell.
func (b *builder) unsold(source, ids string) string {
	if !b.mayLackProducts() {
		return "'{}'::text[]"
	}
	sql := "CASE " + source
	for _, shop := range b.context {
		if shop.MayLackProducts() {
			sql += fmt.Sprintf(" WHEN %s THEN udl_unsold(%s, %s, %t)", b.bind(shop.Source, "text"), ids, b.bind(shop.Country, "text"), shop.Priced)
		}
	}
	return sql + " ELSE '{}' END"
}

// CollectionSize is the number of a collection's products that the country shows.
func CollectionSize() Field {
	size := Document("productsCount").AsNumber()
	stored := size.value
	size.value = func(b *builder) string {
		if !b.mayLackProducts() {
			return stored(b)
		}
		const members = `ARRAY(SELECT t.source || ':ShopifyProduct::Product/' || split_part(member ->> 'shopifyId', '/', 5)
			FROM jsonb_array_elements(udl_json_list(t.data -> 'products')) member)`
		return "(" + stored(b) + " - cardinality(" + b.unsold("t.source", members) + "))"
	}
	return size
}

// withoutHiddenItems follows the items of a metafield, and leaves out the gids of what the country does not sell.
func (b *builder) withoutHiddenItems() string {
	if !b.mayLackProducts() {
		return ""
	}
	unsold := b.inSomeShop(func(shop local.Shop) string {
		if !shop.MayLackProducts() {
			return ""
		}
		id := "udl_overlay_owner(" + b.bind(shop.Source+":::", "text") + " || substr(item, length('gid://shopify/') + 1))"
		return fmt.Sprintf("udl_unsold(ARRAY[%s], %s, %t) <> '{}'", id, b.bind(shop.Country, "text"), shop.Priced)
	})
	return " JOIN (SELECT) shown ON CASE WHEN starts_with(item, 'gid://shopify/Product') THEN NOT " + unsold + " ELSE true END"
}
