-- name: EntityNodes :many
SELECT n.id, n.entity, n.listed, coalesce((SELECT o.refs FROM overridden_nodes o WHERE o.id = n.id), n.refs)::text[] AS refs
FROM nodes n WHERE n.source = @source AND n.entity = ANY(@entities::text[]) AND n.type <> 'UdlSource';

-- name: EntitySizes :many
SELECT e.entity::text AS entity, (SELECT count(*) FROM nodes n WHERE n.source = @source AND n.entity = e.entity) AS nodes
FROM unnest(@entities::text[]) e (entity);

-- name: EntitiesOfKind :many
SELECT DISTINCT entity FROM nodes
WHERE source = @source AND entity >= @kind::text || ':' AND entity < @kind::text || ';'
ORDER BY entity;

-- name: NodePresence :many
SELECT id, listed FROM nodes WHERE id = ANY(@ids::text[]);

-- name: SourceDocuments :many
-- A source never sees an override, which it would take for a difference from its upstream.
SELECT n.id, coalesce(r.data, o.data, n.data)::jsonb AS data
FROM nodes n LEFT JOIN raw_documents r ON r.id = n.id AND @raw::boolean LEFT JOIN overridden_nodes o ON o.id = n.id
WHERE n.id = ANY(@ids::text[]) AND n.source = @source AND (o.id IS NULL OR o.data IS NOT NULL);

-- name: ReferringEntities :many
SELECT target::text AS target, referrer.entity::text AS entity
FROM unnest(@ids::text[]) AS target
CROSS JOIN LATERAL (
    SELECT n.entity::text AS entity FROM udl_referrers(ARRAY[target]) n WHERE n.source = @source::text
    UNION
    SELECT r.entity FROM raw_documents r WHERE r.id = ANY((SELECT udl_documents_wanting(ARRAY[target]))::text[]) AND r.source = @source::text
) referrer
ORDER BY 1, 2;

-- name: Unreferenced :many
-- Most are named by a node that was just written, which is much cheaper to see than by a search of the index.
-- The rest are counted, because for EXISTS the planner bets on an early match and scans the table.
SELECT target::text AS id
FROM (
    SELECT unnest(@ids::text[]) COLLATE "C" AS target
    EXCEPT
    SELECT unnest(w.refs) FROM nodes w WHERE w.id = ANY(@written::text[])
    OFFSET 0
) doubtful
WHERE (SELECT count(*) FROM udl_referrers(ARRAY[target]) n WHERE n.source = split_part(target, ':', 1)) = 0
  AND (SELECT count(*) FROM overridden_nodes o WHERE o.refs @> ARRAY[target]) = 0
  -- A postponed referrer is about to name it.
  AND (SELECT count(*) FROM raw_documents r WHERE r.id = ANY((SELECT udl_documents_wanting(ARRAY[target]))::text[])
       AND EXISTS (SELECT FROM pending_keys p WHERE p.source = r.source AND p.kind = @postponed_kind::text AND p.key = r.entity OFFSET 0)) = 0;

-- name: DeleteRawDocuments :exec
DELETE FROM raw_documents
WHERE source = @source AND entity = ANY(@entities::text[]) AND id <> ALL(@kept::text[]);

-- name: UpsertRawDocuments :exec
-- Each document's wants come as a JSON list, since the lists in an SQL array must be of one length.
INSERT INTO raw_documents AS r (id, type, source, scope, entity, data, wants)
SELECT given.id, given.type, @source, given.scope, given.entity, given.data, ARRAY(SELECT jsonb_array_elements_text(given.wants))
FROM (
    SELECT unnest(@ids::text[]) AS id, unnest(@types::text[]) AS type, unnest(@scopes::text[]) AS scope,
           unnest(@entities::text[]) AS entity, unnest(@documents::jsonb[]) AS data, unnest(@wants::jsonb[]) AS wants
) given
ON CONFLICT (id) DO UPDATE SET entity = excluded.entity, data = excluded.data, wants = excluded.wants
WHERE (r.entity, r.data, r.wants) <> (excluded.entity, excluded.data, excluded.wants);

-- name: TakeReferrers :many
-- The raw documents that want one of some nodes, by whole entities, up to a total weight. The other entities become pending keys.
-- Their old due time puts them before other sweeps, and their cause makes any sync that is being waited for include them.
WITH wanting AS MATERIALIZED (
    SELECT r.id, r.entity, 1 + cardinality(r.wants) / @wants_per_weight::integer AS weight FROM raw_documents r
    WHERE r.id = ANY((SELECT udl_documents_wanting(@ids::text[]))::text[]) AND r.source = @source
      AND r.entity NOT IN (SELECT unnest(@replaced::text[]))
), placed AS MATERIALIZED (
    SELECT entity, array_agg(id) AS ids, sum(sum(weight)) OVER (ORDER BY entity) - sum(weight) < @most_weight::integer AS fits
    FROM wanting GROUP BY entity
), postponed AS (
    INSERT INTO pending_keys (source, kind, key, sweep, due_at, cause)
    SELECT @source, @kind::text, entity, true, 'epoch',
           (SELECT coalesce(min(k.cause), nextval('pending_marks')) FROM pending_keys k WHERE k.source = @source)
    FROM placed WHERE NOT fits
    ON CONFLICT DO NOTHING
)
SELECT d.* FROM raw_documents d WHERE d.id = ANY(ARRAY(SELECT unnest(ids) FROM placed WHERE fits));

-- name: EntityRawDocuments :many
SELECT * FROM raw_documents WHERE source = @source AND entity = @entity;

-- name: DeleteSourceRawDocuments :exec
DELETE FROM raw_documents WHERE source = @source;
