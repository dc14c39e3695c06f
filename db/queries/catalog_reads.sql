-- name: CatalogStoreViews :many
SELECT scope AS code, coalesce(data ->> 'locale', '')::text AS locale, coalesce(data ->> 'currency', '')::text AS currency
FROM nodes WHERE type = 'UdlStoreView' ORDER BY scope;

-- name: CatalogCategoryTree :many
SELECT id, coalesce(data #>> '{parent,_ref}', '')::text AS parent, (data @> '{"anchor": true}')::boolean AS anchor
FROM nodes WHERE type = 'CatalogCategory' AND source = 'catalog' AND scope = @store_view
ORDER BY udl_number(data ->> 'position'), length(id), id;

-- name: CatalogAssignments :many
SELECT category, array_agg(product ORDER BY position NULLS LAST, length(product), product)::text[] AS products
FROM catalog_assignments
WHERE category = ANY(@categories::text[]) AND (browsable OR @for_text_search::boolean)
GROUP BY category;

-- name: CountCatalogAssignments :one
SELECT count(DISTINCT num) FROM catalog_assignments WHERE category = ANY(@categories::text[]) AND browsable;
