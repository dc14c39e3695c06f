package graph_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/read/refusal"
)

func numbered(count int, format string) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, format, n, n+1)
	}
	return text.String()
}

func nested(open, inner, end string, depth int) string {
	return strings.Repeat(open, depth) + inner + strings.Repeat(end, depth)
}

func TestOversizedQueriesAreRefusedBeforeAnyRead(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	for query, reason := range map[string]string{
		"{ __typename " + strings.Repeat(" ", 200_000) + "}":                               "limits.query_size",
		"{ allShopifyProducts " + nested("{ variants { product ", "{ id }", "}}", 7) + "}": "limits.query_depth",
		nested("{a", "", "}", 30_000):                                                      "limits.query_depth",
		"{" + numbered(3000, "a%[1]d: allShopifyProducts{id} ") + "}":                      "50 lists",
		"{" + numbered(3000, `a%[1]d: node(id: ""){id} `) + "}":                            "1000 aliases",
		"{ ...F0 }" + numbered(40, "fragment F%[1]d on Query { ...F%[2]d ...F%[2]d } ") +
			"fragment F40 on Query { __typename }": "20000 fields",
		"{ allShopifyProducts(filter: " + nested("{not:", "{}", "}", 10_000) + ") { id } }": "32 levels",
		"{ __schema { types " + nested("{ fields { type ", "{ name }", "}}", 6) + "} }":     "introspection",
	} {
		in.expectError(query, refusal.Limit, reason)
	}
	deep := `{"query": "query($f: ShopifyProductFilter) { allShopifyProducts(filter: $f) { id } }", "variables": {"f": ` +
		nested(`{"not":`, "{}", "}", 5000) + "}}"
	r, err := in.send(http.MethodPost, "", []byte(deep))
	require.NoError(t, err)
	assert.Contains(t, r.Errors[0].Message, "32 levels")
	assert.Zero(t, in.service.Stats().Nodes.Reads)

	in.expectError(`{ ...A } fragment A on Query { ...A }`, "", "within itself")
	in.expectError(`{ allShopifyProducts(filter: {or: [`+numbered(201, `{price: {eq: %[1]d}}`)+`]}) { id } }`, refusal.BadInput, "200 conditions")
	in.expectError(`{ allShopifyProducts(filter: {or: [`+strings.Repeat(`{not: {}}`, 5000)+`]}) { id } }`, refusal.BadInput, "200 conditions")
}

func TestQueriesJustWithinTheLimitsAreServed(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	assert.Empty(t, in.ask("{"+numbered(1000, `a%[1]d: shopifyProduct(shopifyId: "%[1]d") { title } `)+"}", nil).Errors)
	assert.Empty(t, in.ask("{ allShopifyProducts "+nested("{ variants { product ", "{ seo { title } }", "}}", 6)+"}", nil).Errors)
	assert.Empty(t, in.ask(`{ __schema { types { fields { args { type `+nested("{ ofType ", "{ name }", "}", 12)+`} } } } }`, nil).Errors)
	assert.Len(t, in.handles("allShopifyProducts(filter: "+nested("{not:", "{}", "}", 30)+")"), 3)
}

func crowdedShop(products int) *shop {
	s := newShop("shop")
	var members []int
	for n := 1; n <= products; n++ {
		s.product(n, shopdoc.Product{Title: fmt.Sprint("P", n), DescriptionHTML: strings.Repeat("x", 10_000)})
		members = append(members, n)
	}
	return s.collection(1, shopdoc.Collection{Handle: "all"}, members...)
}

func TestCyclicQueryIsRefusedBeforeItIsExecuted(t *testing.T) {
	t.Parallel()
	in := start(t, func(cfg *config.Config) { cfg.Limits.ResponseObjects = 50_000 }).save(crowdedShop(200))
	r := in.expectError("{ allShopifyProducts "+nested("{ collections { products ", "{ id }", "}}", 6)+"}", refusal.Limit, "limits.response_objects")
	assert.JSONEq(t, "null", string(r.Data))
	assert.Len(t, r.Errors, 1)
	assert.Len(t, in.handles("allShopifyProducts"), 200)
}

func TestResponseLimitCountsEveryAppearance(t *testing.T) {
	t.Parallel()
	in := start(t, func(cfg *config.Config) { cfg.Limits.ResponseObjects = 2600 }).save(crowdedShop(50))
	// 50 products, their 50 collections, and 50 products in each.
	assert.Empty(t, in.ask(`{ allShopifyProducts { collections { products { id } } } }`, nil).Errors)
	in.expectError(`{ allShopifyProducts { collections { products { id } } } allShopifyCollections { id } }`, refusal.Limit, "2600 objects")
	in.expectError(`{ allShopifyProducts { `+numbered(52, "a%[1]d: collections { id } ")+`} }`, refusal.Limit, "2600 objects")
}

func TestSlowQueryTimesOutWhileOthersAreServed(t *testing.T) {
	t.Parallel()
	patient := start(t).save(smallShop("shop"))
	hasty := startOn(t, patient.db, func(cfg *config.Config) { cfg.Limits.QueryTimeout = 200 * time.Millisecond })
	require.NoError(t, pgx.BeginFunc(t.Context(), patient.db, func(tx pgx.Tx) error {
		_, err := tx.Exec(t.Context(), "LOCK TABLE product_index")
		hasty.expectError(`{ allShopifyProducts { id } }`, refusal.Limit, "limits.query_timeout")
		patient.expect(`{ shopifyProduct(handle: "mug") { title } }`, `{"shopifyProduct": {"title": "Mug"}}`)
		return err
	}))
}
