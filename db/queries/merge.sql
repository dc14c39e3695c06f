-- The merge of a full sync, in the order that it runs. staged_nodes is first
-- made into the whole wanted state of the source, and then cut to the difference.

-- name: MissingEntities :many
SELECT DISTINCT n.entity FROM nodes n
WHERE n.source = @source AND n.entity <> '' AND n.type <> ALL(@on_demand::text[])
  AND NOT EXISTS (SELECT FROM staged_entities e WHERE e.entity = n.entity)
ORDER BY n.entity;

-- name: DropSupersededStaged :exec
DELETE FROM staged_nodes s
USING (SELECT entity, max(version) AS version FROM staged_entities GROUP BY entity HAVING count(*) > 1) latest
WHERE s.entity = latest.entity AND s.version < latest.version;

-- name: DropLookedUpStaged :exec
DELETE FROM staged_nodes s USING looked_up l WHERE l.source = @source AND l.entity = s.entity;

-- name: StageKeptNodes :exec
-- Version 0 marks what the export did not mention, and the highest what is newer than it.
INSERT INTO staged_nodes (id, type, scope, entity, version, data, wants)
SELECT n.id, n.type, n.scope, n.entity, CASE WHEN l.entity IS NULL THEN 0 ELSE 9223372036854775807 END,
       coalesce(r.data, n.data), r.wants
FROM nodes n
LEFT JOIN looked_up l ON l.source = n.source AND l.entity = n.entity
LEFT JOIN (SELECT DISTINCT entity FROM staged_entities) e ON e.entity = n.entity
LEFT JOIN raw_documents r ON r.id = n.id
WHERE n.source = @source AND n.entity <> ''
  AND (l.entity IS NOT NULL OR (e.entity IS NULL AND @keep_missing::boolean));

-- name: DropMovedStaged :exec
-- A node that moved between entities is staged under both.
DELETE FROM staged_nodes s
USING (SELECT id, max(version) AS version FROM staged_nodes GROUP BY id HAVING count(*) > 1) latest
WHERE s.id = latest.id AND s.version < latest.version;

-- name: SweepRawDocuments :exec
DELETE FROM raw_documents r
WHERE r.source = @source AND NOT EXISTS (SELECT FROM staged_nodes s WHERE s.id = r.id AND s.wants IS NOT NULL);

-- name: MergeRawDocuments :exec
INSERT INTO raw_documents (id, type, source, scope, entity, data, wants)
SELECT s.id, s.type, @source, s.scope, s.entity, s.data, s.wants
FROM staged_nodes s LEFT JOIN raw_documents r ON r.id = s.id
WHERE s.wants IS NOT NULL AND (r.entity, r.data, r.wants) IS DISTINCT FROM (s.entity, s.data, s.wants)
ON CONFLICT (id) DO UPDATE SET entity = excluded.entity, data = excluded.data, wants = excluded.wants;

-- name: StagedWanting :many
SELECT id, type, data, wants FROM staged_nodes WHERE wants IS NOT NULL AND id > @after ORDER BY id LIMIT 100;

-- name: StagedPresence :many
SELECT id, (NOT data @> '{"listed": false}')::boolean AS listed FROM staged_nodes WHERE id = ANY(@ids::text[]);

-- name: SetStagedDocuments :exec
UPDATE staged_nodes s SET data = resolved.data
FROM (SELECT unnest(@ids::text[]) AS id, unnest(@documents::jsonb[]) AS data) resolved
WHERE s.id = resolved.id;

-- name: DropUnreferencedStaged :exec
WITH referenced AS MATERIALIZED (
    SELECT DISTINCT unnest(udl_refs(@source::text, o.data)) COLLATE "C" AS id
    FROM staged_nodes o WHERE o.type <> ALL(@on_demand::text[])
)
DELETE FROM staged_nodes s
WHERE s.type = ANY(@on_demand::text[]) AND NOT EXISTS (SELECT FROM referenced r WHERE r.id = s.id);

-- name: UnsettledEntities :many
SELECT s.entity FROM staged_nodes s WHERE s.version = 0
UNION
SELECT l.entity FROM looked_up l WHERE l.source = @source;

-- name: StageDeletions :exec
INSERT INTO staged_deletions (id)
SELECT n.id FROM nodes n
WHERE n.source = @source AND n.type <> 'UdlSource' AND NOT EXISTS (SELECT FROM staged_nodes s WHERE s.id = n.id);

-- name: DropUnchangedStaged :exec
DELETE FROM staged_nodes s USING nodes n
WHERE n.id = s.id AND n.entity = s.entity AND n.data = s.data;

-- name: MergeDeletions :execrows
DELETE FROM nodes n USING staged_deletions d WHERE n.id = d.id;

-- name: MergeUpdates :execrows
UPDATE nodes n SET data = s.data, entity = s.entity FROM staged_nodes s WHERE n.id = s.id;

-- name: MergeInserts :execrows
-- Materialized, or a plan made for an empty table would scan its own insertions once for every row.
-- In order of id, most index entries go to a page that is at hand, and each type's rows lie together.
WITH existing AS MATERIALIZED (SELECT n.id FROM nodes n JOIN staged_nodes s ON s.id = n.id)
INSERT INTO nodes (id, type, source, scope, entity, data)
SELECT s.id, s.type, @source, s.scope, s.entity, s.data FROM staged_nodes s
WHERE NOT EXISTS (SELECT FROM existing e WHERE e.id = s.id)
ORDER BY s.id;
