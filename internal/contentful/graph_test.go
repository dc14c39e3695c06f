package contentful_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	sim "github.com/udl-go/udl/internal/sim/contentfulsim"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

const signingSecret = "signing-secret"

// storefront is a server with a shop, a space of product stories and pushed reviews.
type storefront struct {
	*apptest.Server
	t     *testing.T
	space *sim.Space
}

func picture(name string) sim.Fields {
	return sim.Fields{"file": {"en-US": sim.Image("//images.example/"+name, name, "image/png", 4, 3)}}
}

func mugStory(title string) sim.Fields {
	return sim.Fields{
		"sku":     {"en-US": "MUG-1"},
		"title":   {"en-US": "The mug", "de-DE": title},
		"summary": {"en-US": "Only in English"},
		"image":   {"en-US": sim.Link(sim.Asset, "mug")},
	}
}

func startStorefront(t *testing.T, triggers string) storefront {
	t.Helper()
	shop := shopsim.New(t, shopsim.Options{})
	shop.CreateProduct(shopsim.Product{Title: "Mug", Variants: []*shopsim.Variant{{SKU: "MUG-1"}}})
	space := sim.New(sim.Locale{Code: "en-US"}, sim.Locale{Code: "de-DE", Fallback: "en-US"})
	space.SetContentType(sim.ContentType{ID: "productStory", Fields: []sim.Field{
		{ID: "sku", Type: "Symbol"},
		{ID: "title", Type: "Symbol", Localized: true},
		{ID: "summary", Type: "Text", Localized: true},
		{ID: "body", Type: "RichText"},
		{ID: "image", Type: "Link", LinkType: sim.Asset},
	}})
	space.PublishEntry("mug", "productStory", mugStory("Die Tasse"))
	space.PublishAsset("mug", picture("first.png"))
	cdn := httptest.NewServer(space)
	t.Cleanup(cdn.Close)

	server := apptest.Start(t, fmt.Sprintf(`
remote: {websockets: true, webhooks: {debounce: 10ms, trigger: [%s]}}
sources:
  shop: {type: shopify, store_domain: %s, api_url: %q, admin_access_token: %s, publication: Headless}
  cms:
    {type: contentful, space_id: %s, access_token: %s, api_url: %q, webhook_secret: %s, link: {productStory: {field: sku, to: sku}}}
  reviews: {type: push, link: {Review: {field: handle, to: handle}}}`,
		triggers, shop.Domain(), shop.URL(), shopsim.AdminToken, sim.SpaceID, sim.AccessToken, cdn.URL, signingSecret))
	server.WaitReady()
	return storefront{server, t, space}
}

func (s storefront) notify(kind, action string) {
	s.t.Helper()
	request, err := sim.Webhook{Kind: kind, ID: "mug", Action: action}.Request(s.t.Context(), s.URL+"/_webhooks/cms/sync", signingSecret)
	require.NoError(s.t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(s.t, err)
	require.NoError(s.t, response.Body.Close())
	require.Equal(s.t, http.StatusAccepted, response.StatusCode)
}

func (s storefront) push(body string) int {
	return s.Do(http.MethodPost, "/_webhooks/reviews/sync", body, apptest.Bearer(s.AdminToken)...).Status
}

const review = `{"operation":"create","nodeType":"Review","nodeId":1,"data":{"handle":"mug","rating":5}}`

func TestOneQueryReturnsAProductWithItsStoryAndReviews(t *testing.T) {
	t.Parallel()
	s := startStorefront(t, "")
	require.Equal(t, http.StatusBadRequest, s.push(`{"operation":"create"}`))
	require.Equal(t, http.StatusAccepted, s.push(review))
	const page = `{ shopifyProduct(handle: "mug") {
		title
		story: related(type: "productStory", locale: "de-DE") { ... on ContentfulEntry {
			title: string(field: "title")
			summary: string(field: "summary")
			image: reference(field: "image") { ... on ContentfulAsset { url locale width } }
		} }
		reviews: related(type: "Review") { ... on PushedNode { rating: int(field: "rating") } }
	} }`
	const want = `{"shopifyProduct":{"title":"Mug","reviews":[{"rating":5}],"story":[{"title":"Die Tasse","summary":"Only in English",
		"image":{"url":"https://images.example/first.png","locale":"de-DE","width":4}}]}}`
	require.JSONEq(t, want, s.Query(page))

	follower := apptest.Start(t, fmt.Sprintf("remote: {url: %q}", s.URL))
	follower.WaitQuery(page, want)
}

func TestLinksSurviveDeltas(t *testing.T) {
	t.Parallel()
	s := startStorefront(t, "")
	expect := func(title, image string) {
		t.Helper()
		s.WaitQuery(`{ contentfulEntry(contentfulId: "mug", locale: "de-DE") {
			string(field: "title") reference(field: "image") { ... on ContentfulAsset { fileName } } } }`,
			fmt.Sprintf(`{"contentfulEntry":{"string":%q,"reference":%s}}`, title, image))
	}
	s.space.PublishEntry("mug", "productStory", mugStory("Der Becher"))
	s.notify(sim.Entry, "publish")
	expect("Der Becher", `{"fileName":"first.png"}`)

	s.space.PublishAsset("mug", picture("second.png"))
	s.notify(sim.Asset, "publish")
	expect("Der Becher", `{"fileName":"second.png"}`)

	s.space.Unpublish(sim.Asset, "mug")
	s.notify(sim.Asset, "unpublish")
	expect("Der Becher", "null")

	s.space.PublishAsset("mug", picture("third.png"))
	s.notify(sim.Asset, "publish")
	expect("Der Becher", `{"fileName":"third.png"}`)
}

func TestRichTextKeepsItsDocumentAndReachesWhatItEmbeds(t *testing.T) {
	t.Parallel()
	s := startStorefront(t, "")
	body := sim.Document(sim.Embedded(sim.Entry, "mug"), sim.Paragraph("Hello"), sim.Embedded(sim.Entry, "never-published"), sim.Embedded(sim.Asset, "mug"))
	s.space.PublishEntry("guide", "productStory", sim.Fields{"body": {"en-US": body}})
	s.notify(sim.Entry, "publish")
	document, err := json.Marshal(body)
	require.NoError(t, err)
	s.WaitQuery(`{ contentfulEntry(contentfulId: "guide") { value(field: "body") references(field: "body") { __typename } } }`,
		fmt.Sprintf(`{"contentfulEntry":{"value":%s,"references":[{"__typename":"ContentfulEntry"},{"__typename":"ContentfulAsset"}]}}`, document))
	require.JSONEq(t, `{"allNodes":[{"contentfulId":"productStory"}]}`,
		s.Query(`{ allNodes(type: "ContentfulContentType") { ... on ContentfulContentType { contentfulId } } }`))
}

func TestAStorysImageTagsItsProduct(t *testing.T) {
	t.Parallel()
	bodies := make(chan []byte, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil {
			bodies <- body
		}
	}))
	t.Cleanup(receiver.Close)
	s := startStorefront(t, fmt.Sprintf("{url: %q, debounce: 10ms, types: [ContentfulAsset]}", receiver.URL))
	s.WaitSQL(`SELECT count(*) = 0 FROM pending_keys`)

	for updated := false; !updated; {
		s.space.PublishAsset("mug", picture("second.png"))
		s.notify(sim.Asset, "publish")
		select {
		case body := <-bodies:
			var payload struct {
				Tags    []string
				Summary struct{ Updated int }
			}
			require.NoError(t, json.Unmarshal(body, &payload))
			updated = payload.Summary.Updated > 0
			require.True(t, !updated || slices.Contains(payload.Tags, "ShopifyProduct:mug"), "%s", body)
		case <-time.After(apptest.Patience):
			require.Fail(t, "no webhook came")
		}
	}
}
