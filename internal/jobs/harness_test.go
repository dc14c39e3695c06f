package jobs_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// upstream is a source of titles by id, with switches to stall or break each kind of read.
type upstream struct {
	info source.Info

	mu       sync.Mutex
	titles   map[string]string
	changed  []string
	lookups  map[string]int
	fulls    int
	deltas   int
	holdFull bool
	exported bool
	down     error
	// afterRead runs once, between a look-up's read and its commit.
	afterRead func()
	// amend, if set, may add to the answer of each look-up.
	amend   func(keys []source.Key, changes *source.Changes)
	batches [][]source.Key
}

func newUpstream(titles map[string]string) *upstream {
	return &upstream{info: source.Info{Name: "shop", Type: "test", Identity: "one"}, titles: titles, lookups: map[string]int{}}
}

func (u *upstream) with(change func()) {
	u.mu.Lock()
	defer u.mu.Unlock()
	change()
}

func read[T any](u *upstream, field func() T) (value T) {
	u.with(func() { value = field() })
	return value
}

func (u *upstream) set(id, title string) { u.with(func() { u.titles[id] = title }) }

func (u *upstream) Info() source.Info                      { return u.info }
func (u *upstream) Check(context.Context) []source.Finding { return nil }

func key(id string) source.Key { return source.Key{Kind: "thing", ID: id} }

func entity(id, title string) source.Entity {
	if title == "" {
		return source.Entity{Key: key(id)}
	}
	return source.Entity{Key: key(id), Nodes: []source.Node{{Type: "Thing", Key: id, Data: fmt.Appendf(nil, `{"title":%q}`, title)}}}
}

func (u *upstream) ParseKey(text string) (source.Key, error) {
	id, ok := strings.CutPrefix(text, "thing/")
	if !ok {
		return source.Key{}, fmt.Errorf("%q is not a thing", text)
	}
	return key(id), nil
}

// Full takes its snapshot in the first step and delivers it in a later one.
func (u *upstream) Full(ctx context.Context, run source.Run) (source.Step, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.down != nil {
		return source.Step{}, u.down
	}
	if run.Checkpoint() == nil {
		u.fulls++
		snapshot, err := json.Marshal(u.titles)
		return source.Step{Checkpoint: snapshot}, err
	}
	if u.exported = true; u.holdFull {
		run.Progress(ctx, "exporting", 1, 2)
		return source.Step{Wait: 20 * time.Millisecond}, nil
	}
	var snapshot map[string]string
	if err := json.Unmarshal(run.Checkpoint(), &snapshot); err != nil {
		return source.Step{}, err
	}
	missing, err := run.Missing(ctx)
	for _, id := range slices.Collect(maps.Keys(snapshot)) {
		err = errors.Join(err, run.Put(ctx, entity(id, snapshot[id])))
	}
	for _, gone := range missing {
		if _, exported := snapshot[gone.ID]; !exported && u.titles[gone.ID] == "" {
			err = errors.Join(err, run.Put(ctx, source.Entity{Key: gone}))
		}
	}
	return source.Step{Done: true, Changes: source.Changes{Warnings: []string{"no stock"}, Locales: []model.Locale{{Code: "en"}}}}, err
}

func (u *upstream) Delta(context.Context, source.Mirror) (source.Changes, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.deltas++
	changes := source.Changes{State: map[string]string{"watermark": fmt.Sprint(u.deltas)}}
	for _, id := range u.changed {
		changes.Marks = append(changes.Marks, source.Hint{Key: key(id), Sweep: true})
	}
	return changes, u.down
}

func (u *upstream) Lookup(_ context.Context, _ source.Mirror, keys []source.Key) (source.Changes, error) {
	var changes source.Changes
	var afterRead func()
	u.with(func() {
		for _, asked := range keys {
			u.lookups[asked.ID]++
			changes.Entities = append(changes.Entities, entity(asked.ID, u.titles[asked.ID]))
		}
		if u.batches = append(u.batches, keys); u.amend != nil {
			u.amend(keys, &changes)
		}
		afterRead, u.afterRead = u.afterRead, nil
	})
	if afterRead != nil {
		afterRead()
	}
	if slices.Contains(keys, key("poison")) {
		panic("cannot read poison")
	}
	return changes, nil
}

func (u *upstream) Handlers() map[string]source.Handler {
	return map[string]source.Handler{"sync": {
		Verify: func(delivery source.Delivery) error {
			if delivery.Header.Get("Signature") != "good" {
				return errors.New("mismatch")
			}
			return nil
		},
		Receive: func(_ context.Context, _ source.Mirror, delivery source.Delivery) (changes source.Changes, err error) {
			for id := range strings.FieldsSeq(string(delivery.Body)) {
				changes.Marks = append(changes.Marks, source.Hint{Key: key(id), Stock: strings.HasPrefix(id, "stock")})
			}
			return changes, nil
		},
	}}
}

// instance is one engine on a database.
type instance struct {
	*jobs.Engine
	t    *testing.T
	pool *pgxpool.Pool
	stop func()
}

func register(t *testing.T, pool *pgxpool.Pool, config jobs.Config) *instance {
	t.Helper()
	config.Pool, config.Logger, config.DeletionLogTTL = pool, slog.New(slog.NewTextHandler(t.Output(), nil)), time.Hour
	engine := jobs.New(config)
	require.NoError(t, engine.Register(t.Context()))
	return &instance{Engine: engine, t: t, pool: pool}
}

func only(src source.Source) jobs.Config { return jobs.Config{Sources: []jobs.Source{{Source: src}}} }

func (i *instance) run() *instance {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- i.Run(ctx) }()
	i.stop = sync.OnceFunc(func() {
		cancel()
		assert.NoError(i.t, <-done)
	})
	i.t.Cleanup(i.stop)
	return i
}

// synced returns a running engine that has finished its first sync.
func synced(t *testing.T, config jobs.Config) *instance {
	t.Helper()
	return register(t, pgtest.New(t), config).run().await()
}

func (i *instance) await() *instance {
	i.t.Helper()
	ctx, cancel := context.WithTimeout(i.t.Context(), time.Minute)
	defer cancel()
	require.NoError(i.t, jobs.AwaitSync(ctx, i.pool, "shop", nil))
	return i
}

func (i *instance) webhook(ids string) {
	delivery := source.Delivery{Header: http.Header{"Signature": {"good"}}, Body: []byte(ids)}
	assert.NoError(i.t, i.Receive(context.Background(), "shop", "sync", delivery))
}

func (i *instance) exec(query string) {
	i.t.Helper()
	_, err := i.pool.Exec(i.t.Context(), query)
	require.NoError(i.t, err)
}

func value[T any](i *instance, query string) (result T) {
	assert.NoError(i.t, i.pool.QueryRow(context.Background(), query).Scan(&result))
	return result
}

func (i *instance) titles() map[string]string {
	return value[map[string]string](i, `SELECT coalesce(jsonb_object_agg(split_part(id, ':', 4), data -> 'title'), '{}') FROM nodes WHERE type = 'Thing'`)
}

func (i *instance) until(condition func() bool) {
	i.t.Helper()
	require.Eventually(i.t, condition, time.Minute, 10*time.Millisecond)
}

func (i *instance) untilSQL(condition string) {
	i.t.Helper()
	i.until(func() bool { return value[bool](i, "SELECT ("+condition+") IS TRUE") })
}

func (i *instance) untilTitles(want map[string]string) {
	i.t.Helper()
	i.until(func() bool { return maps.Equal(want, i.titles()) })
}

func (i *instance) status() jobs.SourceStatus {
	i.t.Helper()
	statuses, err := jobs.Status(i.t.Context(), i.pool)
	require.NoError(i.t, err)
	require.Len(i.t, statuses, 1)
	return statuses[0]
}

func (i *instance) profile() model.Profile {
	i.t.Helper()
	profiles, err := store.Profiles(i.t.Context(), i.pool)
	require.NoError(i.t, err)
	require.Len(i.t, profiles, 1)
	return profiles[0]
}
