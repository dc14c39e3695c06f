-- name: StateByPrefix :many
SELECT name, value FROM source_state WHERE source = @source AND starts_with(name, @prefix::text);

-- name: StateByName :many
SELECT name, value FROM source_state WHERE source = @source AND name = ANY(@names::text[]);

-- name: SaveState :exec
WITH given AS (
    SELECT unnest(@names::text[]) AS name, unnest(@new_values::text[]) AS value
), removed AS (
    DELETE FROM source_state s USING given WHERE s.source = @source AND s.name = given.name AND given.value = ''
)
INSERT INTO source_state AS s (source, name, value)
SELECT @source, name, value FROM given WHERE value <> '' ORDER BY name
ON CONFLICT (source, name) DO UPDATE SET value = excluded.value, saved_at = excluded.saved_at WHERE s.value <> excluded.value;
