SELECT source, collection_id, collection_handle, product_id, position
FROM shopify_collection_products
WHERE collection_handle = 'featured';
