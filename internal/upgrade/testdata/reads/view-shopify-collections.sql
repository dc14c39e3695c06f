SELECT source, shopify_id, handle, title, products_count, updated_at
FROM shopify_collections;
