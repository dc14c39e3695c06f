-- name: CurrentVersion :one
SELECT seq, committed_at FROM commits ORDER BY seq DESC LIMIT 1;

-- name: LockNumbering :exec
SELECT udl_lock_numbering();

-- name: LockSource :exec
SELECT pg_advisory_xact_lock(7695469, hashtext(@name::text));

-- name: UpsertNodes :many
-- Equal rows are filtered out first, because ON CONFLICT would lock and so rewrite them.
INSERT INTO nodes (id, type, source, scope, entity, data)
SELECT r.id, r.type, r.source, r.scope, r.entity, r.data
FROM (
    SELECT unnest(@ids::text[]) AS id, unnest(@types::text[]) AS type, unnest(@sources::text[]) AS source,
           unnest(@scopes::text[]) AS scope, unnest(@entities::text[]) AS entity, unnest(@documents::jsonb[]) AS data
) r
WHERE (SELECT n.data = r.data AND n.entity = r.entity FROM nodes n WHERE n.id = r.id) IS NOT TRUE
ON CONFLICT (id) DO UPDATE SET data = excluded.data, entity = excluded.entity
RETURNING id;

-- name: DeleteNodes :many
DELETE FROM nodes WHERE id = ANY(@ids::text[]) RETURNING id;

-- name: DeleteSourceNodes :exec
DELETE FROM nodes WHERE source = @source;

-- name: Profiles :many
SELECT data FROM nodes WHERE type = 'UdlSource' ORDER BY id;

-- name: AnalyzeChanged :exec
SELECT udl_analyze_changed();

-- name: NodeCounts :many
SELECT source, type, count(*) AS nodes FROM nodes WHERE type <> 'UdlSource' GROUP BY type, source;
