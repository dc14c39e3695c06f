-- name: LockCatalog :exec
-- A first import outgrows its tables' statistics within seconds, and a plan that scans them would make it quadratic.
SELECT pg_advisory_xact_lock(7695471, 0), set_config('enable_seqscan', 'off', true);

-- name: LimitCatalogLockWait :exec
SELECT set_config('lock_timeout', (@milliseconds::bigint)::text, true);

-- name: CatalogSources :many
SELECT settings FROM catalog_sources ORDER BY name;

-- name: SaveCatalogSource :exec
INSERT INTO catalog_sources (name, settings) VALUES (@name, @settings)
ON CONFLICT (name) DO UPDATE SET settings = excluded.settings;

-- name: DeleteCatalogSource :exec
WITH layers AS (
    DELETE FROM catalog_layers l WHERE starts_with(l.entity, @name::text || ':')
), mentions AS (
    DELETE FROM catalog_mentions m WHERE starts_with(m.entity, @name::text || ':')
), positions AS (
    DELETE FROM catalog_positions p WHERE starts_with(p.product, @name::text || ':')
)
DELETE FROM catalog_sources s WHERE s.name = @name::text;

-- name: CatalogLayers :many
SELECT entity, state FROM catalog_layers WHERE entity = ANY(@entities::text[]);

-- name: CatalogLayersWithAttributes :many
SELECT udl_layers_with_attributes(@codes::text[], @most::integer)::text AS entity;

-- name: OweCatalogLayersWithAttributes :exec
INSERT INTO catalog_owed (entity)
SELECT udl_layers_with_attributes(@codes::text[], NULL) ON CONFLICT DO NOTHING;

-- name: OweCatalogSource :exec
-- A variant is projected with its products.
INSERT INTO catalog_owed (entity)
SELECT entity FROM catalog_layers
WHERE entity > @name::text || ':' AND entity < @name::text || ':variants:' ON CONFLICT DO NOTHING;

-- name: OweCatalogEntities :exec
INSERT INTO catalog_owed (entity) SELECT unnest(@entities::text[]) ON CONFLICT DO NOTHING;

-- name: CatalogOwes :one
SELECT (min(entity) IS NOT NULL)::boolean FROM catalog_owed;

-- name: FirstCatalogOwed :many
SELECT entity FROM catalog_owed ORDER BY entity LIMIT @most;

-- name: DeleteCatalogOwed :exec
DELETE FROM catalog_owed WHERE entity = ANY(@entities::text[]);

-- name: SaveCatalogLayers :exec
INSERT INTO catalog_layers (entity, state, attribute_codes)
SELECT r.entity, r.state, ARRAY(SELECT json_array_elements_text(r.codes))
FROM (SELECT unnest(@entities::text[]) AS entity, unnest(@states::json[]) AS state, unnest(@codes::json[]) AS codes) r
ON CONFLICT (entity) DO UPDATE SET state = excluded.state, attribute_codes = excluded.attribute_codes;

-- name: CatalogMembersOfEntities :many
SELECT * FROM catalog_members WHERE entity = ANY(@entities::text[]);

-- name: CatalogMembersOfIdentities :many
SELECT * FROM catalog_members WHERE identity = ANY(@identities::text[]);

-- name: SaveCatalogMembers :exec
INSERT INTO catalog_members (entity, store_view, identity, number, stored)
SELECT unnest(@entities::text[]), unnest(@store_views::text[]), unnest(@identities::text[]),
       unnest(@numbers::bigint[]), unnest(@stored::boolean[])
ON CONFLICT (entity, store_view) DO UPDATE
SET identity = excluded.identity, number = excluded.number, stored = excluded.stored;

-- name: DeleteCatalogMembers :exec
DELETE FROM catalog_members
WHERE entity = ANY(@entities::text[])
  AND (entity, store_view) IN (SELECT unnest(@entities::text[]), unnest(@store_views::text[]));

-- name: NewCatalogNumbers :many
SELECT nextval('catalog_node_numbers')::bigint FROM generate_series(1, @count::integer);

-- name: CatalogMentionsOf :many
SELECT * FROM catalog_mentions WHERE target = ANY(@targets::text[]);

-- name: AddCatalogMentions :exec
INSERT INTO catalog_mentions (target, entity, role)
SELECT unnest(@targets::text[]), unnest(@entities::text[]), unnest(@roles::text[])
ON CONFLICT DO NOTHING;

-- name: DeleteCatalogMentions :exec
DELETE FROM catalog_mentions
WHERE (target, entity, role) IN (SELECT unnest(@targets::text[]), unnest(@entities::text[]), unnest(@roles::text[]));

-- name: CatalogPositionsOf :many
SELECT * FROM catalog_positions WHERE product = ANY(@products::text[]);

-- name: AddCatalogPositions :exec
INSERT INTO catalog_positions (product, category, store_view, position)
SELECT unnest(@products::text[]), unnest(@categories::text[]), unnest(@store_views::text[]), unnest(@positions::integer[])
ON CONFLICT (product, category, store_view) DO UPDATE SET position = excluded.position;

-- name: DeleteCatalogPositions :exec
DELETE FROM catalog_positions
WHERE (product, category, store_view) IN (SELECT unnest(@products::text[]), unnest(@categories::text[]), unnest(@store_views::text[]));

-- name: CatalogCounts :many
-- An override matches nothing when it reaches no node in any store view.
SELECT s.name AS source,
       (CASE e.kind WHEN 'products' THEN 'CatalogProduct' WHEN 'categories' THEN 'CatalogCategory' ELSE 'CatalogAttribute' END)::text AS type,
       sum(e.nodes)::bigint AS nodes,
       count(*) FILTER (WHERE e.nodes = 0 AND s.settings ? 'override') AS unmatched_overrides
FROM (
    SELECT split_part(entity, ':', 1) AS source, split_part(entity, ':', 2) AS kind, count(*) FILTER (WHERE stored) AS nodes
    FROM catalog_members GROUP BY entity
) e
JOIN catalog_sources s ON s.name = e.source
WHERE s.settings @> '{"enabled": true}'
GROUP BY s.name, e.kind;

-- name: CatalogClashes :many
-- Each source's SKUs that several of its products have, with how many such SKUs it has in all.
WITH clashes AS (
    SELECT DISTINCT split_part(m.entity, ':', 1) AS source, substr(m.identity, strpos(m.identity, ':=') + 2) AS sku,
           array_agg(substr(m.entity, strpos(m.entity, ':') + length(':products:')) ORDER BY m.entity) AS ids
    FROM catalog_members m
    WHERE m.identity IN (SELECT identity FROM catalog_members WHERE starts_with(identity, 'products:') GROUP BY identity HAVING count(*) > 1)
    GROUP BY split_part(m.entity, ':', 1), m.identity HAVING count(*) > 1
), numbered AS (
    SELECT source, sku, ids, row_number() OVER (PARTITION BY source ORDER BY sku) AS place, count(*) OVER (PARTITION BY source) AS total
    FROM clashes
)
SELECT source::text, sku::text, ids::text[], total::bigint FROM numbered WHERE place <= @most::bigint ORDER BY source, sku;

-- name: CatalogFieldsOf :many
-- The paths that a source has values for. Status is polled, so it looks at a bounded number of layers.
SELECT DISTINCT f.key::text
FROM (SELECT state FROM catalog_layers WHERE entity > @name::text || ':' AND entity < @name::text || ';' LIMIT 10000) l,
     json_each(l.state -> 'views') v, json_each(v.value -> 'fields') f
WHERE f.value -> 'v' IS NOT NULL
ORDER BY 1;

-- name: CatalogLayersBetween :many
SELECT entity, state FROM catalog_layers WHERE entity > @after AND entity < @before ORDER BY entity LIMIT @most;

-- name: CatalogKeysOf :many
-- The SKU, path or code of each entity of one source and kind, given as source:kind.
SELECT DISTINCT entity, substr(identity, length(split_part(identity, ':', 1) || store_view) + length('::=') + 1)::text AS key
FROM catalog_members
WHERE entity > @prefix::text || ':' AND entity < @prefix::text || ';' AND starts_with(split_part(identity, ':', 3), '=');
