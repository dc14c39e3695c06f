package demo_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/demo"
	"github.com/udl-go/udl/internal/progress"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

// runningDemo is a demo that has printed its welcome.
type runningDemo struct {
	*apptest.Client
	welcome string
	stop    func()
}

func startDemo(t *testing.T, options demo.Options) runningDemo {
	t.Helper()
	options.Listen = apptest.FreeAddress(t)
	ctx, cancel := context.WithCancel(context.Background())
	var out apptest.Output
	var failure error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		failure = demo.Run(ctx, options, &out, progress.New(t.Output()))
	}()
	stop := sync.OnceFunc(func() {
		cancel()
		<-ended
		assert.NoError(t, failure)
	})
	t.Cleanup(stop)
	apptest.Eventually(t, func() error {
		select {
		case <-ended:
			require.FailNow(t, "the demo ended", "%v", failure)
		default:
		}
		if out.String() == "" {
			return errors.New("no welcome yet")
		}
		return nil
	})
	client := apptest.NewClient(t, "http://"+options.Listen)
	client.AdminToken = regexp.MustCompile(`Admin token +(\S+)`).FindStringSubmatch(out.String())[1]
	return runningDemo{Client: client, welcome: out.String(), stop: stop}
}

func TestDemoServesEditsAndStartsAgain(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("DATABASE_URL", "postgres://"+apptest.FreeAddress(t)+"/not_for_the_demo")
	own := filepath.Join(dir, "postgres", "data")
	require.NoError(t, os.MkdirAll(own, 0o700))
	const stock = "{ allShopifyProductVariants { sku price { amount } inventoryQuantity } }"

	first := startDemo(t, demo.Options{Products: 5, Still: true, DataDir: dir})
	assert.Equal(t, http.StatusOK, first.Get("/ready").Status)
	assert.Equal(t, http.StatusOK, first.Admin(http.MethodGet, "/admin/status", "").Status)
	offered := regexp.MustCompile(`-d '(.*)'`).FindStringSubmatch(first.welcome)[1]
	assert.Regexp(t, `^\{"data":\{"allShopifyProducts":\[\{"title":`, first.Do(http.MethodPost, "/graphql", offered).Body)
	var pictured struct {
		AllShopifyProducts []struct{ FeaturedImage struct{ URL string } }
	}
	first.QueryInto("{ allShopifyProducts { featuredImage { url } } }", &pictured)
	require.Len(t, pictured.AllShopifyProducts, 5)
	assert.Contains(t, first.Get(strings.TrimPrefix(pictured.AllShopifyProducts[0].FeaturedImage.URL, first.URL)).Body, "<svg")
	err := demo.Run(t.Context(), demo.Options{Listen: "127.0.0.1:0", DataDir: dir}, io.Discard, progress.New(io.Discard))
	require.ErrorContains(t, err, "another demo is running")
	generated := first.Query(stock)
	first.stop()

	live := startDemo(t, demo.Options{Products: 5, DataDir: dir})
	assert.Equal(t, first.AdminToken, live.AdminToken)
	apptest.Eventually(t, func() error {
		if live.Query(stock) == generated {
			return errors.New("no live edit has arrived")
		}
		return nil
	})
	live.stop()

	export := filepath.Join(dir, "products.csv")
	require.NoError(t, os.WriteFile(export, []byte("Handle,Title,Variant Price\nmug,Mug,2.755\n"), 0o600))
	merchant := startDemo(t, demo.Options{CSV: export, Currency: "kwd", Still: true, DataDir: dir})
	assert.JSONEq(t, `{"allShopifyProducts":[{"handle":"mug","variants":[{"price":{"amount":"2.755","currencyCode":"KWD"}}]}]}`,
		merchant.Query("{ allShopifyProducts { handle variants { price { amount currencyCode } } } }"))

	untouched, err := os.ReadDir(own)
	require.NoError(t, err)
	assert.Empty(t, untouched)
}

func TestDemoRefusesBadInputBeforeWritingAnything(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	drafts := filepath.Join(t.TempDir(), "drafts.csv")
	require.NoError(t, os.WriteFile(drafts, []byte("Handle,Title,Status,Variant Price\nmug,Mug,draft,1\n"), 0o600))

	for want, options := range map[string]demo.Options{
		"--listen: must be host:port": {Listen: "4000"},
		"--webhook: must be a URL":    {Listen: "127.0.0.1:0", Webhook: "localhost:3000/api/revalidate"},
		`--currency: "euro"`:          {Listen: "127.0.0.1:0", Currency: "euro"},
		"--csv: open":                 {Listen: "127.0.0.1:0", CSV: filepath.Join(dir, "missing.csv")},
		"both active and published":   {Listen: "127.0.0.1:0", CSV: drafts},
	} {
		options.DataDir = dir
		require.ErrorContains(t, demo.Run(t.Context(), options, io.Discard, progress.New(io.Discard)), want)
	}

	written, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, written)
}
