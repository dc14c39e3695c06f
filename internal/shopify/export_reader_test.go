package shopify

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/source"
)

const oneProduct = `{"id":"gid:\/\/shopify\/Product\/1","title":"Mug","status":"ACTIVE","published":true,"updatedAt":"2026-01-02T03:04:05Z","variantsCount":{"count":2}}
{"id":"gid:\/\/shopify\/MediaImage\/2","alt":"","image":{"url":"https:\/\/cdn.example.com\/mug.png"},"__parentId":"gid:\/\/shopify\/Product\/1"}
{"id":"gid:\/\/shopify\/Metafield\/3","namespace":"b","key":"b","type":"list.file_reference","value":"[\"gid:\/\/shopify\/Video\/9\"]","definition":{"access":{"storefront":"PUBLIC_READ"}},"__parentId":"gid:\/\/shopify\/Product\/1"}
{"id":"gid:\/\/shopify\/Metafield\/4","namespace":"a","key":"a","type":"json","value":"{}","definition":{"access":{"storefront":"PUBLIC_READ"}},"__parentId":"gid:\/\/shopify\/Product\/1"}
{"id":"gid:\/\/shopify\/ProductVariant\/5","position":2,"pricing":{"price":{"amount":"100.5","currencyCode":"EUR"}},"published":true,"product":{"id":"gid:\/\/shopify\/Product\/1","updatedAt":"2026-01-02T03:04:05Z"}}
{"id":"gid:\/\/shopify\/ProductVariant\/6","position":1,"pricing":{"price":{"amount":"9","currencyCode":"EUR"}},"published":true,"product":{"id":"gid:\/\/shopify\/Product\/1","updatedAt":"2026-01-02T03:04:05Z"}}
{"id":"gid:\/\/shopify\/MediaImage\/2","__parentId":"gid:\/\/shopify\/ProductVariant\/5"}
{"id":"gid:\/\/shopify\/InventoryLevel\/7?inventory_item_id=1","location":{"id":"gid:\/\/shopify\/Location\/10"},"quantities":[{"quantity":3}],"__parentId":"gid:\/\/shopify\/ProductVariant\/5"}
{"id":"gid:\/\/shopify\/InventoryLevel\/8?inventory_item_id=1","location":{"id":"gid:\/\/shopify\/Location\/9"},"quantities":[{"quantity":-1}],"__parentId":"gid:\/\/shopify\/ProductVariant\/5"}
`

func testSession(t require.TestingT, url string) session {
	settings := config.DefaultShopify("shop")
	settings.APIURL, settings.AdminAccessToken = url, "token"
	connector, err := New(&settings, "")
	require.NoError(t, err)
	return connector.sessionFor(shop{Currency: "EUR", Inventory: true, Locations: true})
}

func bodies(text string, promised int64) (lines [][]byte, err error) {
	for part, err := range readExport(strings.NewReader(text), promised) {
		if err != nil {
			return lines, err
		}
		lines = append(lines, part.Body)
	}
	return lines, nil
}

func TestProductIsTheSameInAnyLineOrder(t *testing.T) {
	t.Parallel()
	lines, err := bodies(oneProduct, 9)
	require.NoError(t, err)
	entityOf := func(t require.TestingT, lines [][]byte) source.Entity {
		whole, err := assembleProduct(lines)
		require.NoError(t, err)
		entity, err := testSession(t, "").productEntity(whole)
		require.NoError(t, err)
		return entity
	}
	want := entityOf(t, lines)
	assert.Contains(t, string(want.Nodes[0].Data),
		`{"minVariantPrice":{"amount":"9.00","currencyCode":"EUR"},"maxVariantPrice":{"amount":"100.50","currencyCode":"EUR"}}`)

	rapid.Check(t, func(t *rapid.T) {
		assert.Equal(t, want, entityOf(t, rapid.Permutation(lines).Draw(t, "order")))
	})
}

func TestProductIsDoubtedWhenItsLinesDescribeDifferentMoments(t *testing.T) {
	t.Parallel()
	locations := map[string]bool{"gid://shopify/Location/9": true, "gid://shopify/Location/10": true}
	trusted := func(text string) bool {
		whole, err := assembleProduct(bytes.Split(bytes.TrimSpace([]byte(text)), []byte("\n")))
		return err == nil && whole.consistent(locations)
	}
	assert.True(t, trusted(oneProduct))
	for _, edit := range [][2]string{
		{`"count":2`, `"count":3`},
		{`03:04:05Z`, `03:04:06Z`},
		{`MediaImage\/2`, `MediaImage\/22`},
		{`Location\/9`, `Location\/99`},
		{`ProductVariant\/5`, `ProductVariant\/55`},
		{`"position":2`, `"position":"second"`},
	} {
		assert.False(t, trusted(strings.Replace(oneProduct, edit[0], edit[1], 1)), edit[1])
	}
}

func TestExportCutAnywhereIsAnError(t *testing.T) {
	t.Parallel()
	for length := range len(oneProduct) - 1 {
		_, err := bodies(oneProduct[:length], 9)
		require.Error(t, err, "cut after %d bytes", length)
	}
}

func TestALineNestedWithoutEndIsAnError(t *testing.T) {
	t.Parallel()
	_, err := bodies(strings.Repeat("[", 20<<20), 1)
	require.ErrorContains(t, err, "line 1 is not JSON")
}

func FuzzExportReader(f *testing.F) {
	f.Add(oneProduct)
	f.Add(`{"id":"gid://shopify/Collection/1","published":true}` + "\r\n\n" + `{"id":"gid://shopify/Product/2","__parentId":"gid://shopify/Collection/1"}`)
	f.Add(`[1]` + "\n" + `{"id":7}`)
	f.Add(strings.Replace(oneProduct, `"100.5"`, `"-"`, 1))
	f.Add(strings.Replace(oneProduct, `"100.5"`, `null`, 1))
	f.Fuzz(func(t *testing.T, text string) {
		lines, err := bodies(text, 0)
		if err != nil {
			return
		}
		out := newHarvest(testSession(t, ""))
		if whole, err := assembleProduct(lines); err == nil && out.product(whole) != nil {
			assert.Empty(t, out.changes.Entities)
		}
		if whole, err := assembleCollection(lines); err == nil {
			require.NoError(t, out.collection(whole))
		}
		for _, entity := range out.changes.Entities {
			for _, node := range entity.Nodes {
				require.True(t, json.Valid(node.Data))
			}
		}
	})
}
