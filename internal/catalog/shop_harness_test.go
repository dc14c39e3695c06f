package catalog_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

const (
	oneShopify = "store: {type: shopify, store_domain: example.myshopify.com, admin_access_token: secret}"
	allCopy    = "copy: {type: catalog, target: store, override: [name, description, seo, images, tags, attributes]}"
)

// shopifySource stands for the connector, whose documents these tests write themselves.
type shopifySource struct{}

func (shopifySource) Info() source.Info { return source.Info{Name: "store", Type: config.TypeShopify} }

// A listing is a product as a sync reads it. One without a handle is gone.
type listing struct {
	number        int
	handle, title string
	skus          []string
	metafields    []shopdoc.Metafield
	// german and swiss are the shop's titles in German, and in German for Switzerland.
	german, swiss string
}

func (l listing) entity() source.Entity {
	key := fmt.Sprint("Product/", l.number)
	entity := source.Entity{Key: source.Key{Kind: "Product", ID: key}}
	if l.handle == "" {
		return entity
	}
	titled := func(title string) json.RawMessage {
		return shopdoc.Encode(shopdoc.Product{
			ShopifyID: "gid://shopify/" + key, Handle: l.handle, Title: title, SKUs: l.skus, Metafields: l.metafields,
			Description: "Own", DescriptionHTML: "<p>Own</p>", SEO: shopdoc.SEO{Description: new("Own summary")}, UpdatedAt: at(0),
		})
	}
	entity.Nodes = []source.Node{{Type: model.ShopifyProduct, Key: key, Data: titled(l.title)}}
	for i, sku := range l.skus {
		variant := shopdoc.Variant{SKU: &sku, Product: shopdoc.NewRef("gid://shopify/" + key)}
		entity.Nodes = append(entity.Nodes, source.Node{Type: model.ShopifyVariant, Key: fmt.Sprint("ProductVariant/", l.number*10+i), Data: shopdoc.Encode(variant)})
	}
	if l.german != "" {
		markets := map[string]json.RawMessage{}
		if l.swiss != "" {
			markets["CH"] = titled(l.swiss)
		}
		translation := shopdoc.NewTranslation(titled(l.title), titled(l.german), markets)
		entity.Nodes = append(entity.Nodes, source.Node{Type: model.ShopifyTranslation, Scope: "de", Key: key, Data: shopdoc.Encode(translation)})
	}
	return entity
}

func newShopify(t testing.TB, sources ...string) *shop {
	s := newShop(t, append([]string{oneShopify}, sources...)...)
	s.speak("en", "de", "pt-BR")
	return s
}

// speak stores the shop's languages, the primary one first, as the end of a sync does.
func (s *shop) speak(codes ...string) {
	s.t.Helper()
	profile := model.Profile{Name: "store", Type: config.TypeShopify, Ready: true}
	for i, code := range codes {
		profile.Locales = append(profile.Locales, model.Locale{Code: code, Default: i == 0})
	}
	_, err := store.Upsert(s.t.Context(), s.pool, []store.Row{{ID: model.ProfileID("store"), Type: model.ProfileType, Source: "store", Data: shopdoc.Encode(profile)}})
	require.NoError(s.t, err)
	require.NoError(s.t, s.Settle(s.t.Context()))
}

func (s *shop) trySync(listings ...listing) error {
	var entities []source.Entity
	for _, l := range listings {
		entities = append(entities, l.entity())
	}
	return store.Write(s.t.Context(), s.pool, func(tx pgx.Tx) error {
		_, err := store.NewMirror(tx, shopifySource{}).Under(s.Catalog).Replace(s.t.Context(), entities)
		return err
	})
}

func (s *shop) sync(listings ...listing) {
	s.t.Helper()
	require.NoError(s.t, s.trySync(listings...))
}

// shown returns a product as a reader gets it in a language and a country.
func (s *shop) shown(handle, language, country string) (product shopdoc.Product) {
	s.t.Helper()
	var base []byte
	var translation shopdoc.Translation
	require.NoError(s.t, s.pool.QueryRow(s.t.Context(), `SELECT p.data, coalesce(t.data, '{}') FROM nodes p
		LEFT JOIN nodes t ON t.entity = p.entity AND t.type = 'ShopifyTranslation' AND t.scope = $2
		WHERE p.type = 'ShopifyProduct' AND p.handle = $1`, handle, language).Scan(&base, &translation))
	require.NoError(s.t, json.Unmarshal(translation.In(country, base), &product))
	return product
}

// titles gives a product's in English, German, Swiss German and Portuguese.
func (s *shop) titles(handle string) []string {
	s.t.Helper()
	return []string{s.shown(handle, "en", "").Title, s.shown(handle, "de", "").Title, s.shown(handle, "de", "CH").Title, s.shown(handle, "pt-BR", "").Title}
}

func (s *shop) shopNodes() []string {
	return s.column(`SELECT id || ' ' || entity || ' ' || data::text FROM nodes WHERE source = 'store' ORDER BY id`)
}
