package app_test

import (
	"context"
	"log/slog"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestWebhookIsRefusedInTimeWhileTheDatabaseHangs(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	proxy := apptest.NewDatabaseProxy(t, pgtest.URL(t))
	// With every other limit out of reach, only the webhook's own can end the wait.
	server := apptest.StartOn(t, proxy.URL+"&connect_timeout=3600", serverWithShop(shop)+"limits: {query_timeout: 1h}\n")
	server.WaitReady()
	webhook := shop.SignWebhook("products/delete", []byte(`{"id":1}`))
	var headers []string
	for name := range webhook.Header {
		headers = append(headers, name, webhook.Header.Get(name))
	}

	thaw := proxy.Freeze()
	reply := server.Do(http.MethodPost, "/_webhooks/shop/sync", string(webhook.Body), headers...)
	thaw()

	assert.Equal(t, http.StatusServiceUnavailable, reply.Status)
}

func TestServerOutlastsAnOutageThatBeginsAsItStartsToServe(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	proxy := apptest.NewDatabaseProxy(t, pgtest.URL(t))
	earlier := apptest.StartOn(t, proxy.URL, serverWithShop(shop))
	earlier.WaitReady()
	earlier.Stop()
	cfg := earlier.Config
	cfg.Sources = cfg.Sources[1:]
	instance, err := app.Open(t.Context(), cfg, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	listeners, err := app.Listen(t.Context(), cfg)
	require.NoError(t, err)

	proxy.Cut()
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error, 1)
	go func() { served <- instance.Serve(ctx, listeners) }()
	earlier.WaitStatus("/ready", http.StatusServiceUnavailable)
	proxy.Restore()

	earlier.WaitReady()
	shop.CreateProduct(shopsim.Product{Title: "Mug"})
	earlier.WaitSQL("SELECT udl_resync('shop', 'full') IS NOT NULL")
	earlier.WaitSQL("SELECT EXISTS (SELECT FROM shopify_products WHERE title = 'Mug')")
	earlier.WaitSQL("SELECT state = 'paused' FROM sync_status WHERE source = 'notes'")
	stop()
	assert.NoError(t, <-served)
	assert.NoError(t, instance.Close())
}
