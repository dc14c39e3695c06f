package demo_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/demo"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

func TestAPriceEditReachesTheWebhookSignedWithThePrintedSecret(t *testing.T) {
	t.Parallel()
	type call struct {
		body   []byte
		header http.Header
	}
	calls := make(chan call, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil {
			calls <- call{body, r.Header}
		}
	}))
	t.Cleanup(receiver.Close)
	dir := t.TempDir()
	export := filepath.Join(dir, "products.csv")
	require.NoError(t, os.WriteFile(export, []byte("Handle,Title,Variant SKU,Variant Price\nmug,Mug,MUG-1,12.50\n"), 0o600))
	running := startDemo(t, demo.Options{CSV: export, Still: true, Webhook: receiver.URL, DataDir: dir})
	verifier, err := standardwebhooks.NewWebhook(regexp.MustCompile(`Signed with +(\S+)`).FindStringSubmatch(running.welcome)[1])
	require.NoError(t, err)
	edit := func(token, form string) int {
		headers := append(apptest.Bearer(token), "Content-Type", "application/x-www-form-urlencoded")
		return running.Do(http.MethodPost, "/demo/price", form, headers...).Status
	}

	assert.Equal(t, http.StatusUnauthorized, edit("wrong", "sku=MUG-1&price=1.00"))
	assert.Equal(t, http.StatusBadRequest, edit(running.AdminToken, "sku=MUG-1&price=cheap"))
	assert.Equal(t, http.StatusNotFound, edit(running.AdminToken, "sku=CUP-1&price=1.00"))
	require.Equal(t, http.StatusNoContent, edit(running.AdminToken, "sku=MUG-1&price=9.90"))

	apptest.Eventually(t, func() error {
		select {
		case got := <-calls:
			require.NoError(t, verifier.Verify(got.body, got.header))
			price := running.Query(`{ shopifyProductVariant(sku: "MUG-1") { price { amount } } }`)
			if strings.Contains(price, "9.90") {
				return nil
			}
		default:
		}
		return errors.New("no call has followed the new price")
	})
}
