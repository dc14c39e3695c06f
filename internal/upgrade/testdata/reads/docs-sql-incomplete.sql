SELECT p.handle, p.image_url IS NULL AS no_image, m.product_id IS NULL AS no_collection
FROM shopify_products p
LEFT JOIN (SELECT DISTINCT product_id FROM shopify_collection_products) m ON m.product_id = p.shopify_id
WHERE p.image_url IS NULL OR m.product_id IS NULL;
