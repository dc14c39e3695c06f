-- The merge of a full sync, in the order that it runs. The entities that differ are found and
-- queued without a lock. What a look-up writes meanwhile is in looked_up, which each slice consults.

-- name: MissingEntities :many
SELECT DISTINCT n.entity FROM nodes n
WHERE n.source = @source AND n.entity <> '' AND n.type <> ALL(@on_demand::text[])
  AND NOT EXISTS (SELECT FROM staged_entities e WHERE e.entity = n.entity)
ORDER BY n.entity;

-- name: DropSupersededStaged :exec
DELETE FROM staged_nodes s
USING (SELECT entity, max(version) AS version FROM staged_entities GROUP BY entity HAVING count(*) > 1) latest
WHERE s.entity = latest.entity AND s.version < latest.version;

-- name: DropMovedStaged :exec
-- A node that moved between entities is staged under both.
DELETE FROM staged_nodes s
USING (SELECT id, max(version) AS version FROM staged_nodes GROUP BY id HAVING count(*) > 1) latest
WHERE s.id = latest.id AND s.version < latest.version;

-- name: StageDifferences :exec
INSERT INTO staged_differences (entity)
SELECT s.entity FROM staged_nodes s LEFT JOIN nodes n ON n.id = s.id LEFT JOIN raw_documents r ON r.id = s.id LEFT JOIN overridden_nodes o ON o.id = s.id
WHERE CASE WHEN n.entity = s.entity AND r.wants IS NOT DISTINCT FROM s.wants AND (o.digest <> n.digest) IS NOT TRUE
           THEN coalesce(r.data, o.data, n.data) <> s.data::jsonb ELSE true END
UNION
SELECT n.entity FROM nodes n
WHERE n.source = @source AND n.type <> 'UdlSource'
  AND NOT EXISTS (SELECT FROM staged_nodes s WHERE s.id = n.id AND s.entity = n.entity)
  AND NOT EXISTS (SELECT FROM overridden_nodes o WHERE o.id = n.id AND o.data IS NULL AND o.digest = n.digest)
UNION
SELECT r.entity FROM raw_documents r WHERE r.source = @source AND NOT EXISTS (SELECT FROM nodes n WHERE n.id = r.id);

-- name: UnchangedRawDocuments :many
SELECT r.id, r.type, r.data, r.wants FROM raw_documents r
WHERE r.source = @source AND r.id > @after AND NOT EXISTS (SELECT FROM staged_differences d WHERE d.entity = r.entity)
ORDER BY r.id LIMIT 100;

-- name: StageMisresolved :exec
INSERT INTO staged_differences (entity)
SELECT n.entity FROM (SELECT unnest(@ids::text[]) AS id, unnest(@documents::jsonb[]) AS data) resolved
CROSS JOIN LATERAL (SELECT entity, data FROM nodes WHERE id = resolved.id OFFSET 0) n
WHERE coalesce((SELECT o.data FROM overridden_nodes o WHERE o.id = resolved.id), n.data) <> resolved.data
ON CONFLICT DO NOTHING;

-- name: QueueUnmentioned :exec
WITH kept AS (
    DELETE FROM staged_differences d
    WHERE d.entity <> '' AND NOT EXISTS (SELECT FROM staged_entities e WHERE e.entity = d.entity)
    RETURNING d.entity
)
INSERT INTO merge_queue (source, entity) SELECT @source, entity FROM kept;

-- name: StageDemands :exec
-- An on-demand node is stored only beside a referrer, so it travels in the slice of each one, changed or not.
WITH named AS MATERIALIZED (
    SELECT s.entity, unnest(s.demands) AS id FROM staged_nodes s JOIN staged_differences d ON d.entity = s.entity
), demands AS (
    INSERT INTO staged_demands (entity, demanded)
    SELECT DISTINCT named.entity, o.entity FROM named JOIN staged_nodes o ON o.id = named.id
    RETURNING demanded
)
DELETE FROM staged_differences d USING demands WHERE d.entity = demands.demanded;

-- name: StageSlices :one
-- Deletions go first, since they hide something. Entities that want many others go last, or each
-- slice would rewrite them. A large document and a long list of wants weigh as much as several nodes.
WITH sizes AS (
    SELECT s.entity, count(*) AS nodes, sum(octet_length(s.data)) AS bytes, coalesce(sum(cardinality(s.wants)), 0) AS wants, min(s.version) AS version
    FROM staged_nodes s GROUP BY s.entity
), weighed AS (
    SELECT d.entity, z.wants, z.version,
           greatest(1, z.nodes + z.bytes / 4096 + z.wants / 20, (SELECT count(*) FROM nodes n WHERE n.source = @source AND n.entity = d.entity))
           + coalesce(m.demands, 0) AS weight
    FROM staged_differences d
    LEFT JOIN sizes z ON z.entity = d.entity
    LEFT JOIN (SELECT entity, count(*) AS demands FROM staged_demands GROUP BY entity) m ON m.entity = d.entity
    OFFSET 0
), placed AS MATERIALIZED (
    SELECT entity, dense_rank() OVER (ORDER BY start) - 1 AS slice
    FROM (
        SELECT entity, div(sum(weight) OVER (ORDER BY wants NULLS FIRST, version, entity) - weight, @slice_nodes::integer) AS start FROM weighed
    ) summed
), inserted AS (
    INSERT INTO staged_slices (entity, slice)
    SELECT entity, slice FROM placed
    UNION ALL
    SELECT DISTINCT m.demanded, p.slice FROM staged_demands m JOIN placed p ON p.entity = m.entity
)
SELECT (coalesce(max(slice), 0) + 1)::integer FROM placed;

-- name: QueueSlices :exec
INSERT INTO merge_queue (source, slice, entity, id, type, scope, data, wants)
SELECT @source, p.slice, p.entity, s.id, s.type, s.scope, s.data, s.wants
FROM staged_slices p LEFT JOIN staged_nodes s ON s.entity = p.entity;

-- name: BeginMerge :exec
-- The row in slice -1 is never taken. If it is gone, a crash or a failover has emptied the queue.
WITH witness AS (INSERT INTO merge_queue (source, slice, entity) VALUES (@source, -1, ''))
INSERT INTO merges (source, run_started_at, slices, coverage) VALUES (@source, @run_started_at, @slices, @coverage);

-- name: GetMerge :one
SELECT m.slices, m.written, m.coverage FROM merges m JOIN sources s ON s.name = m.source AND s.run_started_at = m.run_started_at
WHERE m.source = @source AND EXISTS (SELECT FROM merge_queue q WHERE q.source = m.source AND q.slice = -1);

-- name: TakeSlice :many
-- What was looked up since the sync began is newer than the export: a whole entity, or a node that has moved to one.
WITH taken AS (
    DELETE FROM merge_queue q WHERE q.source = @source AND q.slice = @slice::integer RETURNING q.*
), counted AS (
    UPDATE merges m SET written = m.written + 1 WHERE m.source = @source
)
SELECT t.entity, t.id, t.type, t.scope, t.data, t.wants,
       (((SELECT n.entity FROM nodes n WHERE n.id = t.id) IN (SELECT l.entity FROM looked_up l WHERE l.source = @source)) IS TRUE)::boolean AS moved
FROM taken t
WHERE t.entity NOT IN (SELECT l.entity FROM looked_up l WHERE l.source = @source);

-- name: UnsettledEntities :many
SELECT q.entity FROM merge_queue q
WHERE q.source = @source AND q.slice IS NULL AND EXISTS (SELECT FROM nodes n WHERE n.source = q.source AND n.entity = q.entity)
UNION
SELECT l.entity FROM looked_up l WHERE l.source = @source;

-- name: DropMerge :exec
DELETE FROM merges WHERE source = @source;

-- name: AnalyzeGrown :exec
SELECT udl_analyze_grown(@factor::float8);

-- name: FirstSyncIsLanding :one
-- A source that is not served yet has part of its nodes. A follower has no row in sources, and goes by the nodes alone.
SELECT EXISTS (
    SELECT FROM nodes p LEFT JOIN sources s ON s.name = p.source
    WHERE p.type = 'UdlSource' AND p.data @> '{"ready": false}'
      AND CASE WHEN s.name IS NULL THEN EXISTS (SELECT FROM nodes n WHERE n.source = p.source AND n.entity > '')
               ELSE NOT s.paused AND EXISTS (SELECT FROM merges m WHERE m.source = s.name AND m.run_started_at = s.run_started_at) END);

-- name: IndexLater :exec
SELECT set_config('udl.index_later', 'on', true);

-- name: IndexQueued :exec
-- A crash that loses the commit brings back the queue too, so nobody need wait for the disk.
SELECT set_config('synchronous_commit', 'off', true), udl_index_queued(@source::text);
