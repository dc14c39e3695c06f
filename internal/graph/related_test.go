package graph_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/read/refusal"
)

const (
	reviewsByHandle = `{"Review":{"field":"handle","to":"handle"}}`
	storySpace      = `{"type":"contentful","ready":%t,"links":{"story":{"field":"skus","to":"sku"}},
		"locales":[{"code":"de-DE"},{"code":"en-US","default":true}]}`
)

func mugShop() *shop {
	return newShop("shop").product(1, shopdoc.Product{Title: "Mug"}, variant("S", "1", true), variant("L", "2", true))
}

func (in *instance) expectRelated(arguments string, ids ...string) {
	in.t.Helper()
	want := ""
	for _, id := range ids {
		want += fmt.Sprintf(`,{"id":%q}`, id)
	}
	in.expect(`{ shopifyProduct(handle: "mug") { related`+arguments+` { id } } }`, `{"shopifyProduct":{"related":[`+want[min(1, len(want)):]+`]}}`)
}

func TestRelatedFollowsBothSidesAndTheSettings(t *testing.T) {
	t.Parallel()
	in := start(t).putPushSource("feed", reviewsByHandle).putPushed("Review", "10", `{"handle":"mug"}`).save(mugShop())
	in.expectRelated("", "feed:Review::10")

	in.putPushed("Review", "9", `{"handle":"mug"}`).putPushed("Review", "8", `{"handle":"cup","sku":"L"}`).putPushed("Question", "1", `{"handle":"mug"}`)
	in.expectRelated("", "feed:Review::9", "feed:Review::10")
	in.expectRelated("(limit: 1, offset: 1)", "feed:Review::10")

	in.putPushed("Review", "9", `{"handle":"cup"}`)
	in.expectRelated("", "feed:Review::10")
	in.exec(`DELETE FROM nodes WHERE id = 'feed:Review::10'`)
	in.expectRelated("")

	in.putPushSource("feed", `{"Review":{"field":"nothing","to":"sku"}}`)
	in.expectRelated("")
	in.putPushSource("feed", `{"Review":{"field":"sku","to":"sku"}}`)
	in.expectRelated("", "feed:Review::8")
}

func TestRelatedChoosesTypeSourceAndLocale(t *testing.T) {
	t.Parallel()
	const review, english, german = "feed:Review::1", "cms:ContentfulEntry:en-US:a", "cms:ContentfulEntry:de-DE:a"
	in := start(t).save(mugShop()).putPushSource("feed", reviewsByHandle).putPushed("Review", "1", `{"handle":"mug"}`).
		putPushSource("more", "{}").putNode("more:Review::1", `{"data":{"handle":"mug"}}`).
		putNode(model.ProfileID("cms"), fmt.Sprintf(storySpace, true)).
		putEntry("cms", "en-US", "a", `{"skus":["S","L"]}`).putEntry("cms", "de-DE", "a", `{"skus":["S","L"]}`)

	in.expectRelated("", review, english)
	in.expectRelated(`(locale: "de-DE")`, review, german)
	in.expectRelated(`(type: "story")`, english)
	in.expectRelated(`(type: "ContentfulEntry")`, english)
	in.expectRelated(`(source: "feed")`, review)
	for arguments, text := range map[string]string{
		`locale: "fr"`: "unknown locale", `source: "nowhere"`: "unknown source", `limit: -1`: "negative",
		`type: "review"`: `no link names the type "review"; the links are: story in cms, Review in feed`, `type: "story", source: "feed"`: "no link",
	} {
		in.expectError(`{ shopifyProduct(handle: "mug") { related(`+arguments+`) { id } } }`, refusal.BadInput, text)
	}

	in.putNode(model.ProfileID("cms"), fmt.Sprintf(storySpace, false))
	in.expectError(`{ shopifyProduct(handle: "mug") { related { id } } }`, refusal.NotReady, `"cms"`)
	require.JSONEq(t, `{"shopifyProduct":null}`, string(in.ask(`{ shopifyProduct(handle: "mug") { related { id } } }`, nil).Data),
		"an empty list would read as no stories")
	in.expectRelated(`(type: "Review")`, review)
}

func TestRelatedIsBatchedAndEvictedByProduct(t *testing.T) {
	t.Parallel()
	in := start(t, withCaches(64, 0)).putPushSource("feed", reviewsByHandle)
	products := mugShop()
	for i := range 30 {
		id := strconv.Itoa(i)
		products.product(i+2, shopdoc.Product{Title: "p" + id})
		in.putPushed("Review", id, `{"handle":"p`+id+`","by":{"_ref":"`+id+`"}}`).putPushed("Team", id, `{}`)
	}
	in.save(products)
	reads := func(query string) int64 {
		before := in.service.Stats().Nodes.Reads
		require.Empty(t, in.ask(query, nil).Errors)
		return in.service.Stats().Nodes.Reads - before
	}
	const all = `{ allShopifyProducts { related { ... on PushedNode { reference(field: "by") { id } } } } }`
	require.LessOrEqual(t, reads(all), int64(7))
	require.Zero(t, reads(all))

	const page = `{ shopifyProduct(handle: "p1") { related { id } } }`
	reads(page)
	in.putPushed("Review", "new", `{"handle":"p2"}`)
	require.Zero(t, reads(page), "a review of another product evicted this one")
}

func TestCatalogProductsAreRelatedInTheirViewsLanguage(t *testing.T) {
	t.Parallel()
	in := startCatalog(t).putPushSource("feed", reviewsByHandle).putPushed("Review", "1", `{"handle":"a-tee"}`).
		putNode(model.ProfileID("cms"), fmt.Sprintf(storySpace, true)).
		putEntry("cms", "en-US", "a", `{"skus":"T-RED"}`).putEntry("cms", "de-DE", "a", `{"skus":"T-RED"}`).
		putEntry("cms", "en-US", "b", `{"skus":"cap"}`)

	in.expect(`{ tee: catalogProduct(sku: "tee", storeView: "de") { related { id } } cap: catalogProduct(sku: "cap") { related { id } } }`,
		`{"tee":{"related":[{"id":"feed:Review::1"},{"id":"cms:ContentfulEntry:de-DE:a"}]},"cap":{"related":[{"id":"cms:ContentfulEntry:en-US:b"}]}}`)
}

func TestRelatedIsSortedAndCounted(t *testing.T) {
	t.Parallel()
	in := start(t).putPushSource("feed", reviewsByHandle).save(mugShop()).
		putPushed("Review", "1", `{"handle":"mug","rating":3}`).putPushed("Review", "2", `{"handle":"mug"}`).putPushed("Review", "3", `{"handle":"mug","rating":5}`)
	const best = `(sort: {field: "rating", order: DESC}, limit: 2)`
	in.expectRelated(best, "feed:Review::3", "feed:Review::1")
	in.putPushed("Review", "2", `{"handle":"mug","rating":4}`)
	in.expectRelated(best, "feed:Review::3", "feed:Review::2")
	in.expect(`{ shopifyProduct(handle: "mug") { relatedCount entries: relatedCount(type: "ContentfulEntry") } }`,
		`{"shopifyProduct": {"relatedCount": 3, "entries": 0}}`)
}
