package contentful

import (
	"encoding/json"
	"net/http"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	sim "github.com/udl-go/udl/internal/sim/contentfulsim"
	"github.com/udl-go/udl/internal/testkit/sourcetest"
)

func fieldsByLocale(m *sourcetest.Mirror, id string) string {
	return m.Texts(`SELECT coalesce(jsonb_object_agg(scope, data -> 'data'), '{}')::text
		FROM nodes WHERE type = 'ContentfulEntry' AND data ->> 'contentfulId' = $1`, id)[0]
}

func entryIDs(m *sourcetest.Mirror) []string {
	return m.Texts(`SELECT data ->> 'contentfulId' FROM nodes WHERE type = 'ContentfulEntry' AND scope = 'en-US' ORDER BY id`)
}

func lastFullSync(m *sourcetest.Mirror) string {
	return m.Texts(`SELECT last_full_sync_at::text FROM sync_status`)[0]
}

// syncToFull runs a delta and waits for the full sync that it must ask for.
func syncToFull(m *sourcetest.Mirror) {
	before := lastFullSync(m)
	m.Sync(false)
	m.WaitSQL(`SELECT last_full_sync_at::text <> $1 FROM sync_status`, before)
	m.Await()
}

func TestFallback(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	space.SetLocales(english, german, sim.Locale{Code: "de-CH", Fallback: "de-DE"}, sim.Locale{Code: "fr"},
		sim.Locale{Code: "x", Fallback: "y"}, sim.Locale{Code: "y", Fallback: "x"})
	space.SetContentType(storyType(sim.Field{ID: "a", Localized: true}, sim.Field{ID: "b", Localized: true}, sim.Field{ID: "c", Localized: true}))
	space.PublishEntry("mug", "story", sim.Fields{
		"title": {"en-US": "Mug", "de-DE": "Tasse"},
		"sku":   {"en-US": "MUG", "de-DE": "left from when the field was localized"},
		"a":     {"en-US": "a"},
		"b":     {"en-US": "b", "de-DE": nil},
		"c":     {"en-US": "c", "de-CH": ""},
	})
	require.JSONEq(t, `{
		"en-US": {"title":"Mug", "sku":"MUG", "a":"a", "b":"b", "c":"c"},
		"de-DE": {"title":"Tasse", "sku":"MUG", "a":"a", "b":null, "c":"c"},
		"de-CH": {"title":"Tasse", "sku":"MUG", "a":"a", "b":null, "c":""},
		"fr": {"sku":"MUG"}, "x": {"sku":"MUG"}, "y": {"sku":"MUG"}
	}`, fieldsByLocale(mirror(t, src), "mug"))
}

func TestAnEntryAndAnAssetMayShareAnID(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	space.PublishEntry("mug", "story", nil)
	space.PublishAsset("mug", sim.Fields{"file": {"en-US": sim.Image("//images.example/mug.png", "mug.png", "image/png", 40, 20)}})
	space.PublishAsset("no-file", titled("Empty"))
	m := mirror(t, src)
	space.Unpublish(sim.Entry, "mug")
	m.Sync(false)

	require.Empty(t, entryIDs(m))
	assets := m.Texts(`SELECT jsonb_strip_nulls(data - 'createdAt' - 'updatedAt' - 'tags')::text FROM nodes WHERE type = 'ContentfulAsset' AND scope = 'de-DE' ORDER BY id`)
	require.Len(t, assets, 2)
	require.JSONEq(t, `{"contentfulId":"mug","locale":"de-DE","url":"https://images.example/mug.png",
		"fileName":"mug.png","mimeType":"image/png","size":100,"width":40,"height":20}`, assets[0])
	require.JSONEq(t, `{"contentfulId":"no-file","locale":"de-DE","title":"Empty"}`, assets[1])
}

func TestOddValuesDoNotStopASync(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	space.PublishEntry("odd", "story", sim.Fields{"title": {"en-US": "a\x00b"}, "sku": {"en-US": json.Number("9007199254740993")}})
	m := mirror(t, src)
	require.Equal(t, []string{"ab 9007199254740993"},
		m.Texts(`SELECT concat(data #>> '{data,title}', ' ', data #>> '{data,sku}') FROM nodes WHERE scope = 'de-DE'`))
}

func TestBigEntriesAreReadInSmallerPages(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	for i := range 30 {
		space.PublishEntry(strconv.Itoa(i), "story", titled("first"))
	}
	space.LimitPageSize(10)
	m := mirror(t, src)
	require.Len(t, entryIDs(m), 30)

	// The token fixes the page size, so entries that grow later need a new stream.
	space.LimitPageSize(1)
	space.PublishEntry("0", "story", titled("second"))
	syncToFull(m)
	require.Contains(t, fieldsByLocale(m, "0"), "second")

	full := lastFullSync(m)
	for i := range 2*pagesPerLookup + 1 {
		space.PublishEntry(strconv.Itoa(i), "story", titled("third"))
	}
	m.Sync(false)
	m.WaitSQL(`SELECT count(*) = $1 FROM nodes WHERE scope = 'en-US' AND data #>> '{data,title}' = 'third'`, 2*pagesPerLookup+1)
	require.Equal(t, full, lastFullSync(m), "a long delta needs no full sync")
}

func TestAnInvalidTokenLeadsToAFullSyncThatSweeps(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	space.PublishEntry("kept", "story", titled("Kept"))
	space.PublishEntry("gone", "story", titled("Gone"))
	m := mirror(t, src)

	space.InvalidateTokens()
	space.Unpublish(sim.Entry, "gone")
	syncToFull(m)
	require.Equal(t, []string{"kept"}, entryIDs(m))

	space.PublishEntry("later", "story", titled("Later"))
	m.Sync(false)
	require.Equal(t, []string{"kept", "later"}, entryIDs(m))
}

func TestChangedLocalesLeadToAFullSync(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	space.PublishEntry("mug", "story", titled("Mug"))
	m := mirror(t, src)

	space.SetLocales(english, sim.Locale{Code: "fr", Fallback: "en-US"})
	syncToFull(m)
	require.JSONEq(t, `{"en-US":{"title":"Mug"},"fr":{"title":"Mug"}}`, fieldsByLocale(m, "mug"))
	require.JSONEq(t, `[{"code":"en-US","default":true},{"code":"fr","fallback":"en-US"}]`,
		m.Texts(`SELECT (data -> 'locales')::text FROM nodes WHERE type = 'UdlSource'`)[0])
}

func TestOmittedFieldsStayOut(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	space.SetContentType(storyType(sim.Field{ID: "margin", Type: "Symbol"}))
	space.SetContentType(sim.ContentType{ID: "unused"})
	space.PublishEntry("mug", "story", sim.Fields{"margin": {"en-US": "high"}})
	m := mirror(t, src)
	const mentions = `SELECT id FROM nodes WHERE data::text ~ 'margin|unused'`
	require.Len(t, m.Texts(mentions), 4)

	space.SetContentType(storyType(sim.Field{ID: "margin", Type: "Symbol", Omitted: true}))
	space.DeleteContentType("unused")
	syncToFull(m)
	require.Empty(t, m.Texts(mentions))
}

func TestAnEditDuringTheFirstSyncIsNotLost(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	space.PublishEntry("early", "story", titled("Early"))
	var once sync.Once
	space.AfterRead(func(r *http.Request) {
		if r.URL.Query().Has("sync_token") {
			once.Do(func() {
				space.Unpublish(sim.Entry, "early")
				space.PublishEntry("late", "story", titled("Late"))
			})
		}
	})
	require.Equal(t, []string{"late"}, entryIDs(mirror(t, src)))
}

func TestAWebhookThatOutrunsTheCDNIsFollowedUp(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	m := mirror(t, src)
	require.NoError(t, m.Deliver(delivery(t, sim.Webhook{Kind: sim.Entry, ID: "mug", Action: "publish"}, webhookSecret)))
	m.WaitSQL(`SELECT rechecks > 0 FROM pending_keys`)

	space.PublishEntry("mug", "story", titled("Mug"))
	m.WaitSQL(`EXISTS (SELECT FROM nodes WHERE type = 'ContentfulEntry')`)
}

func TestTheTokenMovesOnlyWithItsData(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	m := mirror(t, src)
	m.Exec(`ALTER TABLE nodes ADD CONSTRAINT refuse CHECK (type <> 'ContentfulEntry')`)
	space.PublishEntry("mug", "story", titled("Mug"))
	m.Exec(`SELECT udl_resync('cms')`)
	m.WaitSQL(`SELECT failing_keys > 0 FROM sync_status`)

	m.Exec(`ALTER TABLE nodes DROP CONSTRAINT refuse`)
	m.WaitSQL(`EXISTS (SELECT FROM nodes WHERE type = 'ContentfulEntry')`)
}

func TestALinkFieldKeepsItsAllowedContentTypes(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	space.SetContentType(storyType(
		sim.Field{ID: "one", Type: "Link", LinkType: sim.Entry, LinkContentTypes: []string{"story"}},
		sim.Field{ID: "many", Type: "Link", LinkType: sim.Entry, List: true, LinkContentTypes: []string{"story", "banner"}},
		sim.Field{ID: "any", Type: "Link", LinkType: sim.Entry, LinkContentTypes: []string{}},
	))
	require.JSONEq(t, `{"one":["story"],"many":["story","banner"]}`, mirror(t, src).Texts(`
		SELECT jsonb_object_agg(field ->> 'id', field -> 'linkContentTypes')::text
		FROM nodes, jsonb_array_elements(data -> 'fields') field
		WHERE type = 'ContentfulContentType' AND field ? 'linkContentTypes'`)[0])
}

func TestTagsAreStoredAndReachAMirrorThatLacksThem(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	space.PublishEntry("mug", "story", nil, "sale", "new")
	space.PublishEntry("plain", "story", nil)
	space.PublishAsset("photo", nil, "hero")
	m := mirror(t, src)
	const tags = `SELECT coalesce(data ->> 'tags', '') FROM nodes WHERE scope = 'de-DE' ORDER BY data ->> 'contentfulId'`
	want := []string{`["sale", "new"]`, `["hero"]`, `[]`}
	require.Equal(t, want, m.Texts(tags))

	m.Exec(`UPDATE nodes SET data = data - 'tags'`)
	m.Exec(`UPDATE source_state SET value = 'of an earlier format' WHERE name = 'model'`)
	syncToFull(m)
	require.Equal(t, want, m.Texts(tags))
}

func TestRepointingAnAliasLeadsToAFullSync(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	space.PublishEntry("kept", "story", nil)
	space.PublishEntry("gone", "story", nil)
	m := mirror(t, src)

	space.Repoint("kept")
	require.NoError(t, m.Deliver(delivery(t, sim.Webhook{Kind: "EnvironmentAlias", ID: "master", Action: "update"}, webhookSecret)))

	m.WaitSQL(`SELECT count(*) = 1 FROM nodes WHERE type = 'ContentfulEntry' AND scope = 'en-US'`)
	require.Equal(t, []string{"kept"}, entryIDs(m))
}

func TestAContentTypeKeepsTheTimeOfItsCreation(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	space.SetContentType(sim.ContentType{ID: "banner"})
	space.SetContentType(storyType(sim.Field{ID: "added", Type: "Symbol"}))
	require.Equal(t, []string{"story", "banner"}, mirror(t, src).Texts(
		`SELECT data ->> 'contentfulId' FROM nodes WHERE type = 'ContentfulContentType' ORDER BY (data ->> 'createdAt')::timestamptz`))
}
