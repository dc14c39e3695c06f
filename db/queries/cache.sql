-- name: LogReaches :one
-- Whether the log still tells everything that followed a version.
SELECT (EXISTS (SELECT FROM commits c WHERE c.seq = @seq AND c.committed_at = @committed_at)
        AND (SELECT h.seq FROM log_horizon h) <= @seq)::boolean;

-- name: ChangedKeys :many
-- Every key and reference that a node has gained or lost since a version.
SELECT n.seq, n.id, n.type, n.handle, n.sku, n.refs,
       ARRAY(SELECT l.key FROM node_links l WHERE l.node_id = n.id)::text[] AS links, false AS deleted
FROM nodes n WHERE n.seq > @since
UNION ALL
SELECT f.seq, f.node_id, f.node_type, f.handle, f.sku, f.refs, f.links, false FROM former_keys f WHERE f.seq > @since
UNION ALL
SELECT d.seq, d.node_id, d.node_type, NULL, NULL, '{}', '{}', true FROM deletions d WHERE d.seq > @since
LIMIT @row_limit;

-- name: NodeDocuments :many
-- The subquery hides the list's length, so that Postgres keeps one plan instead of making one for each call.
SELECT id, type, source, scope, digest, seq, data FROM nodes WHERE id = ANY((SELECT @ids::text[])::text[]);

-- The subqueries below are fenced with OFFSET 0, which keeps the planner on the
-- key's index whatever it believes about the type. Their keys are hidden as above.

-- name: NodesByHandle :many
SELECT k.value::text AS value, n.id FROM unnest((SELECT @keys::text[])::text[]) k (value)
CROSS JOIN LATERAL (SELECT id, type FROM nodes WHERE handle = k.value OFFSET 0) n
WHERE n.type = @node_type::text;

-- name: NodesBySKU :many
SELECT k.value::text AS value, n.id FROM unnest((SELECT @keys::text[])::text[]) k (value)
CROSS JOIN LATERAL (SELECT id, type FROM nodes WHERE sku = k.value OFFSET 0) n
WHERE n.type = @node_type::text;

-- name: NodesByRef :many
SELECT k.value::text AS value, n.id::text AS id FROM unnest((SELECT @keys::text[])::text[]) k (value)
CROSS JOIN LATERAL udl_referrers(ARRAY[k.value]) n
WHERE n.type = @node_type::text;

-- name: NodesByManyRefs :many
-- One pass over the type is cheaper than hundreds of index probes.
SELECT r.value::text AS value, n.id FROM nodes n CROSS JOIN LATERAL unnest(n.refs) r (value)
WHERE n.type = @node_type::text AND (r.value IN (SELECT unnest(@keys::text[]))) IS TRUE;

-- name: ProfileDocuments :many
-- Each source's profile, and the countries that hide some of its products.
SELECT n.source, n.data,
       ARRAY(SELECT DISTINCT x.country FROM product_exclusions x WHERE x.product > n.source || ':' AND x.product < n.source || ';')::text[] AS excluding
FROM nodes n WHERE n.type = 'UdlSource' ORDER BY n.source;

-- name: KeysOfType :many
SELECT id, handle, sku FROM nodes WHERE type = @node_type LIMIT @row_limit;
