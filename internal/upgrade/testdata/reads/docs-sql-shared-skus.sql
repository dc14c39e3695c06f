-- The docs leave the order within the array open.
SELECT sku, array_agg(shopify_id ORDER BY shopify_id) AS variants
FROM shopify_variants
WHERE sku IS NOT NULL
GROUP BY sku
HAVING count(*) > 1;
