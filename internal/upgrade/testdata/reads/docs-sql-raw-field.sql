SELECT handle
FROM nodes
WHERE type = 'ShopifyProduct' AND data #>> '{seo,description}' IS NULL;
