package follow_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
)

const shopQuery = `{
	allShopifyProducts { id title internal { contentDigest } variants { sku price { amount } } collections { handle } }
	allShopifyCollections { handle products { handle } }
	searchShopifyProducts(first: 5) { totalCount facets { name values { value count } } }
}`

func mirror(t *testing.T, products int) (*shopsim.Shop, *apptest.Server) {
	shop := shopsim.New(t, shopsim.Options{})
	shop.Generate(shopsim.Catalog{Products: products})
	server := apptest.Start(t, feedtest.ShopYAML(shop)+withSockets)
	server.WaitReady()
	server.WaitSQL("SELECT NOT udl_landing()")
	return shop, server
}

func syncFully(t *testing.T, server *apptest.Server) {
	t.Helper()
	require.Equal(t, http.StatusAccepted, server.Admin(http.MethodPost, "/admin/sources/shop/sync?full=true", "").Status)
	require.NoError(t, jobs.AwaitSync(t.Context(), server.DB, "shop", func(jobs.Progress) {}))
	server.WaitSQL("SELECT NOT udl_landing()")
}

func TestAFollowerAnswersAsItsRemoteDoesAfterTimeOffline(t *testing.T) {
	t.Parallel()
	shop, remote := mirror(t, 20)
	follower := apptest.Start(t, "remote: {url: 'http://"+apptest.FreeAddress(t)+"'}")
	assert.Equal(t, "SOURCE_NOT_READY", follower.GraphQL(shopQuery, nil).Errors[0].Extensions.Code)
	follower.RestartWith(following(remote))
	follower.WaitQuery(shopQuery, remote.Query(shopQuery))

	random := rand.New(rand.NewPCG(1, 2))
	for i, offline := range []string{"24 hours", "31 days"} {
		follower.Stop()
		for range 10 {
			shop.RandomEdit(random)
		}
		shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("New ", i)})
		require.NoError(t, shop.DeleteProduct(shop.Products()[0].ID))
		syncFully(t, remote)
		passOn(t, remote, offline)

		follower.Restart()
		awaitEqual(t, follower, remote)
		assert.JSONEq(t, remote.Query(shopQuery), follower.Query(shopQuery))
		assert.Equal(t, offline == "31 days", strings.Contains(follower.Log(), "loading everything again"))
	}
}

func TestAFullSyncRepairsAnEditInSQLForFollowersToo(t *testing.T) {
	t.Parallel()
	_, remote := mirror(t, 3)
	follower := apptest.Start(t, following(remote))
	original := remote.Query(shopQuery)

	feedtest.Exec(t, remote.DB, `UPDATE nodes SET data = data || '{"title":"Wrong"}' WHERE type = 'ShopifyProduct'`)
	feedtest.Exec(t, remote.DB, `DELETE FROM nodes WHERE type = 'ShopifyProductVariant'`)
	edited := remote.Query(shopQuery)
	assert.Contains(t, edited, "Wrong")
	follower.WaitQuery(shopQuery, edited)

	syncFully(t, remote)
	assert.JSONEq(t, original, remote.Query(shopQuery))
	follower.WaitQuery(shopQuery, original)
}

func TestARestartedFollowerKeepsItsCopyOfTheCatalogue(t *testing.T) {
	t.Parallel()
	remote := apptest.Start(t, "sources: {pim: {type: catalog}}")
	reply := remote.Admin(http.MethodPost, "/import/pim/products", `[{"id":"1","modifiedAt":"2020-01-01T00:00:00Z","sku":"mug","name":"Mug"}]`)
	require.Equal(t, http.StatusOK, reply.Status, reply.Body)
	follower := apptest.Start(t, following(remote))
	awaitEqual(t, follower, remote)

	remote.Stop()
	follower.Restart()
	assert.Equal(t, contents(t, remote.DB), contents(t, follower.DB))
}
