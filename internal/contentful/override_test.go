package contentful_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	sim "github.com/udl-go/udl/internal/sim/contentfulsim"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

const copyLink = "{field: sku, to: sku, override: {name: title, description: body, images: photos, attributes.custom.care: care}}"

// studio has a mug in a Shopify shop and in an imported catalogue, and a space whose stories may override both.
type studio struct {
	*apptest.Server
	t     *testing.T
	space *sim.Space
	yaml  string
}

func newStudio(t *testing.T) *studio {
	t.Helper()
	space := sim.New(sim.Locale{Code: "en-US"}, sim.Locale{Code: "de-DE", Fallback: "en-US"})
	space.SetContentType(sim.ContentType{ID: "story", Fields: []sim.Field{
		{ID: "sku", Type: "Symbol"}, {ID: "title", Type: "Symbol", Localized: true}, {ID: "body", Type: "RichText", Localized: true},
		{ID: "care", Type: "Symbol"}, {ID: "photos", Type: "Link", LinkType: sim.Asset, List: true},
	}})
	api := httptest.NewServer(space)
	t.Cleanup(api.Close)
	shop := shopsim.New(t, shopsim.Options{})
	shop.CreateProduct(shopsim.Product{Title: "Mug", Handle: "mug", DescriptionHTML: "<p>Own</p>", Variants: []*shopsim.Variant{{SKU: "m1", Price: "5"}}})
	s := &studio{t: t, space: space, yaml: fmt.Sprintf(`sources:
  shop: {type: shopify, store_domain: %s, api_url: %q, admin_access_token: %s, publication: Headless}
  pim: {type: catalog, store_views: [default, de]}
  cms: {type: contentful, space_id: %s, access_token: %s, api_url: %q, link: {story: %s}}
`, shop.Domain(), shop.URL(), shopsim.AdminToken, sim.SpaceID, sim.AccessToken, api.URL, copyLink)}
	s.Server = apptest.Start(t, s.yaml)
	s.WaitReady()
	s.WaitSQL(`SELECT settings ? 'locales' FROM catalog_sources WHERE name = 'cms'`)
	reply := s.Admin(http.MethodPost, "/import/pim/products", `
		{"id": 1, "modifiedAt": "2024-01-01T00:00:00Z", "sku": "m1", "urlKey": "mug", "name": "Mug", "description": "<p>Own</p>"}
		{"id": 1, "modifiedAt": "2024-01-01T00:00:00Z", "storeView": "de", "name": "Becher"}`)
	require.Equal(t, http.StatusOK, reply.Status)
	return s
}

func (s *studio) sync() {
	s.t.Helper()
	_, err := jobs.RequestSync(s.t.Context(), s.DB, "cms", false)
	require.NoError(s.t, err)
	require.NoError(s.t, jobs.AwaitSync(s.t.Context(), s.DB, "cms", func(jobs.Progress) {}))
}

// shown gives a value of the Shopify product, and of the catalogue's in the views default and de.
func (s *studio) shown(expression string) (values []string) {
	s.t.Helper()
	require.NoError(s.t, s.DB.QueryRow(s.t.Context(), `SELECT array_agg(coalesce(`+expression+`, '') ORDER BY type DESC, scope DESC)
		FROM nodes WHERE type IN ('ShopifyProduct', 'CatalogProduct')`).Scan(&values))
	return values
}

func (s *studio) names() []string { return s.shown(`data ->> 'title', data ->> 'name'`) }

func (s *studio) status() jobs.SourceStatus {
	s.t.Helper()
	status, err := jobs.Status(s.t.Context(), s.DB)
	require.NoError(s.t, err)
	require.Equal(s.t, "cms", status[0].Name)
	return status[0]
}

func story(sku string, title map[string]any) sim.Fields {
	return sim.Fields{"sku": {"en-US": sku}, "title": title}
}

func TestAPublishedEntryOverridesBothProductModelsUntilItIsUnpublished(t *testing.T) {
	t.Parallel()
	s := newStudio(t)
	own := s.shown("data::text")
	fields := story("m1", map[string]any{"en-US": "Harbour mug"})
	fields["body"] = map[string]any{"en-US": sim.Document(sim.Paragraph("<script>1 & 2"), sim.Paragraph(""))}
	fields["care"] = map[string]any{"en-US": "Rinse"}
	fields["photos"] = map[string]any{"en-US": []any{sim.Link(sim.Asset, "draft"), sim.Link(sim.Asset, "front")}}
	s.space.PublishEntry("a", "story", fields)
	s.sync()
	assert.Equal(t, []string{"Harbour mug", "Harbour mug", "Becher"}, s.names(), "English does not replace a German name")
	const escaped = "<p>&lt;script&gt;1 &amp; 2</p>"
	assert.Equal(t, []string{escaped, escaped, "<p>Own</p>"}, s.shown(`data ->> 'descriptionHtml', data ->> 'description'`))
	assert.Equal(t, []string{"Rinse", "Rinse", "Rinse"}, s.shown(`data #>> '{metafields,0,value}', data #>> '{attributes,0,value}'`))
	const images = `jsonb_path_query_array(data, '$.images[*].url')::text`
	assert.Equal(t, []string{"[]", "[]", "[]"}, s.shown(images))

	s.space.PublishAsset("front", sim.Fields{"file": {"en-US": sim.Image("//cdn.example.com/front.jpg", "front.jpg", "image/jpeg", 8, 6)}})
	fields["title"]["de-DE"] = "Harbour mug"
	s.sync()
	const front = `["https://cdn.example.com/front.jpg"]`
	assert.Equal(t, []string{front, front, front}, s.shown(images), "an asset that is published later")
	s.space.PublishEntry("a", "story", fields)
	s.sync()
	assert.Equal(t, []string{"Harbour mug", "Harbour mug", "Harbour mug"}, s.names(), "a translation that equals the English")

	s.space.Unpublish(sim.Asset, "front")
	s.sync()
	assert.Equal(t, []string{"[]", "[]", "[]"}, s.shown(images))
	s.space.Unpublish(sim.Entry, "a")
	s.sync()
	assert.Equal(t, own, s.shown("data::text"))
}

func TestOfTwoEntriesTheOnePublishedLastWinsAndStatusNamesTheClash(t *testing.T) {
	t.Parallel()
	s := newStudio(t)
	s.space.PublishEntry("z", "story", story("m1", map[string]any{"en-US": "First"}))
	s.space.PublishEntry("a", "story", story("m1", map[string]any{"en-US": "Second"}))
	s.sync()
	assert.Equal(t, []string{"Second", "Second", "Becher"}, s.names())
	assert.Contains(t, s.status().Warnings, `several overrides give the product "mug" its name: "a" is shown and "z" is not; remove one, or empty its field`)

	s.space.PublishEntry("a", "story", story("unknown", map[string]any{"en-US": "Second"}))
	s.sync()
	assert.Equal(t, []string{"First", "First", "Becher"}, s.names())
	assert.Empty(t, s.status().Warnings)
	assert.EqualValues(t, 1, s.status().UnmatchedOverrides)
}

func TestAChangedOverrideAppliesAtTheNextStart(t *testing.T) {
	t.Parallel()
	s := newStudio(t)
	own := s.shown("data::text")
	fields := story("m1", map[string]any{"en-US": "Story", "de-DE": "Geschichte"})
	fields["care"] = map[string]any{"en-US": "mug"}
	s.space.PublishEntry("a", "story", fields)
	s.sync()
	overridden := s.shown("data::text")
	assert.Equal(t, []string{"Story", "Story", "Geschichte"}, s.names())

	s.space.SetDown(true)
	for link, want := range map[string][]string{
		"{field: care, to: handle, override: {name: sku}}": {"m1", "m1", "Becher"},
		"{field: care, to: sku, override: {name: title}}":  {"Mug", "Mug", "Becher"},
		"{field: sku, to: sku}":                            {"Mug", "Mug", "Becher"},
	} {
		s.RestartWith(strings.Replace(s.yaml, copyLink, link, 1))
		assert.Equal(t, want, s.names(), link)
		s.RestartWith(s.yaml)
		assert.Equal(t, overridden, s.shown("data::text"))
	}
	s.RestartWith(strings.Replace(s.yaml, "type: contentful", "type: contentful, enabled: false", 1))
	assert.Equal(t, own, s.shown("data::text"))
}

func TestMoreEntriesThanOneStepHoldsStillReachTheirProducts(t *testing.T) {
	t.Parallel()
	s := newStudio(t)
	for i := range 510 {
		s.space.PublishEntry(fmt.Sprint("e", i), "story", story(fmt.Sprint("m", i), map[string]any{"en-US": fmt.Sprint("Story ", i)}))
	}
	s.sync()
	s.WaitSQL(`SELECT count(*) = 0 FROM catalog_owed`)
	assert.Equal(t, []string{"Story 1", "Story 1", "Becher"}, s.names())
	assert.EqualValues(t, 509, s.status().UnmatchedOverrides)
}
