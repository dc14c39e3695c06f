package app_test

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

func TestAWebhookIsTakenInWhileWritersFillTheirPool(t *testing.T) {
	t.Parallel()
	const pushSources, pushes = 10, 40
	shop := shopsim.New(t, shopsim.Options{})
	yaml := serverWithShop(shop)
	for n := range pushSources {
		yaml += fmt.Sprintf("  notes%d: {type: push}\n", n)
	}
	server := apptest.Start(t, yaml+"limits: {query_timeout: 1h}\n")
	server.WaitReady()
	blocker, err := server.DB.Begin(t.Context())
	require.NoError(t, err)
	_, err = blocker.Exec(t.Context(), `SELECT udl_lock_numbering()`)
	require.NoError(t, err)

	var senders sync.WaitGroup
	defer senders.Wait()
	defer func() { assert.NoError(t, blocker.Rollback(context.Background())) }()
	for n := range pushes {
		senders.Go(func() {
			url, note := fmt.Sprintf("%s/_webhooks/notes%d/sync", server.URL, n%pushSources), `{"operation":"upsert","nodeType":"Note","nodeId":"a","data":{}}`
			reply, err := server.Try(http.MethodPost, url, note, apptest.Bearer(server.AdminToken)...)
			assert.NoError(t, err)
			assert.Equal(t, http.StatusAccepted, reply.Status)
		})
	}
	server.WaitSQL(`SELECT count(*) = 20 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`)

	webhook := shop.SignWebhook("products/delete", []byte(`{"id":1}`))
	var headers []string
	for name := range webhook.Header {
		headers = append(headers, name, webhook.Header.Get(name))
	}
	assert.Equal(t, http.StatusAccepted, server.Do(http.MethodPost, "/_webhooks/shop/sync", string(webhook.Body), headers...).Status)
}
