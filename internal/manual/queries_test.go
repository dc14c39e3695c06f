package manual_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/apptest"
)

func TestEveryQueryInTheReferenceFindsSomethingOnTheDemo(t *testing.T) {
	t.Parallel()
	shopify, magento := startDemo(t), startDemo(t, "--magento")
	asked := 0
	for _, page := range pages(t, "README.md", "docs/*.md") {
		for _, query := range blocksOf(read(t, page)) {
			if query.language != "graphql" {
				continue
			}
			demo := shopify
			if strings.Contains(strings.ToLower(query.text), "catalog") {
				demo = magento
			}
			var data map[string]any
			demo.QueryInto(query.text, &data)
			for field, value := range data {
				assert.NotEmpty(t, value, "%s in %s", field, page)
			}
			asked++
		}
	}
	require.Positive(t, asked)
}

func startDemo(t *testing.T, flags ...string) *apptest.Client {
	t.Helper()
	demo := apptest.Spawn(t, apptest.Command(t, t.TempDir(), append([]string{"demo", "--still", "--listen", "127.0.0.1:0"}, flags...)...))
	t.Cleanup(func() { assert.Zero(t, demo.Terminate()) })
	return apptest.NewClient(t, demo.WaitOutput(`GraphQL +(\S+)/graphql`)[1])
}
