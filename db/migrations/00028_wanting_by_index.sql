-- +goose Up

-- The raw documents that want one of some nodes. Without the index, Postgres compares each stored want with each id.
-- The planner counts that as one cheap test a row, but for a slice of a large sync it takes seconds.
-- +goose StatementBegin
CREATE FUNCTION udl_documents_wanting(ids text[]) RETURNS text[]
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET enable_seqscan TO 'off' SET jit TO 'off' AS $$
BEGIN
    RETURN ARRAY(SELECT id FROM raw_documents WHERE wants && (SELECT ids));
END $$;
-- +goose StatementEnd
