-- A shop's content as tables, for reports. As in the other Shopify views, a value of the wrong shape reads as NULL or as no rows.

-- +goose Up

CREATE VIEW shopify_pages AS
SELECT shopify_id,
       source,
       handle,
       data ->> 'title' AS title,
       data ->> 'body' AS body,
       udl_json_boolean(data -> 'published') AS published,
       udl_time(data ->> 'publishedAt') AS published_at,
       udl_time(data ->> 'updatedAt') AS updated_at
FROM nodes
WHERE type = 'ShopifyPage';

CREATE VIEW shopify_articles AS
SELECT a.shopify_id,
       a.source,
       a.data #>> '{blog,shopifyId}' AS blog_id,
       b.handle AS blog_handle,
       a.handle,
       a.data ->> 'title' AS title,
       a.data ->> 'contentHtml' AS body,
       a.data #>> '{author,name}' AS author,
       ARRAY(SELECT jsonb_array_elements_text(udl_json_list(a.data -> 'tags')))::text[] AS tags,
       udl_json_boolean(a.data -> 'published') AS published,
       udl_time(a.data ->> 'publishedAt') AS published_at,
       udl_time(a.data ->> 'updatedAt') AS updated_at
FROM nodes a
LEFT JOIN nodes b ON b.type = 'ShopifyBlog' AND b.source = a.source AND b.shopify_id = a.data #>> '{blog,shopifyId}'
WHERE a.type = 'ShopifyArticle';

CREATE VIEW shopify_redirects AS
SELECT shopify_id,
       source,
       data ->> 'path' AS path,
       data ->> 'target' AS target
FROM nodes
WHERE type = 'ShopifyUrlRedirect';

-- One row for each entry. Its fields are an object of texts, by key.
CREATE VIEW shopify_metaobjects AS
SELECT shopify_id,
       source,
       data ->> 'type' AS type,
       handle,
       (SELECT coalesce(jsonb_object_agg(field ->> 'key', field -> 'value'), '{}')
        FROM jsonb_array_elements(udl_json_list(data -> 'fields')) AS field
        WHERE field ->> 'key' IS NOT NULL)::jsonb AS fields,
       udl_json_boolean(data -> 'published') AS published,
       udl_time(data ->> 'updatedAt') AS updated_at
FROM nodes
WHERE nodes.type = 'ShopifyMetaobject';

-- The adjustment is the one for the first order.
CREATE VIEW shopify_selling_plans AS
SELECT plan ->> 'shopifyId' AS shopify_id,
       g.source,
       g.shopify_id AS group_id,
       g.data ->> 'name' AS group_name,
       plan ->> 'name' AS name,
       plan ->> 'category' AS category,
       plan #>> '{deliveryPolicy,interval}' AS delivery_interval,
       udl_json_integer(plan #> '{deliveryPolicy,intervalCount}') AS delivery_interval_count,
       plan #>> '{priceAdjustments,0,type}' AS adjustment_type,
       coalesce(udl_number(plan #>> '{priceAdjustments,0,percentage}'), udl_number(plan #>> '{priceAdjustments,0,amount,amount}')) AS adjustment
FROM nodes g
CROSS JOIN LATERAL jsonb_array_elements(udl_json_list(g.data -> 'sellingPlans')) AS plan
WHERE g.type = 'ShopifySellingPlanGroup';

-- variant_id is NULL where the group applies to the whole product.
CREATE VIEW shopify_selling_plan_products AS
SELECT g.shopify_id AS group_id,
       coalesce(member ->> 'shopifyId', member #>> '{product,shopifyId}') AS product_id,
       member #>> '{variant,shopifyId}' AS variant_id,
       g.source
FROM nodes g
CROSS JOIN LATERAL jsonb_array_elements(udl_json_list(g.data -> 'products') || udl_json_list(g.data -> 'variants')) AS member
WHERE g.type = 'ShopifySellingPlanGroup';
