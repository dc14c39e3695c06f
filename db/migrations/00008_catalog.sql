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

-- The rest is for readers. It derives from nodes alone, so followers have it too.

-- Each listed product's categories, by node id.
CREATE TABLE catalog_assignments (
    -- The product's created_seq.
    num       bigint NOT NULL,
    category  text COLLATE "C" NOT NULL,
    product   text COLLATE "C" NOT NULL,
    position  numeric,
    -- False for a product that only text search shows.
    browsable boolean NOT NULL,
    PRIMARY KEY (num, category)
);

CREATE INDEX catalog_assignments_category ON catalog_assignments (category);

-- +goose StatementBegin
CREATE FUNCTION udl_assign_categories() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT SET jit = off AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM changed_rows WHERE type = 'CatalogProduct') THEN
        RETURN NULL;
    END IF;
    -- Rows that stay as they are, as after a change of stock, are not rewritten.
    EXECUTE $sql$
        WITH wanted AS MATERIALIZED (
            SELECT DISTINCT ON (1, 2) n.created_seq AS num, left(c ->> '_ref', 256) COLLATE "C" AS category, n.id AS product,
                   udl_number(c ->> 'position') AS position, NOT n.data @> '{"visibility": "search"}' AS browsable
            FROM changed_rows n, jsonb_array_elements('[]' || (n.data -> 'categories')) c
            WHERE $1 <> 'DELETE' AND n.type = 'CatalogProduct' AND n.listed AND c ->> '_ref' IS NOT NULL
        ), stored AS MATERIALIZED (
            SELECT a.ctid AS place, a.* FROM catalog_assignments a
            WHERE $1 <> 'INSERT' AND a.num = ANY(ARRAY(SELECT created_seq FROM changed_rows WHERE type = 'CatalogProduct'))
        ), differing AS MATERIALIZED (
            -- A full join can only be hashed or merged, however wrong the estimates are.
            SELECT s.place, w.* FROM stored s FULL JOIN wanted w USING (num, category)
            WHERE (s.product, s.position, s.browsable) IS DISTINCT FROM (w.product, w.position, w.browsable)
        ), lost AS (
            DELETE FROM catalog_assignments WHERE ctid = ANY(ARRAY(SELECT place FROM differing WHERE num IS NULL))
        )
        INSERT INTO catalog_assignments SELECT num, category, product, position, browsable FROM differing WHERE num IS NOT NULL
        ON CONFLICT (num, category) DO UPDATE SET position = excluded.position, browsable = excluded.browsable
    $sql$ USING TG_OP;
    RETURN NULL;
END $$;

-- A parent's facets and words include those of its variants' options, since the variants are not listed.
CREATE FUNCTION udl_catalog_listing(data jsonb) RETURNS SETOF product_listing
LANGUAGE sql STABLE ROWS 1 AS $$
    SELECT data ->> 'name', data ->> 'urlKey', data ->> 'sku',
           udl_number(data #>> '{priceRange,min,amount}'), udl_number(data #>> '{priceRange,max,amount}'),
           data @> '{"availableForSale": true}',
           udl_time(data ->> 'createdAt'), NULL::timestamptz, NULL::timestamptz,
           jsonb_build_object('type', data -> 'type', 'availableForSale', data @> '{"availableForSale": true}',
                              '_onlyIn', nullif(data ->> 'visibility', 'both'))
           || coalesce(attributes.facets, '{}'),
           jsonb_build_object('sources', jsonb_path_query_array(data, '$.externalIds[*].source')::text)
           || coalesce(attributes.sort_keys, '{}'),
           concat_ws(' ', attributes.words,
                     (SELECT string_agg(v ->> 'sku', ' ') FROM jsonb_array_elements('[]' || (data -> 'variants')) v)),
           regexp_replace(left(concat_ws(' ', data ->> 'shortDescription', data ->> 'description'), 200000),
                          '<[a-zA-Z/!][^<>]*>|&#?[a-zA-Z0-9]+;', ' ', 'g')
    FROM (
        SELECT jsonb_object_agg('attribute:' || (a ->> 'code'), jsonb_path_query_array(a, '$.values[*].value'))
                   FILTER (WHERE a @> '{"filterable": true}') AS facets,
               jsonb_object_agg('sort:' || (a ->> 'code'), a #> '{values,0,label}') FILTER (WHERE a @> '{"sortable": true}') AS sort_keys,
               string_agg((SELECT string_agg(v ->> 'label', ' ') FROM jsonb_array_elements('[]' || (a -> 'values')) v), ' ')
                   FILTER (WHERE a @> '{"searchable": true}' OR a @> '{"kind": "configurable"}') AS words
        FROM jsonb_array_elements('[]' || coalesce(data -> 'attributes', '[]') || coalesce(data -> 'options', '[]')) a
        WHERE a ->> 'code' IS NOT NULL
    ) attributes
$$;
-- +goose StatementEnd

CREATE TRIGGER assign_inserts AFTER INSERT ON nodes REFERENCING NEW TABLE AS changed_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_assign_categories();
CREATE TRIGGER assign_updates AFTER UPDATE ON nodes REFERENCING NEW TABLE AS changed_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_assign_categories();
CREATE TRIGGER assign_deletes AFTER DELETE ON nodes REFERENCING OLD TABLE AS changed_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_assign_categories();

SELECT udl_index_products_of('CatalogProduct', 'udl_catalog_listing');

CREATE VIEW catalog_products AS
SELECT id,
       scope AS store_view,
       sku,
       (data ->> 'name')::text AS name,
       udl_number(data #>> '{price,regular,amount}') AS regular_price,
       udl_number(data #>> '{price,final,amount}') AS final_price,
       (data @> '{"availableForSale": true}')::boolean AS in_stock,
       nullif(data #>> '{price,currency}', '')::text AS currency,
       (data ->> 'type')::text AS type,
       handle AS url_key,
       listed
FROM nodes
WHERE type = 'CatalogProduct' AND source = 'catalog';
