-- name: LastExpiredDeletion :one
SELECT coalesce(max(seq), 0)::bigint FROM deletions WHERE deleted_at < now() - make_interval(secs => @ttl_seconds::float8);

-- name: PurgeDeletions :execrows
DELETE FROM deletions WHERE node_id IN (SELECT d.node_id FROM deletions d WHERE d.seq <= @through ORDER BY d.seq LIMIT @row_limit);

-- name: PurgeOldCommits :exec
-- The commit that was the newest a whole time-to-live ago stays, so a reader that has been up to date since then keeps its place.
WITH cut AS (
    SELECT greatest(
        (SELECT seq FROM log_horizon),
        (SELECT seq FROM commits WHERE committed_at < now() - make_interval(secs => @ttl_seconds::float8) ORDER BY committed_at DESC LIMIT 1)) AS seq
), keys AS (
    DELETE FROM former_keys WHERE seq <= (SELECT seq FROM cut)
)
DELETE FROM commits WHERE seq < (SELECT seq FROM cut);

-- name: PurgeSyncRecords :exec
WITH requests AS (
    DELETE FROM sync_requests WHERE requested_at < now() - interval '7 days'
), timings AS (
    DELETE FROM sync_timings WHERE minute < now() - interval '7 days'
), void_merges AS (
    DELETE FROM merges m USING sources s WHERE s.name = m.source AND s.run_started_at IS DISTINCT FROM m.run_started_at
)
DELETE FROM product_losses WHERE id IN (SELECT id FROM product_losses WHERE lost_at < now() - interval '1 hour' FOR UPDATE SKIP LOCKED);

-- Unused facet values and words are found without a lock. A writer may have used one again since, so each is checked under it.

-- name: UnusedFacetValues :many
SELECT id FROM facet_values EXCEPT SELECT unnest(facets) FROM product_index EXCEPT SELECT unnest(facets) FROM edition_index;

-- name: PurgeFacetValues :exec
-- Counted, because for EXISTS the planner bets on an early match and scans the table.
DELETE FROM facet_values v WHERE v.id = ANY(@ids::integer[]) AND (SELECT count(*) FROM product_index p WHERE p.facets @> ARRAY[v.id]) = 0
  AND (SELECT count(*) FROM edition_index e WHERE e.facets @> ARRAY[v.id]) = 0;

-- name: UnusedSearchWords :many
-- Reading every product's words would push what searches need out of memory. A sample has the common words, and the index is quick for rare ones.
SELECT w.word FROM (
    SELECT word FROM search_words
    EXCEPT SELECT unnest(tsvector_to_array(words)) FROM (SELECT words FROM product_text LIMIT 2000) products
    EXCEPT SELECT unnest(tsvector_to_array(words)) FROM (SELECT words FROM edition_text LIMIT 2000) editions) w
WHERE (SELECT count(*) FROM product_text t WHERE t.words @@ quote_literal(w.word)::tsquery) = 0
  AND (SELECT count(*) FROM edition_text e WHERE e.words @@ quote_literal(w.word)::tsquery) = 0;

-- name: PurgeSearchWords :exec
DELETE FROM search_words w
WHERE w.word = ANY(@words::text[]) AND (SELECT count(*) FROM product_text t WHERE t.words @@ quote_literal(w.word)::tsquery) = 0
  AND (SELECT count(*) FROM edition_text e WHERE e.words @@ quote_literal(w.word)::tsquery) = 0;

-- name: PurgeEntityState :execrows
DELETE FROM source_state s
WHERE s.source = @source AND s.name IN (
    SELECT old.name FROM source_state old
    WHERE old.source = @source AND starts_with(old.name, @prefix::text) AND old.saved_at < now() - make_interval(secs => @ttl_seconds::float8)
      AND NOT EXISTS (SELECT FROM nodes n WHERE n.source = old.source AND n.entity = substr(old.name, length(@prefix::text) + 1))
    LIMIT @row_limit);
