-- name: ContentModels :many
SELECT source, data FROM nodes WHERE type = 'ContentfulContentType' ORDER BY id;

-- name: NodeTypes :many
SELECT DISTINCT type FROM nodes ORDER BY type;

-- name: DocumentsOfType :many
SELECT id, data FROM nodes WHERE type = @type AND id > @after ORDER BY id LIMIT @page_size;
