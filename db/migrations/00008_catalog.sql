-- The catalogue's private side: what each source said, kept apart. Readers get
-- only its projection in nodes. An entity is named source:kind:external id.

-- +goose Up

-- Every import projects by these rows and not by its own instance's config, so
-- instances that disagree do not undo each other's work.
CREATE TABLE catalog_sources (
    name     text COLLATE "C" PRIMARY KEY,
    settings jsonb NOT NULL
);

-- One source's values for one entity, by store view and field, each with its
-- time. A deleted entity keeps its row, to mask older messages that come late.
CREATE TABLE catalog_layers (
    entity          text COLLATE "C" PRIMARY KEY,
    state           json NOT NULL,
    -- Scanned, not indexed: metadata changes seldom, and then touches most products.
    attribute_codes text[] COLLATE "C" NOT NULL
) WITH (toast_tuple_target = 8160);

CREATE SEQUENCE catalog_node_numbers;

-- Maps external ids to ours. Rows with the same identity (kind, store view and
-- SKU, path or code) are one node.
CREATE TABLE catalog_members (
    entity     text COLLATE "C" NOT NULL,
    store_view text COLLATE "C" NOT NULL,
    identity   text COLLATE "C" NOT NULL,
    -- The key in the node's id, or 0 while only overrides have this identity.
    number     bigint NOT NULL,
    stored     boolean NOT NULL,
    PRIMARY KEY (entity, store_view)
);

CREATE INDEX catalog_members_identity ON catalog_members (identity);

-- Who names whom, so that a target's arrival or change reaches its referrers.
-- A target is an entity or =SKU, and need not exist.
CREATE TABLE catalog_mentions (
    target text COLLATE "C" NOT NULL,
    entity text COLLATE "C" NOT NULL,
    role   text COLLATE "C" NOT NULL,
    PRIMARY KEY (target, entity, role)
);

-- The productPositions of categories, by product, so that projecting a product
-- never reads a whole category's order.
CREATE TABLE catalog_positions (
    product    text COLLATE "C" NOT NULL,
    category   text COLLATE "C" NOT NULL,
    store_view text COLLATE "C" NOT NULL,
    position   integer NOT NULL,
    PRIMARY KEY (product, category, store_view)
);

CREATE VIEW catalog_products AS
SELECT id,
       scope AS store_view,
       sku,
       (data ->> 'name')::text AS name,
       (data #>> '{price,regular,amount}')::numeric AS regular_price,
       (data #>> '{price,final,amount}')::numeric AS final_price,
       (data @> '{"availableForSale": true}')::boolean AS in_stock,
       nullif(data #>> '{price,currency}', '')::text AS currency,
       (data ->> 'type')::text AS type,
       handle AS url_key,
       listed
FROM nodes
WHERE type = 'CatalogProduct' AND source = 'catalog';
