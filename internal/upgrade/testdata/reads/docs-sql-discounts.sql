SELECT p.title, v.sku, v.price, round(100 * (1 - v.price / v.compare_at_price)) AS percent_off
FROM shopify_variants v
JOIN shopify_products p ON p.shopify_id = v.product_id
WHERE v.compare_at_price > v.price
ORDER BY percent_off DESC
LIMIT 20;
