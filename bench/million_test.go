package main

import (
	"os"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/localpg"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestAWatchedSyncStoresWhatTheShopMakes(t *testing.T) {
	t.Parallel()
	ctx, r := t.Context(), &rig{options: options{Dir: t.TempDir()}, began: time.Now()}
	r.dir = r.Dir
	require.NoError(t, os.Symlink(apptest.Binary(t), r.path("udl")))
	var err error
	r.postgres, err = localpg.Open(ctx, localpg.Options{Dir: t.TempDir()})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, r.close()) })

	w, err := r.syncUnheld(ctx, 200)
	require.NoError(t, err)
	assert.NotEmpty(t, w.visibleAfter)
	assert.Positive(t, w.sync.peakMemory)
	s, err := r.udl(w.mirror, defaultsName, defaultCaches)(ctx)
	require.NoError(t, err)
	require.NoError(t, w.checkSamples(ctx, s))

	// A lock that is taken as the product takes it must be seen, or every hold would be reported as 0.
	require.NoError(t, withConnection(ctx, w.databaseURL, func(conn *pgx.Conn) error {
		var holders []string
		_, err := conn.Exec(ctx, "BEGIN; SELECT udl_lock_numbering()")
		require.NoError(t, err)
		require.NoError(t, conn.QueryRow(ctx, holdersQuery).Scan(&holders))
		assert.Len(t, holders, 1)
		return nil
	}))
}
