package history_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

type document = map[string]any

func value[T any](t *testing.T, db *pgxpool.Pool, query string, args ...any) (result T) {
	t.Helper()
	require.NoError(t, db.QueryRow(t.Context(), query, args...).Scan(&result), query)
	return result
}

func lines(t *testing.T, db *pgxpool.Pool, query string) []string {
	t.Helper()
	rows, err := db.Query(t.Context(), query)
	require.NoError(t, err)
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err, query)
	return texts
}

func allNodes(t *testing.T, db *pgxpool.Pool) map[string]document {
	return value[map[string]document](t, db, `SELECT coalesce(jsonb_object_agg(id, data), '{}') FROM nodes`)
}

// randomEdit sets, nulls or removes a field, or edits the list of references, which may hold one twice.
func randomEdit(random *rand.Rand, before document) document {
	after := document{}
	maps.Copy(after, before)
	members, _ := after["members"].([]any)
	members = slices.Clone(members)
	field := fmt.Sprint("field", random.IntN(4))
	switch random.IntN(8) {
	case 0:
		delete(after, field)
	case 1:
		after[field] = nil
	case 2:
		after[field] = document{"nested": []any{random.IntN(3)}}
	case 3:
		random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		after["members"] = members
	case 4:
		after["members"] = slices.DeleteFunc(members, func(any) bool { return random.IntN(3) == 0 })
	default:
		for range random.IntN(4) {
			members = slices.Insert(members, random.IntN(len(members)+1), any(document{"_ref": fmt.Sprint("s:Note::", random.IntN(15))}))
		}
		after["members"] = members
	}
	return after
}

// earlierList undoes a list's difference as the manual describes it.
func earlierList(difference document, later []any) (earlier []any) {
	removed, _ := difference["_removed"].([]any)
	runs, _ := difference["_kept"].([]any)
	for _, run := range runs {
		var numbers [3]int
		for i, number := range run.([]any) {
			numbers[i] = int(number.(float64))
		}
		gap := numbers[0] - len(earlier)
		earlier, removed = slices.Concat(earlier, removed[:gap], later[numbers[1]:numbers[1]+numbers[2]]), removed[gap:]
	}
	return append(append([]any{}, earlier...), removed...)
}

func undo(t *testing.T, db *pgxpool.Pool, nodes map[string]document, after, through int64) {
	rows, err := db.Query(t.Context(), `
		SELECT node_id, event, coalesce(field, ''), old_value IS NULL, old_value FROM node_history WHERE seq > $1 AND seq <= $2 ORDER BY seq DESC`, after, through)
	require.NoError(t, err)
	var id, event, field string
	var absent bool
	var old any
	_, err = pgx.ForEachRow(rows, []any{&id, &event, &field, &absent, &old}, func() error {
		object, _ := old.(document)
		switch later, _ := nodes[id][field].([]any); {
		case event == "created":
			delete(nodes, id)
		case event == "deleted":
			nodes[id] = object
		case absent:
			delete(nodes[id], field)
		case object["_removed"] != nil:
			nodes[id][field] = earlierList(object, later)
		default:
			nodes[id][field] = old
		}
		old = nil
		return nil
	})
	require.NoError(t, err)
}

func TestHistoryReplayedBackwardsGivesEachEarlierState(t *testing.T) {
	t.Parallel()
	db, random := pgtest.New(t), rand.New(rand.NewPCG(17, 2))
	var states []map[string]document
	var versions []int64
	for range 250 {
		state := allNodes(t, db)
		states, versions = append(states, state), append(versions, value[int64](t, db, `SELECT max(seq) FROM commits`))
		written := map[string]document{}
		for range 1 + random.IntN(3) {
			id := fmt.Sprint("s:Note::", random.IntN(5))
			written[id] = randomEdit(random, state[id])
		}
		if random.IntN(15) == 0 {
			feedtest.Delete(t, db, slices.Collect(maps.Keys(written))...)
			continue
		}
		encoded, err := json.Marshal(written)
		require.NoError(t, err)
		feedtest.Exec(t, db, `INSERT INTO nodes (id, source, type, data) SELECT key, 's', 'Note', value FROM jsonb_each($1)
			ON CONFLICT (id) DO UPDATE SET data = excluded.data`, encoded)
	}
	require.Greater(t, value[int](t, db, `SELECT count(*) FROM node_history WHERE old_value ? '_kept'`), 50)

	nodes, through := allNodes(t, db), value[int64](t, db, `SELECT max(seq) FROM commits`)
	for i, version := range slices.Backward(versions) {
		undo(t, db, nodes, version, through)
		require.Equal(t, states[i], nodes, "before step %d", i)
		through = version
	}
}

func TestAChangeToAHugeCollectionIsSmall(t *testing.T) {
	t.Parallel()
	db := pgtest.New(t)
	store := func(members, order string) (bytes int) {
		feedtest.Exec(t, db, `DELETE FROM history_entries`)
		feedtest.Exec(t, db, `INSERT INTO nodes (id, source, type, data)
			SELECT 'shop:ShopifyCollection::Collection/1', 'shop', 'ShopifyCollection', jsonb_build_object('handle', 'all', 'productsCount', count(*),
				'products', jsonb_agg(jsonb_build_object('_shopifyRef', true, 'shopifyId', 'gid://shopify/Product/' || 7000000000000 + n) ORDER BY `+order+`))
			FROM generate_series(1, 20000) n WHERE `+members+` ON CONFLICT (id) DO UPDATE SET data = excluded.data`)
		return value[int](t, db, `SELECT sum(octet_length(h::text)) FROM history_entries h`)
	}
	store("n <> 7", "n")

	assert.Less(t, store("n <> 9000", "n = 3, n"), 2048, "one added, one removed and one moved")
	assert.Equal(t, []string{"7000000000007 7000000009000"}, lines(t, db, `
		SELECT right(new_value #>> '{_added,0,shopifyId}', 13) || ' ' || right(old_value #>> '{_removed,0,shopifyId}', 13) FROM node_history`))
	assert.Less(t, store("n <> 9000", "md5(n::text)"), 2048, "shuffled")
}
