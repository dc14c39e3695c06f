SELECT i.location_name, sum(i.available) AS units, sum(i.available * v.price) AS retail_value
FROM shopify_inventory i
JOIN shopify_variants v ON v.shopify_id = i.variant_id
WHERE i.available > 0
GROUP BY i.location_name;
