SELECT p.title, v.title AS variant, v.sku, v.inventory_quantity
FROM shopify_variants v
JOIN shopify_products p ON p.shopify_id = v.product_id
WHERE v.inventory_quantity BETWEEN 1 AND 5
ORDER BY v.inventory_quantity;
