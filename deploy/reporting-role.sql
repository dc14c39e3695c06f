-- A role for analysts and BI tools. It reads the catalogue, and none of the private tables.
-- The history keeps what the shop showed once and has hidden since. Leave its three views out if that is too much.
-- Run it in UDL's database as a role that may create roles and grant on UDL's tables, then: \password udl_reporting
CREATE ROLE udl_reporting LOGIN CONNECTION LIMIT 10;
GRANT SELECT ON nodes, deletions, sync_status, catalog_products,
    shopify_products, shopify_variants, shopify_inventory, shopify_metafields,
    shopify_collections, shopify_collection_products, shopify_prices, shopify_translations,
    shopify_pages, shopify_articles, shopify_redirects, shopify_metaobjects, shopify_selling_plans, shopify_selling_plan_products,
    node_history, price_history, stock_history TO udl_reporting;
ALTER ROLE udl_reporting SET statement_timeout = '5min';
ALTER ROLE udl_reporting SET idle_in_transaction_session_timeout = '5min';
