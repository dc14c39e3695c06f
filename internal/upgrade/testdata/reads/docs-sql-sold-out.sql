SELECT m.collection_handle, count(*) AS products, count(*) FILTER (WHERE NOT p.available) AS sold_out
FROM shopify_collection_products m
JOIN shopify_products p ON p.shopify_id = m.product_id
GROUP BY m.collection_handle
ORDER BY sold_out DESC;
