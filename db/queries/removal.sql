-- Removing a source's nodes, and putting back those of a pushed one, in steps.
-- A node's weight is as in a merge: a large document or a long list of references counts as several.

-- name: BeginRemoval :execrows
-- From here on no instance writes for the source.
UPDATE sources SET enabled = false, removal = CASE WHEN removal = 'forget' THEN removal ELSE @removal::text END WHERE name = @name;

-- name: SourcesBeingRemoved :many
SELECT name FROM sources WHERE removal <> '' ORDER BY name;

-- name: NextNodesToRemove :many
-- The entity at which the limit falls comes whole. Nodes without an entity stand alone.
WITH head AS MATERIALIZED (
    SELECT n.id, n.entity FROM nodes n
    WHERE n.source = @source AND n.entity >= @place::text AND n.type <> 'UdlSource' ORDER BY n.entity LIMIT @most
), whole AS (
    SELECT id FROM head
    UNION
    SELECT n.id FROM nodes n WHERE n.source = @source AND n.entity = (SELECT nullif(max(entity), '') FROM head)
)
SELECT n.id, n.entity, (1 + pg_column_size(n.data) / 4096 + cardinality(n.refs) / 20)::integer AS weight
FROM nodes n WHERE n.id = ANY(ARRAY(SELECT id FROM whole)) ORDER BY n.entity;

-- name: SetNodesAside :exec
INSERT INTO withdrawn_nodes (id, type, source, scope, entity, data)
SELECT n.id, n.type, n.source, n.scope, n.entity, n.data FROM nodes n WHERE n.id = ANY(@ids::text[])
ON CONFLICT (id) DO UPDATE SET data = excluded.data;

-- name: DeleteRawDocumentsByID :exec
DELETE FROM raw_documents WHERE id = ANY(@ids::text[]);

-- name: MarkPartial :exec
-- With firstSync the history records no deletions, which a forgotten source would only have purged again.
UPDATE nodes SET data = data || '{"ready": false, "partial": true}' || CASE WHEN @forgetting::boolean THEN '{"firstSync": true}' ELSE '{}' END::jsonb
WHERE id = @profile_id;

-- name: SaveRemovalPlace :exec
UPDATE sources SET removal_place = @place WHERE name = @name;

-- name: EndRemoval :exec
UPDATE sources SET removal = '', removal_place = '' WHERE name = @name;

-- name: TakeWithdrawnNodes :many
DELETE FROM withdrawn_nodes w WHERE w.id IN (
    SELECT id FROM (
        SELECT id, sum(weight) OVER (ORDER BY id) - weight AS start
        FROM (SELECT h.id, 1 + pg_column_size(h.data) / 4096 AS weight FROM withdrawn_nodes h
              WHERE h.source = @source ORDER BY h.id LIMIT @most::integer) head
    ) summed WHERE start < @most::integer)
RETURNING w.*;

-- name: HasWithdrawnNodes :one
SELECT (min(id) IS NOT NULL)::boolean FROM withdrawn_nodes WHERE source = @source;

-- name: UpkeepIsOwed :one
SELECT (EXISTS (SELECT FROM sources WHERE removal <> '') OR EXISTS (SELECT FROM history_purges))::boolean;
