package follow_test

import (
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/feed/follow"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/store"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// putThings gives a source 3,600 nodes in entities of three, whose members are far apart in every order.
func putThings(t *testing.T, db *pgxpool.Pool, source string, version int) {
	t.Helper()
	feedtest.Exec(t, db, `INSERT INTO nodes (id, type, source, entity, data)
		SELECT $1 || ':Thing::' || n, 'Thing', $1, 'thing:' || n % 1200, jsonb_build_object('v', $2::integer) FROM generate_series(1, 3600) n
		ON CONFLICT (id) DO UPDATE SET data = excluded.data`, source, version)
}

// interrupted syncs until two slices have committed, as when the process is killed then.
func interrupted(t *testing.T, db *pgxpool.Pool, follower *follow.Follower) {
	t.Helper()
	feedtest.Exec(t, db, `ALTER TABLE follower_state ADD CONSTRAINT killed CHECK (written <> 3) NOT VALID`)
	_, err := follower.Sync(t.Context(), false)
	require.ErrorContains(t, err, "killed")
	feedtest.Exec(t, db, `ALTER TABLE follower_state DROP CONSTRAINT killed`)
}

func count(t *testing.T, db *pgxpool.Pool, from string) (rows int) {
	t.Helper()
	require.NoError(t, db.QueryRow(t.Context(), "SELECT count(*) FROM "+from).Scan(&rows))
	return rows
}

func profiles(t *testing.T, db *pgxpool.Pool) map[string]model.Profile {
	t.Helper()
	stored, err := store.Profiles(t.Context(), db)
	require.NoError(t, err)
	byName := map[string]model.Profile{}
	for _, profile := range stored {
		byName[profile.Name] = profile
	}
	return byName
}

const (
	halfEntities = `(SELECT FROM nodes WHERE type = 'Thing' GROUP BY source, entity HAVING count(*) <> 3 OR count(DISTINCT data) > 1) halves`
	largeCommits = `(SELECT FROM nodes GROUP BY xmin::text HAVING count(*) > 1010) large`
)

func TestALargeLoadIsWrittenInSlicesAndResumesWithoutADownload(t *testing.T) {
	t.Parallel()
	remote, db := apptest.Start(t, ""), pgtest.New(t)
	feedtest.PutProfile(t, remote.DB, "s", "shopify")
	putThings(t, remote.DB, "s", 1)
	follower := newFollower(t, db, remote.URL, false)

	interrupted(t, db, follower)
	assert.Equal(t, 2001, count(t, db, `nodes WHERE type = 'Thing'`))
	assert.True(t, profiles(t, db)["remote"].Withheld, "nothing is served yet")
	require.ErrorContains(t, follow.Release(t.Context(), db), "follower's copy")
	assert.Zero(t, mustSync(t, newFollower(t, db, remote.URL, false)).Fetched)
	assert.Equal(t, contents(t, remote.DB), contents(t, db))
	assert.Zero(t, count(t, db, largeCommits))
	assert.Zero(t, count(t, db, "history_entries"))

	putThings(t, remote.DB, "s", 2)
	interrupted(t, db, follower)
	assert.Equal(t, 2001, count(t, db, `nodes WHERE data = '{"v": 2}'`))
	assert.Zero(t, count(t, db, halfEntities))
	assert.True(t, profiles(t, db)["s"].Ready)

	feedtest.Put(t, db, noteA, `{}`)
	assert.True(t, mustSync(t, follower).Loaded, "an edit between two slices is noticed")
	assert.Equal(t, contents(t, remote.DB), contents(t, db))
	assert.Zero(t, count(t, db, largeCommits))
	assert.Zero(t, count(t, db, "follower_queue"))
}

func TestProfilesCoverBothStatesUntilTheLastSlice(t *testing.T) {
	t.Parallel()
	remote, db := apptest.Start(t, "read_token: "+remoteToken), pgtest.New(t)
	countries := func(codes ...any) string {
		return fmt.Sprintf(`"countries":[{"code":%q},{"code":%q}]`, codes...)
	}
	feedtest.PutProfile(t, remote.DB, "tightened", "shopify", `"includeUnpublished":true`, countries("US", "DE"))
	feedtest.PutProfile(t, remote.DB, "loosened", "shopify")
	feedtest.PutProfile(t, remote.DB, "gone", "shopify")
	follower := newFollower(t, db, remote.URL, false)
	mustSync(t, follower)

	feedtest.PutProfile(t, remote.DB, "tightened", "shopify", countries("US", "FR"))
	feedtest.PutProfile(t, remote.DB, "loosened", "shopify", `"includeUnpublished":true`)
	feedtest.Delete(t, remote.DB, model.ProfileID("gone"))
	feedtest.PutProfile(t, remote.DB, "new", "shopify")
	putThings(t, remote.DB, "new", 1)
	interrupted(t, db, follower)

	meanwhile := profiles(t, db)
	assert.True(t, meanwhile["tightened"].IncludeUnpublished)
	assert.Equal(t, []model.Country{{Code: "US"}}, meanwhile["tightened"].Countries)
	assert.True(t, meanwhile["loosened"].IncludeUnpublished)
	assert.True(t, meanwhile["gone"].Partial)
	assert.True(t, meanwhile["new"].FirstSync)
	assert.False(t, meanwhile["new"].Ready)
	mustSync(t, follower)
	assert.Equal(t, contents(t, remote.DB), contents(t, db))
}

func TestALargeCatchUpWithDraftsIsRefusedBeforeItsFirstSlice(t *testing.T) {
	t.Parallel()
	remote, db := apptest.Start(t, "read_token: "+remoteToken), pgtest.New(t)
	feedtest.PutProfile(t, remote.DB, "s", "shopify")
	follower := newFollower(t, db, remote.URL, true)
	mustSync(t, follower)
	published := contents(t, db)

	feedtest.PutProfile(t, remote.DB, "s", "shopify", `"includeUnpublished":true`)
	putThings(t, remote.DB, "s", 1)
	_, err := follower.Sync(t.Context(), false)

	require.ErrorIs(t, err, config.ErrForbidden)
	assert.Equal(t, published, contents(t, db))
	assert.Zero(t, count(t, db, "follower_queue"))
}
