SELECT value AS material, count(*) AS products
FROM shopify_metafields
WHERE namespace = 'custom' AND key = 'material'
GROUP BY value;
