-- The views read numbers and times with the casts that the search index uses, so each rule stands once.

-- +goose Up

CREATE OR REPLACE VIEW shopify_products AS
SELECT shopify_id,
       source,
       handle,
       data ->> 'title' AS title,
       data ->> 'vendor' AS vendor,
       data ->> 'productType' AS product_type,
       ARRAY(SELECT jsonb_array_elements_text(udl_json_list(data -> 'tags')))::text[] AS tags,
       data ->> 'status' AS status,
       udl_number(data #>> '{priceRange,minVariantPrice,amount}') AS min_price,
       udl_number(data #>> '{priceRange,maxVariantPrice,amount}') AS max_price,
       udl_json_boolean(data -> 'availableForSale') AS available,
       udl_time(data ->> 'updatedAt') AS updated_at,
       udl_time(data ->> 'createdAt') AS created_at,
       data #>> '{priceRange,minVariantPrice,currencyCode}' AS currency,
       udl_json_boolean(data -> 'published') AS published,
       data #>> '{featuredImage,url}' AS image_url
FROM nodes
WHERE type = 'ShopifyProduct';

CREATE OR REPLACE VIEW shopify_variants AS
SELECT shopify_id,
       data #>> '{product,shopifyId}' AS product_id,
       sku,
       data ->> 'title' AS title,
       udl_number(data #>> '{price,amount}') AS price,
       udl_number(data #>> '{compareAtPrice,amount}') AS compare_at_price,
       udl_json_boolean(data -> 'availableForSale') AS available,
       udl_json_integer(data -> 'inventoryQuantity') AS inventory_quantity,
       data ->> 'barcode' AS barcode,
       udl_json_integer(data -> 'position') AS position,
       source
FROM nodes
WHERE type = 'ShopifyProductVariant';

CREATE OR REPLACE VIEW shopify_collections AS
SELECT shopify_id,
       source,
       handle,
       data ->> 'title' AS title,
       udl_json_integer(data -> 'productsCount') AS products_count,
       udl_time(data ->> 'updatedAt') AS updated_at
FROM nodes
WHERE type = 'ShopifyCollection';

-- +goose StatementBegin
DO $$
BEGIN
    DROP FUNCTION udl_json_decimal, udl_json_timestamp;
EXCEPTION WHEN dependent_objects_still_exist THEN
    -- A user's own view calls one of them, and must not stop the upgrade.
    NULL;
END
$$;
-- +goose StatementEnd
