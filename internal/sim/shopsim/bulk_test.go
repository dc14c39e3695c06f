package shopsim_test

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

const titlesExport = `{ products { edges { node { title } } } }`

func TestExportFile(t *testing.T) {
	shop := open(t, shopsim.Options{})
	product := shop.CreateProduct(shopsim.Product{Title: "Mug", Variants: []*shopsim.Variant{{Stock: []shopsim.Stock{{Available: 2}}}}})
	started := shop.startExport(`query Named { products(first: 1) { edges { cursor node { id variants { edges { node {
		id inventoryItem { tracked inventoryLevels { edges { node { __typename } } } }
	} } } } } } }`)
	assert.Equal(t, "CREATED", at(started, "bulkOperation.status"))
	assert.Equal(t, "0", at(started, "bulkOperation.objectCount"))

	done := shop.awaitExport(started)
	_, body, err := shop.get(at(done, "url"))
	require.NoError(t, err)
	parent, variant := product.GID(), product.Variants[0].GID()
	assert.Equal(t, strings.ReplaceAll(`{"id":"`+parent+`"}
{"id":"`+variant+`","inventoryItem":{"tracked":true},"__parentId":"`+parent+`"}
{"__typename":"InventoryLevel","__parentId":"`+variant+`"}
`, "/", `\/`), string(body))
	assert.Equal(t, "3", at(done, "objectCount"))
	assert.Equal(t, "1", at(done, "rootObjectCount"))
	assert.Equal(t, strconv.Itoa(len(body)), at(done, "fileSize"))

	empty := shop.awaitExport(shop.startExport(`{ products(query: "id:1") { edges { node { id } } } }`))
	assert.Equal(t, "COMPLETED", at(empty, "status"))
	assert.Nil(t, at(empty, "url"))
}

func TestLineOrders(t *testing.T) {
	shop := open(t, shopsim.Options{})
	for _, title := range []string{"a", "b"} {
		shop.CreateProduct(shopsim.Product{Title: title, Variants: []*shopsim.Variant{
			{Options: []string{title + "1"}}, {Options: []string{title + "2"}},
		}})
	}
	for order, want := range map[shopsim.LineOrder][]any{
		shopsim.Grouped:       {"a", "a1", "a2", "b", "b1", "b2"},
		shopsim.Interleaved:   {"a", "b", "a1", "b1", "a2", "b2"},
		shopsim.ChildrenFirst: {"a1", "b1", "a2", "b2", "a", "b"},
	} {
		shop.SetLineOrder(order)
		assert.Equal(t, want, at(shop.export(`{ products { edges { node { id title variants { edges { node { title } } } } } } }`), "title"))
	}
}

func TestRefusedExports(t *testing.T) {
	shop := open(t, shopsim.Options{})
	each := func(connection, inner string) string { return connection + " { edges { node { id " + inner + " } } } " }
	const location = `(id: "gid://shopify/Location/1")`
	for query, want := range map[string]string{
		`{`:                              "Invalid bulk query",
		`{ shop { id } }`:                "at least one connection",
		`{ products { nodes { id } } }`:  "'edges' > 'node'",
		`{ node` + location + `{ id } }`: "top level `node`",
		`mutation { bulkOperationCancel` + location + `{ __typename } }`:                                                                   "Only `query`",
		"{" + each("products", "") + each("files", "") + "}":                                                                               "one top-level field",
		`{ products { edges { node { key: id ` + each("media", "") + `} } } }`:                                                             "without 'id': products",
		"{" + each("collections", each("products", each("variants", each("media", "")))) + "}":                                             "depth greater than 2",
		`{ nodes(ids: []) { ... on Product {` + each("media", "") + `} } }`:                                                                "top level `nodes`",
		"{" + each("products", each("media", "")+each("metafields", "")+each("collections", "")+each("variants", each("media", ""))) + "}": "more than 5",
	} {
		refused := shop.startExport(query)
		assert.Equal(t, "INVALID", at(refused, "userErrors.0.code"), query)
		assert.Contains(t, at(refused, "userErrors.0.message"), want)
	}
	assert.Empty(t, shop.Exports())
}

func TestHeldExportIsTheStateAtItsStart(t *testing.T) {
	shop := open(t, shopsim.Options{})
	p := shop.createProducts("A", "B")
	shop.HoldExports()
	started := shop.startExport(titlesExport)
	require.NoError(t, shop.UpdateProduct(p[0].ID, func(p *shopsim.Product) { p.Title = "Edited" }))
	require.NoError(t, shop.DeleteProduct(p[1].ID))
	running := shop.pollExport(started)
	assert.Equal(t, "RUNNING", at(running, "status"))
	assert.Nil(t, at(running, "url"))

	shop.ReleaseExports()
	assert.Equal(t, []any{"A", "B"}, at(shop.download(at(shop.awaitExport(started), "url")), "title"))
	assert.Equal(t, []any{"Edited"}, at(shop.export(titlesExport), "title"))
}

func TestSlotsAndCancelling(t *testing.T) {
	shop := open(t, shopsim.Options{})
	cancel := func(started any) any {
		return at(shop.data(`mutation($id: ID!) { bulkOperationCancel(id: $id) { bulkOperation { status } userErrors { message } } }`,
			object{"id": at(started, "bulkOperation.id")}), "bulkOperationCancel")
	}
	shop.HoldExports()
	shop.StartForeignExports(4)
	ours := shop.startExport(titlesExport)
	sixth := shop.startExport(titlesExport)
	assert.Equal(t, "OPERATION_IN_PROGRESS", at(sixth, "userErrors.0.code"))
	assert.Contains(t, at(sixth, "userErrors.0.message"), at(ours, "bulkOperation.id"))

	assert.Equal(t, "CANCELING", at(cancel(ours), "bulkOperation.status"))
	assert.Equal(t, "CANCELED", at(shop.awaitExport(ours), "status"))
	assert.Contains(t, at(cancel(ours), "userErrors.0.message"), "cannot be canceled")

	ours = shop.startExport(titlesExport)
	assert.Equal(t, 1, shop.CancelExports())
	assert.Nil(t, at(shop.awaitExport(ours), "errorCode"))
	const running = `{ bulkOperations(first: 9, query: "operation_type:query AND status:running") { nodes { id } } }`
	assert.Len(t, at(shop.data(running, nil), "bulkOperations.nodes"), 4)
	shop.FinishForeignExports()
	assert.Empty(t, at(shop.data(running, nil), "bulkOperations.nodes"))
}

func TestFailedExports(t *testing.T) {
	shop := open(t, shopsim.Options{})
	shop.createProducts("A", "B", "C", "D")
	shop.CaptureWebhooks(true)

	shop.FailExports(shopsim.ExportFault{Root: "products", ErrorCode: "INTERNAL_SERVER_ERROR"})
	failed := shop.awaitExport(shop.startExport(titlesExport))
	assert.Equal(t, "FAILED", at(failed, "status"))
	assert.Nil(t, at(failed, "url"))
	assert.Equal(t, []any{"A", "B"}, at(shop.download(at(failed, "partialDataUrl")), "title"))
	finish := bodyOf(t, shop.TakeWebhooks()[0])
	assert.Equal(t, []any{"failed", "internal_server_error", nil}, []any{finish["status"], finish["error_code"], finish["completed_at"]})

	shop.FailExports(shopsim.ExportFault{NoWebhook: true})
	assert.Len(t, shop.export(titlesExport), 4)
	assert.Empty(t, shop.TakeWebhooks())

	shop.TimeOutExportsAbove(3)
	assert.Equal(t, "TIMEOUT", at(shop.awaitExport(shop.startExport(titlesExport)), "errorCode"))
	assert.Len(t, shop.export(`{ products(query: "-title:A") { edges { node { id } } } }`), 3)

	shop.RevokeScopes("read_files")
	assert.Equal(t, "ACCESS_DENIED", at(shop.awaitExport(shop.startExport(`{ files { edges { node { id } } } }`)), "errorCode"))
}

func TestDownloads(t *testing.T) {
	shop := open(t, shopsim.Options{})
	shop.createProducts("A", "B", "C", "D")
	shop.FailExports(shopsim.ExportFault{BrokenDownloads: 1, ShortDownloads: 1})
	url, _ := at(shop.awaitExport(shop.startExport(titlesExport)), "url").(string)

	_, _, err := shop.get(url)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assert.Len(t, shop.download(url), 2)
	assert.Len(t, shop.download(url), 4)

	request, err := http.NewRequest(http.MethodGet, url+"x", nil)
	require.NoError(t, err)
	request.Header.Set("X-Shopify-Access-Token", shopsim.AdminToken)
	answer, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, answer.Body.Close())
	downloads := shop.Downloads()
	assert.False(t, downloads[2].SentToken)
	assert.Equal(t, shopsim.Download{Export: shop.Exports()[0].ID, SentToken: true, Status: http.StatusForbidden}, downloads[3])

	shop.Advance(8 * 24 * time.Hour)
	status, _, err := shop.get(url)
	require.NoError(t, err)
	assert.Equal(t, http.StatusBadRequest, status)
}

func BenchmarkExport(b *testing.B) {
	shop := testShop{shopsim.New(b, shopsim.Options{}), b}
	shop.Generate(shopsim.BenchmarkCatalog(10_000))
	for b.Loop() {
		done := shop.awaitExport(shop.startExport(`{ products { edges { node {
			id handle title descriptionHtml tags status updatedAt
			media { edges { node { id alt preview { image { url width height } } } } }
			variants { edges { node { id title sku price inventoryQuantity selectedOptions { name value } } } }
		} } } }`))
		require.Equal(b, "100000", at(done, "objectCount"))
		b.SetBytes(shop.Exports()[0].Bytes)
	}
}
