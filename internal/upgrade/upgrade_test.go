package upgrade_test

import (
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/testkit/apptest"
)

var update = flag.Bool("update", false, "write the answers in testdata instead of checking them")

// The steps share two servers and run in order, since the later ones change the data.
func TestUpgradeFromTheFirstRelease(t *testing.T) {
	t.Parallel()
	down, target := downServer(t), newTarget(t)
	origin := apptest.StartOn(t, restoreOrigin(t, down, target.url),
		configuration(t, "origin", "${SHOPIFY}", down, "${MAGENTO}", down, "${CONTENTFUL}", down, "${TARGET}", target.url))
	follower := apptest.StartOn(t, restore(t, "follower"), configuration(t, "follower", "${ORIGIN}", down))

	t.Run("origin", func(t *testing.T) {
		checkAnswers(t, origin, "reads", *update)
		checkAnswers(t, origin, "origin", *update)
	})
	t.Run("follower", func(t *testing.T) {
		// A follower must read as its origin does, so it never writes these answers.
		checkAnswers(t, follower, "reads", false)
		checkAnswers(t, follower, "follower", *update)
	})

	const newReview = "reviews:Review::after-upgrade"
	reply := origin.Admin(http.MethodPost, "/_webhooks/reviews/sync",
		`{"operation": "upsert", "nodeType": "Review", "nodeId": "after-upgrade", "data": {"handle": "harbour-cotton-tee"}}`)
	require.Equal(t, http.StatusAccepted, reply.Status, reply.Body)

	t.Run("the target hears only of what changed after the upgrade", func(t *testing.T) {
		// The target gets one call for each change, in order, so a needless call would come first.
		call := target.firstCall(t)
		assert.JSONEq(t, jsonList([]string{quote(newReview)}), gjson.Get(call, "changes.#.nodeId").Raw, call)

		var targets int
		require.NoError(t, origin.DB.QueryRow(t.Context(), `SELECT count(*) FROM outbound_targets`).Scan(&targets))
		assert.Equal(t, 1, targets, "the stored target was taken for another, which would drop what it is owed")
	})

	t.Run("the follower continues from its cursor", func(t *testing.T) {
		lastLoad := func() (at time.Time) {
			require.NoError(t, follower.DB.QueryRow(t.Context(), `SELECT loaded_at FROM follower_state`).Scan(&at))
			return at
		}
		before := lastLoad()
		follower.RestartWith(configuration(t, "follower", "${ORIGIN}", origin.URL))
		follower.WaitSQL(`SELECT EXISTS (SELECT FROM nodes WHERE id = $1)`, newReview)
		assert.Equal(t, before, lastLoad(), "the follower loaded everything again")

		const content = `SELECT id, digest FROM nodes`
		assert.Equal(t, askSQL(t, origin.DB, content), askSQL(t, follower.DB, content))
	})
}

// checkAnswers asks each question in a folder of testdata, and compares the answer with the .json file of the same name.
func checkAnswers(t *testing.T, server *apptest.Server, folder string, rewrite bool) {
	t.Helper()
	ready := server.Get("/ready")
	require.Equal(t, http.StatusOK, ready.Status, "an upgraded server must be ready without a sync: %s", ready.Body)

	paths, err := filepath.Glob(filepath.Join("testdata", folder, "*"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		stem := strings.TrimSuffix(path, filepath.Ext(path))
		if path == stem+".json" {
			pair, err := filepath.Glob(stem + ".*")
			require.NoError(t, err)
			assert.Len(t, pair, 2, "%s must answer exactly one question", path)
			continue
		}
		t.Run(filepath.Base(stem), func(t *testing.T) {
			// The server's own client would report a failure to the parent test.
			client := apptest.NewClient(t, server.URL)
			client.ReadToken = server.ReadToken
			answer := ask(t, client, server.DB, path)
			if rewrite {
				require.NoError(t, os.WriteFile(stem+".json", []byte(answer), 0o644))
			}
			stored, err := os.ReadFile(stem + ".json")
			require.NoError(t, err)
			require.True(t, gjson.ValidBytes(stored), "%s.json is not JSON", stem)
			// The stored answer is laid out too, so that an edit by hand need not match the white space.
			if diff := cmp.Diff(layOut(gjson.ParseBytes(stored), "")+"\n", answer); diff != "" {
				t.Errorf("%s has another answer (-stored +now):\n%s\nIf that is meant, run this test with -update "+
					"and add the upgrade step to CHANGELOG.md.", path, diff)
			}
		})
	}
}
