-- A role for analysts and BI tools. It reads the catalogue, and neither the private tables nor anything hidden upstream.
-- Run it in UDL's database as a role that may create roles and grant on UDL's tables, then: \password udl_reporting
CREATE ROLE udl_reporting LOGIN CONNECTION LIMIT 10;
GRANT SELECT ON nodes, deletions, sync_status, catalog_products,
    shopify_products, shopify_variants, shopify_inventory, shopify_metafields,
    shopify_collections, shopify_collection_products TO udl_reporting;
ALTER ROLE udl_reporting SET statement_timeout = '5min';
ALTER ROLE udl_reporting SET idle_in_transaction_session_timeout = '5min';
