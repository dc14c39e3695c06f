-- The Shopify documents as tables, for reports. They join on Shopify's gids.
-- A document may have been edited by hand, so a value of the wrong shape reads
-- as NULL or as no rows, and never fails the query.

-- +goose Up

CREATE FUNCTION udl_json_decimal(value jsonb) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN value #>> '{}' ~ '^-?[0-9]{1,30}(\.[0-9]{1,30})?$' THEN (value #>> '{}')::numeric END;

CREATE FUNCTION udl_json_integer(value jsonb) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN value #>> '{}' ~ '^-?[0-9]{1,18}$' THEN (value #>> '{}')::bigint END;

CREATE FUNCTION udl_json_boolean(value jsonb) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN jsonb_typeof(value) = 'boolean' THEN value::boolean END;

CREATE FUNCTION udl_json_list(value jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN jsonb_typeof(value) = 'array' THEN value ELSE '[]' END;

-- The silent form of a path query swallows a date such as 31 February, where a cast would fail.
CREATE FUNCTION udl_json_timestamp(value jsonb) RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (jsonb_path_query_first(value, 'strict $.datetime("YYYY-MM-DD\"T\"HH24:MI:SS\"Z\"")', '{}', true) #>> '{}')::timestamp AT TIME ZONE 'UTC';

CREATE VIEW shopify_products AS
SELECT shopify_id,
       source,
       handle,
       data ->> 'title' AS title,
       data ->> 'vendor' AS vendor,
       data ->> 'productType' AS product_type,
       ARRAY(SELECT jsonb_array_elements_text(udl_json_list(data -> 'tags')))::text[] AS tags,
       data ->> 'status' AS status,
       udl_json_decimal(data #> '{priceRange,minVariantPrice,amount}') AS min_price,
       udl_json_decimal(data #> '{priceRange,maxVariantPrice,amount}') AS max_price,
       udl_json_boolean(data -> 'availableForSale') AS available,
       udl_json_timestamp(data -> 'updatedAt') AS updated_at,
       udl_json_timestamp(data -> 'createdAt') AS created_at,
       data #>> '{priceRange,minVariantPrice,currencyCode}' AS currency,
       udl_json_boolean(data -> 'published') AS published,
       data #>> '{featuredImage,url}' AS image_url
FROM nodes
WHERE type = 'ShopifyProduct';

CREATE VIEW shopify_variants AS
SELECT shopify_id,
       data #>> '{product,shopifyId}' AS product_id,
       sku,
       data ->> 'title' AS title,
       udl_json_decimal(data #> '{price,amount}') AS price,
       udl_json_decimal(data #> '{compareAtPrice,amount}') AS compare_at_price,
       udl_json_boolean(data -> 'availableForSale') AS available,
       udl_json_integer(data -> 'inventoryQuantity') AS inventory_quantity,
       data ->> 'barcode' AS barcode,
       udl_json_integer(data -> 'position') AS position,
       source
FROM nodes
WHERE type = 'ShopifyProductVariant';

CREATE VIEW shopify_inventory AS
SELECT v.shopify_id AS variant_id,
       stock.entry #>> '{location,shopifyId}' AS location_id,
       l.data ->> 'name' AS location_name,
       udl_json_integer(stock.entry -> 'available') AS available,
       v.source
FROM nodes v
CROSS JOIN LATERAL jsonb_array_elements(udl_json_list(v.data -> 'inventoryLevels')) AS stock (entry)
LEFT JOIN nodes l
    ON l.type = 'ShopifyLocation' AND l.source = v.source AND l.shopify_id = stock.entry #>> '{location,shopifyId}'
WHERE v.type = 'ShopifyProductVariant';

CREATE VIEW shopify_collections AS
SELECT shopify_id,
       source,
       handle,
       data ->> 'title' AS title,
       udl_json_integer(data -> 'productsCount') AS products_count,
       udl_json_timestamp(data -> 'updatedAt') AS updated_at
FROM nodes
WHERE type = 'ShopifyCollection';

CREATE VIEW shopify_collection_products AS
SELECT c.shopify_id AS collection_id,
       c.handle AS collection_handle,
       members.entry ->> 'shopifyId' AS product_id,
       members.position,
       c.source
FROM nodes c
CROSS JOIN LATERAL jsonb_array_elements(udl_json_list(c.data -> 'products')) WITH ORDINALITY AS members (entry, position)
WHERE c.type = 'ShopifyCollection';

CREATE VIEW shopify_metafields AS
SELECT n.shopify_id AS owner_id,
       fields.entry ->> 'namespace' AS namespace,
       fields.entry ->> 'key' AS key,
       fields.entry ->> 'type' AS type,
       fields.entry ->> 'value' AS value,
       n.source
FROM nodes n
CROSS JOIN LATERAL jsonb_array_elements(udl_json_list(n.data -> 'metafields')) AS fields (entry)
WHERE n.type IN ('ShopifyProduct', 'ShopifyProductVariant', 'ShopifyCollection');
