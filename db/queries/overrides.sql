-- A key is "sku:<value>" or "handle:<value>". In catalog_owed it has a "=" before it, which no entity starts with.

-- name: OverridesInUse :one
SELECT (EXISTS (SELECT FROM catalog_sources WHERE settings ?| '{target,links}') OR (SELECT min(id) FROM overridden_nodes) IS NOT NULL)::boolean;

-- name: OverrideKeysOf :many
SELECT * FROM override_keys WHERE entity = ANY(@entities::text[]);

-- name: OverridesWithKeys :many
SELECT entity FROM override_keys WHERE key = ANY(@keys::text[]);

-- name: SaveOverrideKeys :exec
INSERT INTO override_keys AS k (entity, key) SELECT unnest(@entities::text[]), unnest(@keys::text[])
ON CONFLICT (entity) DO UPDATE SET key = excluded.key WHERE k.key <> excluded.key;

-- name: DeleteOverrideKeys :exec
DELETE FROM override_keys WHERE entity = ANY(@entities::text[]);

-- name: OweOverrideKeys :exec
-- With forget, the source's layers no longer meet anything.
WITH forgotten AS (
    DELETE FROM override_keys k WHERE @forget::boolean AND k.entity > @name::text || ':' AND k.entity < @name::text || ';'
)
INSERT INTO catalog_owed (entity)
SELECT '=' || k.key FROM override_keys k WHERE k.entity > @name::text || ':' AND k.entity < @name::text || ';' ON CONFLICT DO NOTHING;

-- name: OweLinkedKeys :exec
INSERT INTO catalog_owed (entity)
SELECT '=' || substr(l.key, strpos(l.key, ':') + 1) FROM node_links l
WHERE l.source = @source AND split_part(l.key, ':', 1) = ANY(@content_types::text[]) ON CONFLICT DO NOTHING;

-- name: OweAllOverridable :exec
INSERT INTO catalog_owed (entity)
SELECT entity FROM catalog_members WHERE stored AND starts_with(identity, 'products:')
UNION
SELECT '=handle:' || n.handle FROM overridden_nodes o JOIN nodes n ON n.id = o.product WHERE n.handle IS NOT NULL
ON CONFLICT DO NOTHING;

-- name: ProductsWithKeys :many
SELECT wanted.key::text AS key, p.id::text AS id, p.source::text AS source
FROM (SELECT unnest(@keys::text[]) AS key) wanted CROSS JOIN LATERAL udl_products_with_key(wanted.key) p;

-- name: CatalogEntitiesOfNodes :many
SELECT DISTINCT ((e.value ->> 'source') || ':products:' || (e.value ->> 'id'))::text AS entity
FROM nodes n, jsonb_array_elements(n.data -> 'externalIds') e WHERE n.id = ANY(@ids::text[]);

-- name: LinkKeysOfNodes :many
SELECT node_id, key FROM node_links WHERE node_id = ANY(@ids::text[]);

-- name: LinkKeysOfReferrers :many
SELECT DISTINCT l.key FROM udl_referrers(@ids::text[]) n JOIN node_links l ON l.node_id = n.id;

-- name: LinkedEntries :many
-- An entry comes in all its locales if it names the product in any of them.
SELECT linked.key, e.data
FROM (
    SELECT DISTINCT l.key, n.entity FROM node_links l CROSS JOIN LATERAL (SELECT entity FROM nodes WHERE id = l.node_id OFFSET 0) n
    WHERE l.key = ANY(@keys::text[]) AND l.source = @source
) linked
CROSS JOIN LATERAL (SELECT data FROM nodes WHERE source = @source AND entity = linked.entity AND type = 'ContentfulEntry' OFFSET 0) e;

-- name: NodesAsTheSourceHasThem :many
SELECT n.id, n.type, n.source, n.scope, n.entity, coalesce(o.data, n.data)::jsonb AS data
FROM nodes n LEFT JOIN overridden_nodes o ON o.id = n.id
WHERE n.id = ANY(@ids::text[]) AND (o.id IS NULL OR o.data IS NOT NULL);

-- name: OverriddenNodesOf :many
SELECT id, product FROM overridden_nodes WHERE product = ANY(@products::text[]);

-- name: SaveOverriddenNodes :exec
INSERT INTO overridden_nodes AS o (id, source, product, data, digest)
SELECT r.id, split_part(r.id, ':', 1), r.product, nullif(r.data, 'null'), md5(r.shown::text)
FROM (SELECT unnest(@ids::text[]) AS id, unnest(@products::text[]) AS product, unnest(@documents::jsonb[]) AS data, unnest(@shown::jsonb[]) AS shown) r
ON CONFLICT (id) DO UPDATE SET data = excluded.data, digest = excluded.digest
WHERE (o.data, o.digest) IS DISTINCT FROM (excluded.data, excluded.digest);

-- name: DeleteOverriddenNodes :exec
DELETE FROM overridden_nodes WHERE id = ANY(@ids::text[]);

-- name: DeleteSourceOverriddenNodes :exec
DELETE FROM overridden_nodes WHERE source = @source;

-- name: OverrideMatches :one
-- How far a source's overrides reach: a target's layers, or a Contentful source's entries of some types.
-- Status is polled, so it gets a bounded number of the products that several of them meet.
WITH given AS (
    SELECT k.entity AS override, k.key FROM override_keys k WHERE k.entity > @name::text || ':' AND k.entity < @name::text || ';'
    UNION
    SELECT substr(l.node_id, length(l.node_id) - strpos(reverse(l.node_id), ':') + 2), substr(l.key, strpos(l.key, ':') + 1) FROM node_links l
    WHERE l.source = @name::text AND split_part(l.key, ':', 1) = ANY(@content_types::text[])
), met AS MATERIALIZED (
    SELECT given.override, p.id::text AS product
    FROM given LEFT JOIN LATERAL udl_products_with_key(given.key) p ON @target::text IN ('', p.source)
)
SELECT (SELECT count(DISTINCT m.override) - count(DISTINCT m.override) FILTER (WHERE m.product IS NOT NULL) FROM met m)::bigint AS unmatched,
       (SELECT count(DISTINCT m.product) FROM met m WHERE split_part(m.product, ':', 2) = 'ShopifyProduct')::bigint AS shop_products,
       ARRAY(SELECT m.product FROM met m WHERE m.product IS NOT NULL GROUP BY m.product HAVING count(DISTINCT m.override) > 1
             ORDER BY m.product LIMIT @most)::text[] AS contested;

-- name: OverrideKeysOfSource :many
SELECT * FROM override_keys WHERE entity > @name::text || ':' AND entity < @name::text || ';';
