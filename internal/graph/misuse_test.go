package graph_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/refusal"
)

func TestValuesThatPostgresRefusesAreNoOutage(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop")).putPushSource("feed", "{}").putPushed("Review", "a", `{"rating":4}`)

	r, err := in.send(http.MethodPost, "", []byte(`{"variables": {"n": 1e999999},
		"query": "query($n: JSON) { allNodes(type: \"Review\", where: [{field: \"rating\", eq: $n}]) { id } }"}`))
	if assert.NoError(t, err) && assert.Len(t, r.Errors, 1) {
		assert.Equal(t, refusal.BadInput, r.Errors[0].Extensions.Code)
	}
	// Folding spells each Korean syllable as three letters.
	assert.Empty(t, in.handles(`searchShopifyProducts(text: "`+strings.Repeat("한", 400)+`")`))
}

func TestIntrospectionBelowTheRootIsRefused(t *testing.T) {
	t.Parallel()
	start(t).expectError(`{ shopifyProduct(handle: "mug") { __schema { types { name } } } }`, refusal.BadInput, "has no field __schema")
}

func TestARepeatedMistakeDrawsAShortReply(t *testing.T) {
	t.Parallel()
	r := start(t).ask("{"+numbered(1000, "unknown%[1]d ")+"}", nil)
	assert.Len(t, r.Errors, project.MaxErrors)
}

func TestALongListCountsAtEachUse(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	usedOften := "{ allShopifyProducts(filter: {or: [" + strings.Repeat("{handle: {in: $list}}", 100) + "]}) { id } }"
	written := "[" + strings.Repeat(`"a"`+",", 10_000) + "]"
	variables := map[string]any{"list": slices.Repeat([]string{"a"}, 10_000)}

	r := in.ask("query($list: [String!])"+usedOften, variables)
	require.Len(t, r.Errors, 1)
	assert.Contains(t, r.Errors[0].Message, "4 MB")
	in.expectError("query($list: [String!] = "+written+")"+usedOften, refusal.Limit, "4 MB")
	in.expectError("{"+strings.Repeat("...F ", 100)+"} fragment F on Query { allShopifyProducts(filter: {handle: {in: "+written+"}}) { id } }",
		refusal.Limit, "4 MB")
	r = in.ask(`query($type: String) { allShopifyProducts { related(type: $type) { id } } }`, map[string]any{"type": strings.Repeat("a", 100_000)})
	require.Len(t, r.Errors, 1)
	assert.Contains(t, r.Errors[0].Message, "64 KB")
	assert.Zero(t, in.service.Stats().Nodes.Reads)

	assert.Empty(t, in.ask(`query($list: [String!]) { allShopifyProducts(filter: {handle: {in: $list}}) { id } }`, variables).Errors)
}

type deadlineRecorder struct {
	*httptest.ResponseRecorder
	deadline time.Time
}

func (r *deadlineRecorder) SetWriteDeadline(deadline time.Time) error {
	r.deadline = deadline
	return nil
}

func TestALargeResponseDoesNotWaitForEverForItsReader(t *testing.T) {
	t.Parallel()
	in := start(t).save(crowdedShop(120))
	target := "/?query=" + url.QueryEscape("{ allShopifyProducts { descriptionHtml } }")
	w := &deadlineRecorder{ResponseRecorder: httptest.NewRecorder()}

	in.service.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil))

	assert.Greater(t, w.Body.Len(), 1<<20)
	assert.False(t, w.deadline.IsZero())
}
