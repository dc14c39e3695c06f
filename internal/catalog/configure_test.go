package catalog_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
)

// pull imports as the engine does for a pulling source.
func (s *shop) pull(kind message.Kind, fields ...string) (applied int, rejected []error) {
	s.t.Helper()
	var messages []json.RawMessage
	for _, each := range fields {
		messages = append(messages, json.RawMessage(s.stamped(each)))
	}
	s.inTx(func(tx pgx.Tx) (err error) {
		applied, rejected, err = s.ImportTx(s.t.Context(), tx, "shop", nil, []source.Import{{Kind: string(kind), Messages: messages}})
		return err
	})
	return applied, rejected
}

func (s *shop) storeViews() []string {
	return s.column(`SELECT concat_ws(' ', scope, data ->> 'locale', data ->> 'currency') FROM nodes WHERE type = 'UdlStoreView' ORDER BY 1`)
}

func TestACMSOverridesMagentoUntilItIsDisabled(t *testing.T) {
	t.Parallel()
	s := newShop(t, oneMagento, textCMS)
	s.setViews("shop", model.StoreView{Code: "default", Currency: "USD"})
	s.pull(message.Products, `"id":7,"storeView":"default","replace":true,"sku":"mug","description":"Magento 1","price":{"regular":10}`)
	s.send("cms", message.Products, `"id":"story","sku":"mug","description":"CMS"`)
	s.pull(message.Products, `"id":7,"storeView":"default","replace":true,"sku":"mug","description":"Magento 2","price":{"regular":11}`)

	mug := s.product("mug")
	assert.Equal(t, []string{"CMS", "11.00", "USD"}, []string{*mug.Description, mug.Price.Final.Amount, mug.Price.Currency})

	origins, err := catalog.Origins(t.Context(), s.pool, "default", "mug")
	require.NoError(t, err)
	require.Len(t, origins, 3)
	assert.Equal(t, []any{"description", "cms", "story", []string{"shop"}}, []any{origins[0].Field, origins[0].Source, origins[0].ExternalID, origins[0].Shadows})
	assert.Equal(t, []string{"price.regular", "shop", "default", at(3)},
		[]string{origins[1].Field, origins[1].Source, origins[1].StoreView, origins[1].ModifiedAt.Format("2006-01-02T15:04:05.999999999Z07:00")})
	_, err = catalog.Origins(t.Context(), s.pool, "default", "cup")
	require.ErrorIs(t, err, catalog.ErrNoProduct)

	s.configure(oneMagento, "cms: {type: catalog, override: [description], enabled: false}")
	assert.Equal(t, "Magento 2", *s.product("mug").Description)
	s.configure(oneMagento, textCMS)
	assert.Equal(t, "CMS", *s.product("mug").Description)
	s.configure(oneMagento, "cms: {type: catalog, override: [name]}")
	assert.Equal(t, "Magento 2", *s.product("mug").Description)
}

func TestRankingAndReplacingSourcesKeepsIDs(t *testing.T) {
	t.Parallel()
	s := newShop(t, "erp: {type: catalog}", lowPIM)
	s.send("pim", message.Products, `"id":1,"sku":"mug","name":"PIM"`, `"id":2,"sku":"cup"`)
	s.send("erp", message.Products, `"id":1,"sku":"mug","name":"ERP"`)
	mug, cup := s.id("mug"), s.id("cup")
	assert.Equal(t, "ERP", *s.product("mug").Name, "a tie goes to the first name")

	s.configure("erp: {type: catalog}", "pim: {type: catalog, priority: 1}")
	assert.Equal(t, "PIM", *s.product("mug").Name)

	s.configure("erp: {type: catalog}", "pim: {type: catalog, enabled: false}")
	assert.Equal(t, []string{"mug"}, s.skus("default"))
	assert.Equal(t, "ERP", *s.product("mug").Name)

	s.configure("erp: {type: catalog, enabled: false}", "pim: {type: catalog, enabled: false}")
	assert.Empty(t, s.column(`SELECT id FROM nodes`))

	s.configure("erp: {type: catalog, enabled: false}", lowPIM)
	assert.Equal(t, []string{mug, cup}, []string{s.id("mug"), s.id("cup")})
}

func TestASourceMissingFromTheConfigIsKeptUntilForgotten(t *testing.T) {
	t.Parallel()
	s := newShop(t, highERP, lowPIM)
	s.send("pim", message.Products, `"id":1,"sku":"mug","name":"PIM"`)
	s.send("erp", message.Categories, `"id":1,"productPositions":{"1":1}`)
	s.send("erp", message.Products, `"id":1,"sku":"mug","name":"ERP","categoryIds":[1]`, `"id":2,"sku":"cup"`)

	before := s.version()
	s.configure(lowPIM)
	s.forget("never-there")
	assert.Equal(t, before, s.version())

	s.forget("erp")
	assert.Equal(t, []string{"mug"}, s.skus("default"))
	assert.Equal(t, "PIM", *s.product("mug").Name)
	assert.Empty(t, s.column(`SELECT entity FROM (
		SELECT entity FROM catalog_layers UNION SELECT entity FROM catalog_members
		UNION SELECT entity FROM catalog_mentions UNION SELECT category FROM catalog_positions) e WHERE entity LIKE 'erp:%'`))
	_, err := s.Import(t.Context(), "erp", message.Products, strings.NewReader(s.stamped(`"id":1`)))
	require.ErrorIs(t, err, catalog.ErrForgotten)
}

func TestAnOlderInstanceProjectsByTheNewerConfig(t *testing.T) {
	t.Parallel()
	older := newShop(t, highERP, lowPIM)
	require.NoError(t, catalog.New(older.pool).Configure(t.Context(), parseConfig(t, "", highERP, "pim: {type: catalog, priority: 9}")))
	older.send("pim", message.Products, `"id":1,"sku":"mug","name":"PIM"`)
	older.send("erp", message.Products, `"id":1,"sku":"mug","name":"ERP"`)
	assert.Equal(t, "PIM", *older.product("mug").Name)
}

func TestGoingPublicHidesTheQuantitiesOfEverySource(t *testing.T) {
	t.Parallel()
	s := newShop(t, highERP, lowPIM)
	s.send("pim", message.Products, `"id":1,"sku":"mug","stock":{"quantity":4711}`)
	s.send("erp", message.Products, `"id":1,"sku":"cup","stock":{"quantity":4711}`)
	assert.InDelta(t, 4711, *s.product("mug").Stock.Quantity, 0)

	require.NoError(t, s.Configure(t.Context(), parseConfig(t, "public: true", lowPIM)))
	assert.False(t, s.holds("4711"))
	assert.True(t, s.product("cup").Stock.InStock)

	before := s.version()
	s.send("pim", message.Products, `"id":1,"stock":{"quantity":3}`)
	assert.Equal(t, before, s.version())
	s.send("pim", message.Products, `"id":1,"stock":{"quantity":0}`)
	assert.False(t, s.product("mug").AvailableForSale)
}

func TestStoreViewsComeAndGo(t *testing.T) {
	t.Parallel()
	s := newShop(t, oneMagento, textCMS)
	us := model.StoreView{Code: "default", Locale: "en_US", Currency: "USD"}
	s.setViews("shop", us)
	s.send("cms", message.Products, `"id":1,"sku":"mug","description":"CMS"`)
	_, rejected := s.pull(message.Products, `"id":7,"sku":"mug","price":{"regular":5}`, `"id":8,"storeView":"de"`)
	require.Len(t, rejected, 1)
	require.ErrorContains(t, rejected[0], `products 8: storeView: "de" is not a store view of source shop; its views are: default`)

	s.setViews("shop", us, model.StoreView{Code: "de", Locale: "de_DE", Currency: "EUR"})
	assert.Equal(t, []string{"de de_DE EUR", "default en_US USD"}, s.storeViews())
	assert.Equal(t, "CMS", *s.productIn("de", "mug").Description)

	before := s.version()
	s.configure(oneMagento, textCMS)
	assert.Equal(t, before, s.version(), "a restart must keep the views that were found")

	s.setViews("shop", model.StoreView{Code: "de", Currency: "CHF"})
	assert.Equal(t, []string{"de CHF"}, s.storeViews())
	assert.Empty(t, s.skus("default"))
	assert.Equal(t, "CHF", s.productIn("de", "mug").Price.Currency)
}

func TestASyncRepairsAHandEdit(t *testing.T) {
	t.Parallel()
	s := newShop(t, oneMagento)
	s.setViews("shop", model.StoreView{Code: "default"})
	s.pull(message.Products, `"id":7,"sku":"mug","name":"Mug"`)
	s.column(`UPDATE nodes SET data = data || '{"name":"Edited"}' WHERE sku = 'mug' RETURNING id`)

	applied, _ := s.pull(message.Products, `"id":7,"sku":"mug","name":"Mug"`)
	assert.Zero(t, applied)
	assert.Equal(t, "Mug", *s.product("mug").Name)
}

func TestAPullThatChangesNothingRewritesNoLayer(t *testing.T) {
	t.Parallel()
	s := twoCurrencyShop(t)
	const rowVersions = `SELECT xmin::text FROM catalog_layers`
	messages := []string{`"id":7,"storeView":"default","replace":true,"sku":"mug","price":{"regular":9,"currency":"USD"}`, `"id":7,"storeView":"de","deleted":true`}
	s.pull(message.Products, messages...)
	before := s.column(rowVersions)
	s.pull(message.Products, messages...)
	assert.Equal(t, before, s.column(rowVersions))
}

func TestAPulledMessageMayBeAheadOfTheClock(t *testing.T) {
	t.Parallel()
	s := twoCurrencyShop(t)
	s.clock = 50 * 365 * 24 * 3600
	applied, _ := s.pull(message.Products, `"id":7,"sku":"mug"`)
	assert.Equal(t, 1, applied)
}
