-- name: NodesByLink :many
SELECT key::text AS value, node_id AS id FROM node_links WHERE key = ANY(@keys::text[]);

-- name: TypesOfSource :many
-- Steps from type to type through the index, so that the time does not grow with the nodes.
WITH RECURSIVE types (name) AS (
    SELECT min(type) FROM nodes
    UNION ALL
    SELECT (SELECT min(type) FROM nodes WHERE type > types.name) FROM types WHERE types.name IS NOT NULL
)
SELECT types.name::text FROM types
WHERE types.name <> 'UdlSource'
  AND (SELECT n.scope FROM nodes n WHERE n.type = types.name AND n.source = @source ORDER BY n.scope LIMIT 1) IS NOT NULL;
