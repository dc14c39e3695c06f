package cache

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

type fixture struct {
	*Cache
	t  *testing.T
	db *pgxpool.Pool
}

// newFixture stores the nodes a and b of type T. A node is packed as its document's text.
func newFixture(t *testing.T) fixture {
	t.Parallel()
	db := pgtest.New(t)
	f := fixture{New(db, 1<<24, func(out []byte, document Document) []byte { return append(out, document.Data...) }), t, db}
	f.exec(`INSERT INTO nodes (id, type, source, data) VALUES ('a', 'T', 's', '{"sku": "1"}'), ('b', 'T', 's', '{"to": {"_ref": "a"}}')`)
	return f
}

func (f fixture) exec(sql string) {
	_, err := f.db.Exec(f.t.Context(), sql)
	require.NoError(f.t, err)
}

func (f fixture) now() Moment {
	at, err := f.Now(f.t.Context())
	require.NoError(f.t, err)
	return at
}

// readAt returns the last attempt's result.
func (f fixture) readAt(at Moment, read func(context.Context, *View) (any, error)) (result any) {
	var err error
	require.NoError(f.t, f.Read(f.t.Context(), at, func(v *View) { result, err = read(f.t.Context(), v) }))
	require.NoError(f.t, err)
	return result
}

func nodes(ids ...string) func(context.Context, *View) (any, error) {
	return func(ctx context.Context, v *View) (any, error) { return v.Nodes(ctx, ids) }
}

func find(key Key, values ...string) func(context.Context, *View) (any, error) {
	return func(ctx context.Context, v *View) (any, error) { return v.Find(ctx, "T", key, values) }
}

func count(ctx context.Context, v *View) (any, error) {
	return Memo(ctx, v, "count", []Tag{TypeTag("T")}, func(ctx context.Context, db dbgen.DBTX) (n, size int, err error) {
		err = db.QueryRow(ctx, `SELECT count(*) FROM nodes`).Scan(&n)
		return n, 0, err
	})
}

func TestCommitDuringAReadCausesOneRetry(t *testing.T) {
	f := newFixture(t)
	for i, c := range []struct {
		commit string
		read   func(context.Context, *View) (any, error)
		want   any
	}{
		{`UPDATE nodes SET data = '{"sku": "2"}' WHERE id = 'a'`, nodes("a"), []string{`{"sku": "2"}`}},
		{`UPDATE nodes SET data = '{}' WHERE id = 'a'`, find(SKU, "2"), [][]string{nil}},
		{`DELETE FROM nodes WHERE id = 'b'`, nodes("b"), []string{""}},
		{`DELETE FROM nodes`, count, 0},
	} {
		before := f.now()
		f.exec(c.commit)
		assert.Equal(t, c.want, f.readAt(before, c.read), c.commit)
		assert.Equal(t, int64(i+1), f.Stats().Retries, c.commit)
	}
}

func TestRetryIgnoresFurtherCommits(t *testing.T) {
	f := newFixture(t)
	attempts := 0
	got := f.readAt(f.now(), func(ctx context.Context, v *View) (any, error) {
		attempts++
		f.exec(fmt.Sprintf(`UPDATE nodes SET data = '{"n": %d}'`, attempts))
		// Another request puts the newer node in the cache.
		f.readAt(f.now(), nodes("a"))
		return v.Nodes(ctx, []string{"a", "b"})
	})
	assert.Equal(t, []string{`{"n": 1}`, `{"n": 1}`}, got)
	assert.Equal(t, []string{`{"n": 2}`, `{"n": 2}`}, f.readAt(f.now(), nodes("a", "b")), "what the snapshot read is not kept as current")
}

func TestUnrelatedCommitEvictsNothing(t *testing.T) {
	f := newFixture(t)
	before := f.now()
	f.exec(`INSERT INTO nodes (id, type, source, data) VALUES ('c', 'Other', 's', '{"sku": "1"}')`)
	for _, at := range []Moment{before, f.now()} {
		assert.Equal(t, [][]string{{"a"}, nil}, f.readAt(at, find(SKU, "1", "9")))
		assert.Equal(t, []string{`{"sku": "1"}`, ""}, f.readAt(at, nodes("a", "z")))
	}
	assert.Equal(t, Stats{Hits: 4, Misses: 4, Reads: 2, Bytes: f.Stats().Bytes}, f.Stats())
}

func TestBackReferencesOfManyNodes(t *testing.T) {
	f := newFixture(t)
	targets, want := make([]string, bulkLoad), make([][]string, bulkLoad)
	for i := range targets {
		targets[i] = fmt.Sprint("n", i)
	}
	targets[7], want[7] = "a", []string{"b"}
	assert.Equal(t, want, f.readAt(f.now(), find(Ref, targets...)))
	assert.Contains(t, f.readAt(f.now(), nodes(targets...)), `{"sku": "1"}`)

	f.exec(`UPDATE nodes SET data = '{"to": {"_ref": "n3"}}' WHERE id = 'b'`)
	want[7], want[3] = nil, []string{"b"}
	assert.Equal(t, want, f.readAt(f.now(), find(Ref, targets...)))
}

func TestFlushWhenTheLogCannotBridge(t *testing.T) {
	const untracked = `ALTER TABLE nodes DISABLE TRIGGER USER; DELETE FROM nodes WHERE id = 'a'; ALTER TABLE nodes ENABLE TRIGGER USER;`
	const otherHistory = `UPDATE commits SET committed_at = committed_at + interval '1 day' WHERE seq > 0;`
	for name, event := range map[string]string{
		"purged":                     `DELETE FROM nodes WHERE id = 'a'; DELETE FROM deletions; DELETE FROM former_keys`,
		"restored to an older state": untracked + `DELETE FROM commits WHERE seq > 0`,
		"another database":           untracked + otherHistory,
		"restored and written again": untracked + otherHistory + `INSERT INTO nodes (id, type, source, data) VALUES ('c', 'U', 's', '{}')`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			require.Equal(t, []string{`{"sku": "1"}`}, f.readAt(f.now(), nodes("a")))
			f.exec(event)
			assert.Equal(t, []string{""}, f.readAt(f.now(), nodes("a")))
			assert.Equal(t, int64(1), f.Stats().Flushes)
		})
	}
}

func TestReadAheadLoadsTheRestOfAType(t *testing.T) {
	f := newFixture(t)
	f.exec(`INSERT INTO nodes (id, type, source, data)
		SELECT 's:T::' || n, 'T', 's', jsonb_build_object('handle', n, 'sku', n, 'to', jsonb_build_object('_ref', 's:T::' || n - 1))
		FROM generate_series(0, 99) n`)
	page := func(n int) []any {
		key, id := fmt.Sprint(n), fmt.Sprint("s:T::", n)
		at := f.now()
		return []any{f.readAt(at, find(Handle, key)), f.readAt(at, find(SKU, key)), f.readAt(at, find(Ref, id)), f.readAt(at, nodes(id))}
	}
	for n := range readAheadAfter {
		page(n)
	}
	require.Eventually(t, func() bool { return f.ahead.running.Load() == 0 }, time.Minute, time.Millisecond)

	reads, own := f.Stats().Reads, [][]string{{"s:T::98"}}
	assert.Equal(t, []any{own, own, [][]string{{"s:T::99"}}, []string{`{"to": {"_ref": "s:T::97"}, "sku": 98, "handle": 98}`}}, page(98))
	assert.Equal(t, reads, f.Stats().Reads)
}

func TestSlowQueriesLeaveConnectionsForOtherReads(t *testing.T) {
	f := newFixture(t)
	at, clients := f.now(), 2*int64(f.db.Config().MaxConns)
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()

	endless := func(ctx context.Context, db dbgen.DBTX) (n, size int, err error) {
		_, err = db.Exec(ctx, `SELECT pg_sleep(3600)`)
		return 0, 0, err
	}
	for range clients {
		running.Go(func() {
			assert.NoError(t, f.Read(ctx, at, func(v *View) {
				_, err := Memo(ctx, v, "endless", nil, endless)
				assert.ErrorIs(t, err, context.Canceled)
			}))
		})
	}
	require.Eventually(t, func() bool { return f.Stats().Reads == clients }, time.Minute, 5*time.Millisecond)

	assert.Equal(t, []string{`{"sku": "1"}`}, f.readAt(f.now(), nodes("a")))
}
