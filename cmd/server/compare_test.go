package main

import (
	"fmt"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/magentosim"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestCompareShowsWhereTheMirrorOfMagentoDiffers(t *testing.T) {
	t.Parallel()
	shop := magentosim.New(magentosim.Generate(4))
	shop.Configure(func(s *magentosim.Settings) { s.AllowBearer = true })
	shop.Tweak(1, func(p *magentosim.Product) { p.Links = []magentosim.Link{{Type: "related", Product: 2}} })
	server := httptest.NewServer(shop)
	t.Cleanup(server.Close)
	yaml := fmt.Sprintf("sources: {m: {type: magento, base_url: %q, bearer_token: %s, store_views: [de]}}", server.URL, magentosim.AccessToken)
	dir := apptest.Install(t, pgtest.EmptyURL(t), yaml).Dir
	fails(t, udl(t, dir, "check", "--compare"), "run udl sync first")
	fails(t, udl(t, dir, "check", "--compare", "--sample", "0"), "--sample must be at least 1")
	succeeds(t, udl(t, dir, "sync"))
	assert.Contains(t, succeeds(t, udl(t, dir, "check", "--compare")), "m, comparison: 4 of 4 are as the shop has them")

	shop.Tweak(1, func(p *magentosim.Product) { p.Price, p.Stock.Quantity, p.Links = 13, 2, nil })
	shop.Tweak(4, func(p *magentosim.Product) { p.Price = 40 })
	shop.Delete(2)
	shop.Add(magentosim.Product{ID: 99, SKU: "new", Price: 1, Stock: magentosim.Stock{Quantity: 1}})
	outcome := udl(t, dir, "check", "--compare")
	for _, line := range []string{
		`m, de, "harbour-mug-1": price.final is "12.50" in UDL and "13.00" in the shop`,
		`quantity is 5 in UDL and 2 in the shop`,
		`links.related is ["meadow-kettle-2"] in UDL and null in the shop`,
		`variants.summit-shirt-3-11-21 is "23.85" in UDL and "36.00" in the shop`,
		`"meadow-kettle-2": UDL has it and the shop does not`,
		`"new": the shop has it and UDL does not`,
		`1 of 5 are as the shop has them`,
	} {
		fails(t, outcome, line)
	}
}

func TestCompareShowsWhereTheMirrorOfShopifyDiffers(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	shop.Generate(shopsim.Catalog{Products: 5, Seed: 1})
	databaseURL := pgtest.URL(t)
	dir := apptest.Install(t, databaseURL, shopConfig(shop)).Dir
	succeeds(t, udl(t, dir, "sync"))
	assert.Contains(t, succeeds(t, udl(t, dir, "check", "--compare")), "are as the shop has them")

	_, err := pgtest.Connect(t, databaseURL).Exec(t.Context(), `UPDATE nodes SET data = data || '{"title":"Stale"}' WHERE type = 'ShopifyProductVariant'`)
	require.NoError(t, err)
	fails(t, udl(t, dir, "check", "--compare", "--sample", "2"), `title is "Stale" in UDL and "`)
}
