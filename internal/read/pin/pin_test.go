package pin_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	notes     = "sources: {notes: {type: push}}\n"
	noteQuery = `{ allNodes(type: "Note") { ... on PushedNode { n: int(field: "n") } } }`
)

func tryAsk(server *apptest.Server, name, query string, headers ...string) (apptest.Reply, error) {
	body, err := json.Marshal(map[string]string{"query": query})
	if err != nil {
		return apptest.Reply{}, err
	}
	if name != "" {
		headers = append(headers, "X-UDL-Pin", name)
	}
	return server.Try(http.MethodPost, server.URL+"/graphql", string(body), append(headers, apptest.Bearer(server.ReadToken)...)...)
}

func ask(t *testing.T, server *apptest.Server, name, query string, headers ...string) apptest.Reply {
	t.Helper()
	reply, err := tryAsk(server, name, query, headers...)
	require.NoError(t, err)
	return reply
}

func exec(t *testing.T, server *apptest.Server, sql string, args ...any) {
	t.Helper()
	_, err := server.DB.Exec(t.Context(), sql, args...)
	require.NoError(t, err)
}

func setNote(t *testing.T, server *apptest.Server, n int) {
	t.Helper()
	exec(t, server, `INSERT INTO nodes (id, type, source, data) VALUES ('notes:Note::1', 'Note', 'notes', jsonb_build_object('n', $1::int))
		ON CONFLICT (id) DO UPDATE SET data = excluded.data`, n)
}

func expectNote(t *testing.T, server *apptest.Server, name string, n int) {
	t.Helper()
	require.JSONEq(t, fmt.Sprintf(`{"data": {"allNodes": [{"n": %d}]}}`, n), ask(t, server, name, noteQuery).Body, name)
}

func expectEnded(t *testing.T, server *apptest.Server, name, reason string) {
	t.Helper()
	reply := ask(t, server, name, noteQuery)
	require.Equal(t, http.StatusGone, reply.Status, reply.Body)
	assert.Contains(t, reply.Body, `"PIN_EXPIRED"`)
	assert.Contains(t, reply.Body, reason)
}

func awaitHolders(server *apptest.Server, count int) {
	server.WaitSQL(`SELECT count(*) = $1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'udl pin'`, count)
}

func TestABuildThroughTwoInstancesSeesOneVersion(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	shop.Generate(shopsim.Catalog{Products: 250})
	first := apptest.Start(t, feedtest.ShopYAML(shop))
	first.WaitReady()
	first.WaitSQL("SELECT NOT udl_landing()")

	var pages []string
	for i, product := range shop.Products() {
		pages = append(pages,
			fmt.Sprintf(`{ shopifyProduct(handle: %q) { title variants { sku price { amount } } collections { handle productsCount } } }`, product.Handle),
			fmt.Sprintf(`{ shopifyProduct(shopifyId: %q) { handle availableForSale images { url } } }`, product.GID()),
			fmt.Sprintf(`{ allShopifyProducts(sort: {field: PRICE}, offset: %d, limit: 5) { handle priceRange { minVariantPrice { amount } } } }`, i),
			fmt.Sprintf(`{ searchShopifyProducts(text: %q, first: 3) { totalCount nodes { title } facets { name values { value count } } } }`, product.Title))
	}
	// A server without caches gives the answers, so that neither instance has them in memory.
	witness := apptest.StartOn(t, first.DatabaseURL, feedtest.ShopYAML(shop)+"cache: {nodes_mb: 0, responses_mb: 0}\n")
	witness.WaitSQL("SELECT NOT udl_landing()")
	want := make([]string, len(pages))
	for i, page := range pages {
		want[i] = ask(t, witness, "", page).Body
	}
	version := ask(t, witness, "build", "{ __typename }").Header.Get("X-UDL-Version")

	random := rand.New(rand.NewPCG(1, 2))
	edit := func() {
		for range 15 {
			shop.RandomEdit(random)
		}
		require.NoError(t, shop.DeleteProduct(shop.Products()[random.IntN(100)].ID))
		require.Equal(t, http.StatusAccepted, first.Admin(http.MethodPost, "/admin/sources/shop/sync?full=true", "").Status)
		require.NoError(t, jobs.AwaitSync(t.Context(), first.DB, "shop", nil))
	}
	edit()
	// This one starts after the pinned version, so its change table does not reach back to it.
	second := apptest.StartOn(t, first.DatabaseURL, feedtest.ShopYAML(shop))

	var build errgroup.Group
	const workers = 4
	for worker := range workers {
		build.Go(func() error {
			for i := worker; i < len(pages); i += workers {
				server := []*apptest.Server{first, second}[i/workers%2]
				// A live reader goes first, to fill the caches with what the build must not see.
				if _, err := tryAsk(server, "", pages[i]); err != nil {
					return err
				}
				got, err := tryAsk(server, "build", pages[i])
				if err != nil {
					return err
				}
				if got.Body != want[i] || got.Header.Get("X-UDL-Version") != version {
					return fmt.Errorf("%s gave %s at version %s, and %s when it was pinned", pages[i], got.Body, got.Header.Get("X-UDL-Version"), want[i])
				}
			}
			return nil
		})
	}
	edit()
	require.NoError(t, build.Wait())

	first.WaitSQL("SELECT NOT udl_landing()")
	changed := 0
	for i := 0; i < len(pages); i += 3 {
		current := ask(t, witness, "", pages[i]).Body
		require.Equal(t, current, ask(t, []*apptest.Server{first, second}[i%2], "", pages[i]).Body, "a live reader got the pinned version")
		if current != want[i] {
			changed++
		}
	}
	assert.Greater(t, changed, 30)
}

func TestAPinHoldsWhenTheCacheCannotBridgeToIt(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, notes)
	setNote(t, server, 1)
	expectNote(t, server, "a", 1)

	setNote(t, server, 2)
	exec(t, server, `DELETE FROM commits WHERE seq < (SELECT max(seq) FROM commits)`)
	for range 2 {
		expectNote(t, server, "", 2)
		expectNote(t, server, "a", 1)
	}
}

func TestAPinKeepsItsSchema(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "")
	exec(t, server, `INSERT INTO nodes (id, type, source, data) VALUES
		('cms:UdlSource::cms', 'UdlSource', 'cms', '{"type": "contentful", "ready": true}'),
		('cms:ContentfulContentType::story', 'ContentfulContentType', 'cms', '{"contentfulId": "story", "fields": [{"id": "title", "type": "Symbol"}]}')`)
	const query, empty = `{ allContentfulStory { title } }`, `{"data":{"allContentfulStory":[]}}`
	require.JSONEq(t, empty, ask(t, server, "a", query).Body)

	exec(t, server, `DELETE FROM nodes WHERE type = 'ContentfulContentType'`)
	assert.Contains(t, ask(t, server, "", query).Body, "Cannot query field")
	assert.JSONEq(t, empty, ask(t, server, "a", query).Body)
}

func TestAnEndedPinIsGoneForADay(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, notes)
	for name, c := range map[string]struct{ sql, reason string }{
		"idle": {`UPDATE pins SET idle_at = now() WHERE name = 'idle'`, "limits.pin_idle"},
		"old":  {`UPDATE pins SET ends_at = now() WHERE name = 'old'`, "limits.pin_life"},
		"cut":  {`SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'udl pin'`, "lost its connection"},
	} {
		setNote(t, server, 1)
		expectNote(t, server, name, 1)
		setNote(t, server, 2)
		exec(t, server, c.sql)
		expectEnded(t, server, name, c.reason)
		awaitHolders(server, 0)
		expectEnded(t, server, name, c.reason)
	}

	expectNote(t, server, "main/42", 2)
	require.Equal(t, http.StatusOK, server.Admin(http.MethodDelete, "/admin/pins/main%2F42", "").Status)
	require.Equal(t, http.StatusNotFound, server.Admin(http.MethodDelete, "/admin/pins/never", "").Status)
	expectEnded(t, server, "main/42", "deleted")

	expectNote(t, server, "restarted", 2)
	server.Restart()
	awaitHolders(server, 0)
	expectEnded(t, server, "restarted", "has stopped")

	setNote(t, server, 3)
	exec(t, server, `UPDATE pins SET idle_at = now() - interval '25 hours' WHERE name = 'idle'`)
	expectNote(t, server, "idle", 3)
}

func TestUseKeepsAPinFromIdling(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, notes)
	setNote(t, server, 1)
	expectNote(t, server, "a", 1)
	exec(t, server, `UPDATE pins SET idle_at = now() + interval '5 minutes'`)
	expectNote(t, server, "a", 1)
	server.WaitSQL(`SELECT idle_at > now() + interval '9 minutes' FROM pins`)
}

func TestTighteningOrForgettingASourceEndsEveryPin(t *testing.T) {
	t.Parallel()
	const catalogue = "sources: {notes: {type: push}, pim: {type: catalog, stock_quantities: %t}}\n"
	holder := apptest.Start(t, fmt.Sprintf(catalogue, true))
	setNote(t, holder, 1)
	expectNote(t, holder, "before", 1)

	tighter := apptest.StartOn(t, holder.DatabaseURL, fmt.Sprintf(catalogue, false))
	expectEnded(t, holder, "before", "tightened")
	holder.Stop()
	tighter.WaitReady()
	expectNote(t, tighter, "after", 1)

	require.NoError(t, app.Forget(t.Context(), tighter.Config, app.NewLogger(tighter.Config.Log, t.Output()), "pim"))
	expectEnded(t, tighter, "after", "forgotten")
}

func TestOnlySoManyVersionsArePinned(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, notes+"limits: {pins: 2}")
	other := apptest.StartOn(t, server.DatabaseURL, notes+"limits: {pins: 2}")
	setNote(t, server, 1)
	expectNote(t, server, "a", 1)
	expectNote(t, other, "same-version", 1)
	setNote(t, server, 2)
	expectNote(t, other, "b", 2)
	awaitHolders(server, 2)

	setNote(t, server, 3)
	refused := ask(t, server, "c", noteQuery)
	assert.Equal(t, http.StatusTooManyRequests, refused.Status)
	assert.Contains(t, refused.Body, "limits.pins")
	var listed struct{ Pins []struct{ Name string } }
	require.NoError(t, json.Unmarshal([]byte(server.Admin(http.MethodGet, "/admin/pins", "").Body), &listed))
	assert.Equal(t, []struct{ Name string }{{"a"}, {"same-version"}, {"b"}}, listed.Pins)
	metrics := server.Admin(http.MethodGet, "/metrics", "").Body
	assert.Contains(t, metrics, "udl_pins 3")
	assert.Contains(t, metrics, "udl_oldest_pin_age_seconds ")

	server.Admin(http.MethodDelete, "/admin/pins/a", "")
	server.Admin(http.MethodDelete, "/admin/pins/b", "")
	expectNote(t, server, "c", 3)
	expectNote(t, other, "same-version", 1)
	exec(t, server, `SET lock_timeout = '1min'; DO $$ BEGIN LOCK TABLE nodes, commits; END $$`)
}

func TestWhoMayPinAndUnderWhatName(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, notes+"public: true")
	assert.Equal(t, http.StatusOK, ask(t, server, "", noteQuery).Status)
	assert.Equal(t, http.StatusUnauthorized, ask(t, server, "a", noteQuery).Status)

	token := apptest.Bearer(server.AdminToken)
	assert.Equal(t, http.StatusOK, ask(t, server, "a", noteQuery, token...).Status)
	for _, name := range []string{"", "two words", "é"} {
		assert.Equal(t, http.StatusBadRequest, ask(t, server, "", noteQuery, append(token, "X-UDL-Pin", name)...).Status, name)
	}
}
