-- Overrides of Shopify products. What their sources said is in catalog_layers, or in a Contentful source's nodes.

-- +goose Up

-- The product that each layer of a source with a `target` meets.
CREATE TABLE override_keys (
    entity text COLLATE "C" PRIMARY KEY,
    -- "sku:<value>" or "handle:<value>", and empty while the layer has neither.
    key    text COLLATE "C" NOT NULL
);

CREATE INDEX override_keys_key ON override_keys (key);

-- What the shop itself has for each node that an override has changed. Syncs compare with this and not with the node,
-- and it is put back when the override ends. Writers hold the numbering lock.
CREATE TABLE overridden_nodes (
    id      text COLLATE "C" PRIMARY KEY,
    source  text COLLATE "C" NOT NULL,
    -- The id of the product, which a translation shares with it.
    product text COLLATE "C" NOT NULL,
    -- Null for a translation that only overrides have.
    data    jsonb,
    refs    text[] COLLATE "C" GENERATED ALWAYS AS (udl_refs(source, coalesce(data, '{}'))) STORED,
    -- The node's digest as it was written, by which a full sync finds a hand edit.
    digest  text NOT NULL
);

CREATE INDEX overridden_nodes_product ON overridden_nodes (product);
CREATE INDEX overridden_nodes_refs ON overridden_nodes USING gin (refs) WITH (gin_pending_list_limit = 256);

-- +goose StatementBegin
-- The products of either model that have a key. A Shopify product has the SKUs of its variants.
CREATE FUNCTION udl_products_with_key(key text) RETURNS TABLE (id text, source text)
LANGUAGE sql STABLE ROWS 1 AS $$
    SELECT n.id, n.source FROM nodes n
    WHERE starts_with(key, 'handle:') AND n.handle = substr(key, 8) COLLATE "C" AND n.type || '' IN ('ShopifyProduct', 'CatalogProduct')
    UNION
    SELECT CASE n.type WHEN 'CatalogProduct' THEN n.id
                ELSE n.source || ':ShopifyProduct::' || substr(n.data -> 'product' ->> 'shopifyId', length('gid://shopify/') + 1) END, n.source
    FROM nodes n
    WHERE starts_with(key, 'sku:') AND n.sku = substr(key, 5) COLLATE "C" AND n.type || '' IN ('ShopifyProductVariant', 'CatalogProduct')
$$;
-- +goose StatementEnd

-- The merged catalogue's products belong to all the sources that feed it, which one with a target does not.
CREATE OR REPLACE VIEW sync_alerts AS
SELECT s.name AS source, 'blocked'::text AS kind, b.message::text AS message
FROM udl_blockers() b JOIN sources s ON b.source_key IS NULL OR b.source_key = hashtext(s.name)::bigint & 4294967295
WHERE s.enabled
UNION ALL
SELECT s.name, 'mass_change'::text, m.message::text
FROM udl_mass_changes() m JOIN sources s ON s.name = m.owner OR (m.owner = 'catalog' AND s.type IN ('catalog', 'magento'))
WHERE s.enabled AND NOT EXISTS (SELECT FROM catalog_sources c WHERE c.name = s.name AND c.settings ? 'target');
