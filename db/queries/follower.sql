-- name: LockFollower :exec
SELECT pg_advisory_xact_lock(7695473, 0);

-- name: StartFollowing :execrows
INSERT INTO follower_state DEFAULT VALUES ON CONFLICT DO NOTHING;

-- name: StopFollowing :exec
DELETE FROM follower_state;

-- name: FollowerState :one
SELECT f.feed_cursor, f.loaded_at, f.synced_at, f.last_error, f.slices, f.written, f.loading,
       (f.local_seq <> (SELECT max(seq) FROM commits))::boolean AS edited
FROM follower_state f;

-- name: OwnSources :many
SELECT name FROM sources ORDER BY name;

-- name: AcceptFollowerEdits :exec
-- A load that compares from here on undoes the edits so far.
UPDATE follower_state SET local_seq = (SELECT max(seq) FROM commits);

-- name: BeginCatchUp :exec
UPDATE follower_state SET feed_cursor = @feed_cursor, slices = @slices, written = 0, loading = @loading;

-- name: NoticeFollowerEdits :exec
-- Under the numbering lock, before the follower's own writes. Without a cursor, the next catch-up loads everything.
UPDATE follower_state SET feed_cursor = '' WHERE local_seq <> (SELECT max(seq) FROM commits);

-- name: SaveFollowerSlice :exec
UPDATE follower_state
SET local_seq = (SELECT max(seq) FROM commits), last_error = '', written = least(written + 1, slices),
    synced_at = CASE WHEN written + 1 >= slices THEN clock_timestamp() ELSE synced_at END,
    loaded_at = CASE WHEN written + 1 >= slices AND loading THEN clock_timestamp() ELSE loaded_at END;

-- name: SaveFollowerError :exec
UPDATE follower_state SET last_error = @last_error;

-- name: StageUnfollowedNodes :exec
INSERT INTO followed_changes (id, type, source, scope, entity, digest)
SELECT n.id, '', '', '', '', '' FROM nodes n WHERE NOT EXISTS (SELECT FROM followed_changes c WHERE c.id = n.id);

-- name: QueueFollowedChanges :one
-- Queues what differs, in slices of whole entities, and returns their number. A catalogue's variants go with their parent.
-- What is named comes before what names it, and deletions before most else, since they hide something.
-- Profiles and new store views come last, so that nothing is served before its nodes are there.
WITH differing AS MATERIALIZED (
    SELECT c.id, c.node IS NULL AS gone,
           n.id IS NOT NULL AND (c.node IS NULL OR (c.type, c.source, c.scope) <> (n.type, n.source, n.scope)) AS deletes,
           CASE WHEN c.node IS NULL THEN n.type ELSE c.type END AS type,
           CASE WHEN c.node IS NULL THEN n.source ELSE c.source END
           || ':' || coalesce(CASE WHEN coalesce(n.type, c.type) = 'CatalogProduct' THEN coalesce(c.node, n.data) #>> '{parents,0,_ref}' END,
                              nullif(c.entity, ''), nullif(n.entity, ''), c.id) AS family,
           1 + coalesce(pg_column_size(c.node), 0) / 4096
           + CASE WHEN jsonb_typeof(c.node -> 'products') = 'array' THEN jsonb_array_length(c.node -> 'products') / 20 ELSE 0 END AS weight
    FROM followed_changes c LEFT JOIN nodes n ON n.id = c.id
    WHERE CASE WHEN c.node IS NULL THEN n.id IS NOT NULL
               ELSE (n.digest, n.entity, n.type, n.source, n.scope) IS DISTINCT FROM (c.digest, c.entity, c.type, c.source, c.scope) END
), families AS (
    SELECT d.family, sum(d.weight) AS weight,
           max(CASE WHEN d.type = 'UdlSource' OR d.type = 'UdlStoreView' AND NOT d.gone THEN 9
                    WHEN d.type = 'UdlStoreView' THEN 0
                    WHEN d.type = 'ShopifyFile' THEN CASE WHEN d.gone THEN 6 ELSE 2 END
                    WHEN d.gone THEN 1
                    WHEN d.type IN ('ShopifyCollection', 'ShopifySellingPlanGroup', 'ShopifyMenu') THEN 5
                    WHEN d.type IN ('ShopifyProduct', 'ShopifyProductVariant', 'CatalogProduct', 'ContentfulEntry') THEN 4
                    ELSE 3 END) AS turn
    FROM differing d GROUP BY d.family
), started AS MATERIALIZED (
    SELECT f.family, f.turn, div(sum(f.weight) OVER (ORDER BY f.turn, f.family) - f.weight, @slice_nodes::integer) AS start FROM families f
), placed AS MATERIALIZED (
    SELECT s.family, dense_rank() OVER (ORDER BY CASE WHEN s.turn = 9 THEN (SELECT max(start) FROM started) ELSE s.start END) - 1 AS slice
    FROM started s
), queued AS (
    INSERT INTO follower_queue (slice, id, deletes, type, source, scope, entity, data)
    SELECT p.slice, c.id, d.deletes, c.type, c.source, c.scope, c.entity,
           CASE WHEN c.node #> '{internal,shadowed}' IS NULL THEN c.node - 'internal'
                ELSE jsonb_set(c.node, '{internal}', c.node #> '{internal,shadowed}') END
    -- A full join can only be hashed or merged, however wrong the estimates are.
    FROM differing d FULL JOIN placed p USING (family) JOIN followed_changes c ON c.id = coalesce(d.id, '')
)
SELECT coalesce(max(slice) + 1, 0)::integer FROM placed;

-- name: QueuedProfiles :many
SELECT id, data FROM follower_queue WHERE slice = @last_slice AND split_part(id, ':', 2) = 'UdlSource';

-- name: TakeFollowedSlice :many
DELETE FROM follower_queue WHERE slice = @slice RETURNING id, deletes, type, source, scope, entity, data;
