-- name: OutboundBacklog :one
-- What a target is owed: the totals, and the first changes as JSON. No row when it is owed nothing.
WITH changes AS (
    SELECT n.id, n.type, n.source,
           CASE WHEN @quantity_changes::boolean THEN n.seq ELSE coalesce(n.notable_seq, n.seq) END AS number,
           CASE WHEN n.created_seq > @base_seq::bigint THEN 'node:created' ELSE 'node:updated' END AS event
    FROM nodes n WHERE n.seq > @after::bigint
    UNION ALL
    SELECT d.node_id, d.node_type, d.source, d.seq, 'node:deleted' FROM deletions d WHERE d.seq > @after::bigint
), wanted AS MATERIALIZED (
    SELECT * FROM changes
    WHERE number > @after::bigint AND type NOT LIKE 'Udl%'
      -- An overlay that comes or goes is an update of its owner.
      AND ('*' = ANY(@events::text[]) OR event = ANY(@events::text[])
           OR type IN ('ShopifyPrices', 'ShopifyExclusion', 'ShopifyTranslation') AND 'node:updated' = ANY(@events::text[]))
      AND (coalesce(cardinality(@types::text[]), 0) = 0 OR udl_affected_types(id, type) && @types::text[])
    UNION ALL
    SELECT p.source || ':UdlSource::' || p.source, 'UdlSource', p.source, p.seq, 'node:updated' FROM place_changes p
    WHERE p.seq > @after::bigint AND @events::text[] && '{*,node:updated}'
      AND (coalesce(cardinality(@types::text[]), 0) = 0 OR EXISTS (SELECT FROM unnest(@types::text[]) named WHERE starts_with(named, 'Shopify')))
)
SELECT count(*) FILTER (WHERE event = 'node:created') AS created,
       count(*) FILTER (WHERE event = 'node:updated') AS updated,
       count(*) FILTER (WHERE event = 'node:deleted') AS deleted,
       array_agg(DISTINCT source)::text[] AS sources,
       min(number)::bigint AS first_number,
       max(number)::bigint AS last_number,
       (SELECT json_agg(head ORDER BY head.number) FROM (SELECT * FROM wanted ORDER BY number LIMIT @row_limit::bigint) head)::json AS changes
FROM wanted HAVING count(*) > 0;

-- name: CommitTimeOfChange :one
SELECT committed_at FROM commits WHERE seq >= @number ORDER BY seq LIMIT 1;

-- name: OutboundLanding :one
SELECT udl_landing()::boolean;

-- name: TagLinkedProducts :many
SELECT DISTINCT n.id, n.type FROM nodes n
WHERE n.id IN (SELECT linked_id FROM udl_linked_products(@ids::text[], @after::bigint));

-- name: TagReferenced :many
-- The nodes of a type that these name, or named since a number.
SELECT DISTINCT ref::text FROM (
    SELECT unnest(n.refs) AS ref FROM nodes n WHERE n.id = ANY(@ids::text[])
    UNION ALL
    SELECT unnest(f.refs) FROM former_keys f WHERE f.seq > @after AND f.node_id = ANY(@ids::text[])
) refs
WHERE split_part(ref, ':', 2) = @node_type::text;

-- name: TagReferrers :many
-- The nodes of a type that name these, or did since a number. A catalogue's unlisted product has no page.
SELECT n.id::text AS id FROM udl_referrers(@ids::text[]) n
WHERE n.type = @node_type::text AND (n.listed OR n.type <> 'CatalogProduct')
UNION
SELECT f.node_id FROM former_keys f WHERE f.seq > @after AND f.refs && @ids::text[] AND f.node_type = @node_type::text;

-- name: TagHandles :many
SELECT (n.type || ':' || n.handle)::text FROM nodes n WHERE n.id = ANY(@ids::text[]) AND n.handle <> ''
UNION
SELECT (f.node_type || ':' || f.handle)::text FROM former_keys f WHERE f.seq > @after AND f.node_id = ANY(@ids::text[]) AND f.handle <> ''
UNION
SELECT (split_part(udl_overlay_owner(t.id), ':', 2) || ':' || t.handle)::text
FROM (
    SELECT n.id, n.handle FROM nodes n WHERE n.type = 'ShopifyTranslation' AND udl_overlay_owner(n.id) = ANY(@ids::text[])
    UNION ALL
    SELECT f.node_id, f.handle FROM former_keys f
    WHERE f.seq > @after AND f.node_type = 'ShopifyTranslation' AND udl_overlay_owner(f.node_id) = ANY(@ids::text[])
) t
WHERE t.handle <> '';
