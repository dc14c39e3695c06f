package graph_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/graph"
	"github.com/udl-go/udl/internal/model/shopdoc"
)

// sortedShop has four of each type, numbered 1 to 4, and each field puts them in another order.
func sortedShop() *shop {
	s := newShop("shop")
	day := func(days ...int) func(int) string {
		return func(i int) string { return fmt.Sprintf("2026-01-%02dT00:00:00Z", days[i]) }
	}
	for i := range 4 {
		of := func(texts string) string { return strings.Fields(texts)[i] }
		v := variant(of("S4 S1 S2 S3"), of("9 100 20 3"), i%2 == 0)
		v.Title, v.InventoryQuantity = of("c D a B"), new([]int32{10, 9, -1, 100}[i])
		s.product(i+1, shopdoc.Product{
			Title: of("Éclair apple Fig date"), Handle: of("h3 h1 h2 h4"), Vendor: of("b C D a"), ProductType: of("D c a B"),
			CreatedAt: day(2, 1, 4, 3)(i), UpdatedAt: day(1, 3, 2, 4)(i), PublishedAt: new(day(4, 3, 2, 1)(i)),
		}, v)
		s.collection(i+1, shopdoc.Collection{Title: of("b A d C"), Handle: of("h4 h2 h3 h1"), UpdatedAt: day(2, 3, 1, 4)(i)},
			[]int{1, 2, 3, 4}[:[]int{3, 4, 2, 1}[i]]...)
		s.node(gid("MediaImage", i+1), shopdoc.File{MediaContentType: of("VIDEO FILE MODEL_3D IMAGE"), URL: new(of("u2 u4 u1 u3"))})
		s.node(gid("Location", i+1), shopdoc.Location{Name: of("dock Annex Cellar barn")})
	}
	return s
}

func TestEverySortFieldWorks(t *testing.T) {
	t.Parallel()
	in := start(t).save(sortedShop())
	in.exec(`UPDATE nodes SET data = data || jsonb_build_object('position', (ARRAY[2, 10, 1, 3])[left(right(id, 3), 1)::int])
		WHERE type = 'ShopifyProductVariant'`)
	ascending := map[string]map[string]string{
		"ShopifyProduct": {
			"TITLE": "2413", "HANDLE": "2314", "VENDOR": "4123", "PRODUCT_TYPE": "3421", "PRICE": "4132",
			"AVAILABLE_FOR_SALE": "2413", "CREATED_AT": "2143", "UPDATED_AT": "1324", "PUBLISHED_AT": "4321",
		},
		"ShopifyProductVariant": {"TITLE": "3412", "SKU": "2341", "PRICE": "4132", "POSITION": "3142", "INVENTORY_QUANTITY": "3214"},
		"ShopifyCollection":     {"TITLE": "2143", "HANDLE": "4231", "UPDATED_AT": "3124", "PRODUCTS_COUNT": "4312"},
		"ShopifyFile":           {"MEDIA_CONTENT_TYPE": "2431", "URL": "3142"},
		"ShopifyLocation":       {"NAME": "2431"},
	}
	order := func(nodeType, field, direction string) (numbers []byte) {
		r := in.ask(fmt.Sprintf(`{ all: all%ss(sort: {field: %s, order: %s}) { id } }`, nodeType, field, direction), nil)
		require.Empty(t, r.Errors)
		var data struct{ All []struct{ ID string } }
		require.NoError(t, json.Unmarshal(r.Data, &data))
		for _, node := range data.All {
			numbers = append(numbers, node.ID[strings.Index(node.ID, "/")+1])
		}
		return numbers
	}

	sdl, err := graph.SDL()
	require.NoError(t, err)
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: sdl})
	for nodeType, orders := range ascending {
		for _, value := range schema.Types[nodeType+"SortField"].EnumValues {
			want := []byte(orders[value.Name])
			assert.Equal(t, string(want), string(order(nodeType, value.Name, "ASC")), "%s %s", nodeType, value.Name)
			if slices.Reverse(want); value.Name == "AVAILABLE_FOR_SALE" {
				// Ties go by id in both directions.
				want = []byte("1324")
			}
			assert.Equal(t, string(want), string(order(nodeType, value.Name, "DESC")), "%s %s descending", nodeType, value.Name)
		}
	}
}
