-- name: SearchWords :one
SELECT udl_words(@text::text)::text;

-- name: UnmatchedWords :many
-- The words that begin no word of any product in the selection.
SELECT w.word::text FROM unnest(@words::text[]) w (word)
WHERE NOT udl_word_is_used(w.word, @node_type::text, @sources::text[], @scopes::text[]);

-- name: SimilarWords :many
-- A word one typo away keeps the beginning or the end of what was typed.
SELECT word FROM search_words
WHERE abs(length(word) - @letters::bigint) <= 1
  AND ((word >= @beginning::text AND word < @beginning::text || chr(1114111))
       OR (reverse(word) >= reverse(@ending::text) AND reverse(word) < reverse(@ending::text) || chr(1114111)))
ORDER BY word;

-- name: FacetValues :many
SELECT id, name, value FROM facet_values WHERE id = ANY(@ids::int[]) AND value <> '';
