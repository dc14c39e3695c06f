-- name: SplitWords :many
SELECT udl_words(t.text)::text FROM unnest(@texts::text[]) WITH ORDINALITY t (text, position) ORDER BY t.position;

-- name: CountMatches :many
SELECT udl_count_matches(q.query::tsquery, @node_type::text, @sources::text[], @scopes::text[], @at_most::integer)::integer
FROM unnest(@queries::text[]) WITH ORDINALITY q (query, position) ORDER BY q.position;

-- name: WordForms :many
-- The known words with the same stem. A stemmer may change the last letter that it keeps, as in berry and berri.
SELECT t.word::text AS word, t.stem::text AS stem, ARRAY(
    SELECT k.word FROM search_words k
    WHERE k.word >= t.beginning AND k.word < t.beginning || chr(1114111) AND length(k.word) <= length(t.stem) + 6
      AND (k.word = t.stem OR udl_stem(sqlc.arg(stemmer)::text::regdictionary, k.word) = t.stem)
    ORDER BY length(k.word), k.word LIMIT 20)::text[] AS forms
FROM (
    SELECT s.word, s.stem, left(s.stem, greatest(3, length(s.stem) - 1)) AS beginning
    FROM (SELECT w.word, udl_stem(sqlc.arg(stemmer)::text::regdictionary, w.word) AS stem FROM unnest(@words::text[]) w (word)) s
    OFFSET 0) t;

-- name: WordsEndingIn :many
-- A compound inflects as its last part does, which tells "worktable" from "adjustable".
SELECT e.position::integer AS position, k.word::text AS word
FROM (SELECT unnest(@endings::text[]) AS ending, unnest(@stems::text[]) AS stem, unnest(@positions::integer[]) AS position) e
CROSS JOIN LATERAL (
    SELECT c.word FROM search_words c
    WHERE reverse(c.word) > reverse(e.ending) AND reverse(c.word) < reverse(e.ending) || chr(1114111)
      AND (length(c.word) - length(e.ending) >= @shortest_head::bigint
           OR (SELECT true FROM search_words h WHERE h.word = left(c.word, -length(e.ending))))
      AND strpos(udl_stem(sqlc.arg(stemmer)::text::regdictionary, c.word), e.stem) > 1
    ORDER BY length(c.word), c.word LIMIT 200) k;

-- name: WordsBeginningWith :many
SELECT ARRAY(
    SELECT k.word FROM search_words k
    WHERE k.word > b.beginning AND k.word < b.beginning || chr(1114111)
    ORDER BY k.word LIMIT @at_most::integer)::text[] AS words
FROM unnest(@beginnings::text[]) WITH ORDINALITY b (beginning, position) ORDER BY b.position;

-- name: KnownWords :many
SELECT word FROM search_words WHERE word = ANY(@words::text[]);

-- name: SimilarWords :many
-- A word one typo away keeps the beginning or the end of what was typed.
SELECT word FROM search_words
WHERE abs(length(word) - @letters::bigint) <= 1
  AND ((word >= @beginning::text AND word < @beginning::text || chr(1114111))
       OR (reverse(word) >= reverse(@ending::text) AND reverse(word) < reverse(@ending::text) || chr(1114111)))
ORDER BY word;

-- name: FacetValues :many
SELECT id, name, value FROM facet_values WHERE id = ANY(@ids::int[]) AND value <> '';

-- name: VaryingAttributes :many
SELECT value FROM facet_values WHERE name = '_varies';
