package store_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// shelves is a source of items, which have parts, show pictures and want other items.
type shelves struct{}

type document struct {
	Listed  *bool       `json:"listed,omitempty"`
	Edit    int         `json:"edit,omitempty"`
	Picture *model.Ref  `json:"picture,omitempty"`
	Related []model.Ref `json:"related,omitempty"`
}

func (shelves) Info() source.Info {
	return source.Info{Name: "shop", OnDemandTypes: []string{"Picture"}}
}

func (shelves) Resolve(_ string, raw []byte, stored map[string]source.Presence) ([]byte, error) {
	var item document
	if err := json.Unmarshal(raw, &item); err != nil {
		return nil, err
	}
	item.Related = slices.DeleteFunc(item.Related, func(ref model.Ref) bool { return !stored[ref.ID].Listed })
	return json.Marshal(item)
}

func id(nodeType string, n int) string { return model.NodeID("shop", nodeType, "", fmt.Sprint(n)) }

func itemKey(n int) source.Key { return source.Key{Kind: "item", ID: fmt.Sprint(n)} }

type item struct {
	document
	picture int
	parts   int
}

// entities returns an item with its picture, or its absence.
func entities(t testing.TB, n int, upstream map[int]item) []source.Entity {
	found, exists := upstream[n]
	if !exists {
		return []source.Entity{{Key: itemKey(n)}}
	}
	found.Picture = &model.Ref{ID: id("Picture", found.picture)}
	data, err := json.Marshal(found.document)
	require.NoError(t, err)
	nodes := []source.Node{{Type: "Item", Key: fmt.Sprint(n), Data: data}}
	for _, ref := range found.Related {
		nodes[0].Wants = append(nodes[0].Wants, ref.ID)
	}
	for part := range found.parts {
		nodes = append(nodes, source.Node{Type: "Part", Key: fmt.Sprint(10*n + part), Data: []byte(`{}`)})
	}
	return []source.Entity{{Key: itemKey(n), Nodes: nodes}, picture(found.picture)}
}

func picture(n int) source.Entity {
	return source.Entity{
		Key:   source.Key{Kind: "picture", ID: fmt.Sprint(n)},
		Nodes: []source.Node{{Type: "Picture", Key: fmt.Sprint(n), Data: []byte(`{}`)}},
	}
}

func expected(upstream map[int]item) map[string]document {
	want := map[string]document{}
	listed := map[string]bool{}
	for n, found := range upstream {
		listed[id("Item", n)] = found.Listed == nil
	}
	for n, found := range upstream {
		shown := document{Listed: found.Listed, Edit: found.Edit, Picture: &model.Ref{ID: id("Picture", found.picture)}}
		for _, ref := range found.Related {
			if listed[ref.ID] {
				shown.Related = append(shown.Related, ref)
			}
		}
		want[id("Item", n)], want[shown.Picture.ID] = shown, document{}
		for part := range found.parts {
			want[id("Part", 10*n+part)] = document{}
		}
	}
	return want
}

func stored(t testing.TB, pool *pgxpool.Pool) map[string]document {
	return column[map[string]document](t, pool, `SELECT coalesce(jsonb_object_agg(id, data), '{}') FROM nodes`)[0]
}

func replace(t testing.TB, pool *pgxpool.Pool, batch ...source.Entity) (result store.Replaced) {
	require.NoError(t, store.Write(t.Context(), pool, func(tx pgx.Tx) (err error) {
		result, err = store.NewMirror(tx, shelves{}).Replace(t.Context(), batch)
		return err
	}))
	return result
}

// newStore has a source in the middle of a full sync.
func newStore(t testing.TB) *pgxpool.Pool {
	pool := pgtest.New(t)
	exec(t, pool, `INSERT INTO sources (name, type, pulls, paused, enabled, settings, run_started_at)
		VALUES ('shop', 'test', true, false, true, '{}', 'epoch')`)
	return pool
}

type merged struct {
	Changes   int
	Unsettled []source.Key
}

func queueMerge(t testing.TB, pool *pgxpool.Pool, keepMissing bool, export ...source.Entity) (unstorable []source.Key) {
	require.NoError(t, store.Write(t.Context(), pool, func(tx pgx.Tx) (err error) {
		staging := store.NewStaging(store.NewMirror(tx, shelves{}))
		for _, entity := range export {
			require.NoError(t, staging.Put(t.Context(), entity))
		}
		unstorable, err = staging.QueueMerge(t.Context(), store.MergeOptions{RunStartedAt: time.Unix(0, 0), KeepMissing: keepMissing})
		return err
	}))
	return unstorable
}

// writeSlices finishes the queued merge, and calls between after each slice has committed.
func writeSlices(t testing.TB, pool *pgxpool.Pool, between func()) (result merged) {
	for done := false; !done; between() {
		require.NoError(t, store.Write(t.Context(), pool, func(tx pgx.Tx) error {
			merge, queued, err := store.NewMirror(tx, shelves{}).QueuedMerge(t.Context())
			require.NoError(t, err)
			require.True(t, queued)
			changes, err := merge.WriteSlice(t.Context())
			require.NoError(t, err)
			result.Changes, done = result.Changes+changes, merge.Written == merge.Slices
			result.Unsettled, err = merge.Unsettled(t.Context())
			return err
		}))
	}
	return result
}

func merge(t testing.TB, pool *pgxpool.Pool, keepMissing bool, export ...source.Entity) merged {
	unstorable := queueMerge(t, pool, keepMissing, export...)
	result := writeSlices(t, pool, func() {})
	result.Unsettled = append(result.Unsettled, unstorable...)
	return result
}

const items = 6

func randomItem(random *rand.Rand) item {
	edited := item{document: document{Edit: random.IntN(2)}, picture: random.IntN(4), parts: random.IntN(3)}
	for _, other := range random.Perm(items)[:random.IntN(3)] {
		edited.Related = append(edited.Related, model.Ref{ID: id("Item", other)})
	}
	if random.IntN(4) == 0 {
		edited.Listed = new(false)
	}
	return edited
}

func TestAnyMixOfLookUpsAndMergesEqualsTheUpstream(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			pool, random, upstream := newStore(t), rand.New(rand.NewPCG(seed, 1)), map[int]item{}
			for range 40 {
				batch := []source.Entity{picture(99)}
				for _, n := range random.Perm(items)[:1+random.IntN(3)] {
					// A stale version goes first, and the later one must win.
					batch = append(batch, entities(t, n, upstream)...)
					if upstream[n] = randomItem(random); random.IntN(4) == 0 {
						delete(upstream, n)
					}
					batch = append(batch, entities(t, n, upstream)...)
				}
				if random.IntN(3) == 0 {
					merge(t, pool, true, batch...)
				} else {
					replace(t, pool, batch...)
				}
				require.Equal(t, expected(upstream), stored(t, pool))

				before := version(t, pool)
				require.Zero(t, replace(t, pool, batch...).Nodes)
				require.True(t, before.Equal(version(t, pool)), "repeating a batch changed the store")
			}
			var export []source.Entity
			for n := range maps.Keys(upstream) {
				export = append(export, entities(t, n, upstream)...)
			}
			assert.Zero(t, merge(t, pool, false, export...).Changes)
			assert.NotContains(t, column[string](t, pool, `SELECT node_id FROM deletions`), id("Picture", 99))
		})
	}
}

func TestMergeKeepsWhatTheExportDidNotMention(t *testing.T) {
	t.Parallel()
	pool, upstream := newStore(t), map[int]item{1: {}, 2: {}}
	replace(t, pool, slices.Concat(entities(t, 1, upstream), entities(t, 2, upstream))...)

	result := merge(t, pool, true, entities(t, 1, upstream)...)
	assert.Equal(t, []source.Key{itemKey(2)}, result.Unsettled)
	assert.Equal(t, expected(upstream), stored(t, pool))
}

func TestMergeRepairsHandEdits(t *testing.T) {
	t.Parallel()
	pool, upstream := newStore(t), map[int]item{1: {parts: 1}}
	merge(t, pool, true, entities(t, 1, upstream)...)
	exec(t, pool, `UPDATE nodes SET data = '{"edit":9}' WHERE type = 'Item'; DELETE FROM nodes WHERE type = 'Part';
		INSERT INTO nodes (id, type, source, data) VALUES ('stray', 'Item', 'shop', '{}')`)

	assert.EqualValues(t, 3, merge(t, pool, true, entities(t, 1, upstream)...).Changes)
	assert.Equal(t, expected(upstream), stored(t, pool))
}

func TestAnUnstorableEntityDoesNotStopTheMerge(t *testing.T) {
	t.Parallel()
	pool, upstream := newStore(t), map[int]item{1: {}}
	odd := source.Entity{Key: itemKey(7), Nodes: []source.Node{{Type: "Item", Key: "nul\x00", Data: []byte(`{}`)}}}
	result := merge(t, pool, true, append(entities(t, 1, upstream), odd)...)
	assert.Equal(t, []source.Key{itemKey(7)}, result.Unsettled)
	assert.Equal(t, expected(upstream), stored(t, pool))
}

func TestASourceReadsItsMirror(t *testing.T) {
	t.Parallel()
	pool := newStore(t)
	upstream := map[int]item{1: {document: document{Related: []model.Ref{{ID: id("Item", 2)}}}}}
	replace(t, pool, entities(t, 1, upstream)...)

	require.NoError(t, store.Write(t.Context(), pool, func(tx pgx.Tx) error {
		ctx, mirror := t.Context(), store.NewMirror(tx, shelves{})
		keys, err := mirror.Keys(ctx, "item")
		require.NoError(t, err)
		assert.Equal(t, []source.Key{itemKey(1)}, keys)

		referrers, err := mirror.Referrers(ctx, []string{id("Item", 2), id("Picture", 0), id("Item", 1)})
		require.NoError(t, err)
		assert.Equal(t, map[string][]source.Key{id("Item", 2): keys, id("Picture", 0): keys}, referrers)

		for raw, related := range map[bool]int{true: 1, false: 0} {
			documents, err := mirror.Documents(ctx, []string{id("Item", 1)}, raw)
			require.NoError(t, err)
			var found document
			require.NoError(t, json.Unmarshal(documents[id("Item", 1)], &found))
			assert.Len(t, found.Related, related)
		}

		require.NoError(t, mirror.SaveState(ctx, map[string]string{"a/1": "x", "a/2": "y", "a_3": "z"}))
		require.NoError(t, mirror.SaveState(ctx, map[string]string{"a/1": "", "a/2": "w"}))
		state, err := mirror.State(ctx, "a/")
		require.NoError(t, err)
		assert.Equal(t, map[string]string{"a/2": "w"}, state)
		values, err := mirror.Values(ctx, []string{"a/1", "a_3"})
		assert.Equal(t, map[string]string{"a_3": "z"}, values)
		return err
	}))
}

func TestGroupsJoinPartsInAnyOrderAndForgetAFailedDownload(t *testing.T) {
	t.Parallel()
	parts := []source.Part{
		{Parent: "v1", Body: []byte("level")},
		{ID: "v1", Parent: "p1", Body: []byte("variant")},
		{Parent: "lost", Body: []byte("orphan")},
		{ID: "p2", Body: []byte("other")},
		{ID: "p1", Body: []byte("product")},
	}
	broken := errors.New("connection lost")
	groups := map[string]string{}
	require.NoError(t, store.Write(t.Context(), pgtest.New(t), func(tx pgx.Tx) error {
		staging := store.NewStaging(store.NewMirror(tx, shelves{}))
		require.ErrorIs(t, staging.Stage(t.Context(), func(yield func(source.Part, error) bool) {
			_ = yield(parts[0], nil) && yield(source.Part{}, broken)
		}), broken)
		require.NoError(t, staging.Stage(t.Context(), func(yield func(source.Part, error) bool) {
			for _, part := range parts {
				if !yield(part, nil) {
					return
				}
			}
		}))
		return staging.Groups(t.Context(), func(root string, bodies [][]byte) error {
			groups[root] = fmt.Sprintf("%s", bodies)
			return nil
		})
	}))
	assert.Equal(t, map[string]string{"p1": "[level variant product]", "p2": "[other]", "lost": "[orphan]"}, groups)
}
