package app_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestALookUpWhoseConnectionWentSilentIsDoneAgain(t *testing.T) {
	t.Parallel()
	shop, url := shopsim.New(t, shopsim.Options{}), pgtest.URL(t)
	proxy := apptest.NewDatabaseProxy(t, url)
	server := apptest.StartOn(t, proxy.URL, serverWithShop(shop))
	server.DB = pgtest.Connect(t, url)
	server.WaitReady()
	const sessions = `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND `
	server.WaitSQL(sessions + `application_name = 'udl sentinel' AND query <> '')`)

	// The look-up is caught waiting for a reply, and its session keeps the source's lock and gets the numbering lock.
	blocker, err := server.DB.Begin(t.Context())
	require.NoError(t, err)
	defer func() { _ = blocker.Rollback(context.Background()) }()
	_, err = blocker.Exec(t.Context(), `SELECT udl_lock_numbering()`)
	require.NoError(t, err)
	shop.CreateProduct(shopsim.Product{Title: "Mug"})
	server.WaitSQL(`SELECT udl_resync('shop') IS NOT NULL`)
	server.WaitSQL(sessions + `wait_event = 'advisory')`)
	proxy.Silence()
	require.NoError(t, blocker.Rollback(t.Context()))

	server.WaitSQL(`SELECT EXISTS (SELECT FROM shopify_products WHERE title = 'Mug')`)
}
