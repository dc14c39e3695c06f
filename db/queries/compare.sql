-- name: CatalogProductsToCompare :many
SELECT id, data FROM nodes
WHERE source = 'catalog' AND type = 'CatalogProduct' AND scope = @store_view AND (sku = ANY(@skus::text[]) OR id = ANY(@ids::text[]));
