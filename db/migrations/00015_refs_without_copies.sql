-- +goose Up

-- The paths select the ids alone. Selecting the objects that hold them would copy a nested value once for each
-- reference around it, and pass the size limit of jsonb.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION udl_refs(source text, data jsonb) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    node_ids jsonb := jsonb_path_query_array(data, 'strict $.**._ref ? (@.type() == "string")');
    targets jsonb := node_ids || jsonb_path_query_array(data,
        'strict $.** ? (@._shopifyRef == true).shopifyId ? (@.type() == "string")');
    refs text[] := '{}';
    target text;
BEGIN
    FOR i IN 0 .. jsonb_array_length(targets) - 1 LOOP
        target := targets ->> i;
        IF i >= jsonb_array_length(node_ids) THEN
            target := substr(target, length('gid://shopify/') + 1);
            target := source || ':Shopify' || CASE
                WHEN split_part(target, '/', 1) IN ('MediaImage', 'Video', 'ExternalVideo', 'Model3d', 'GenericFile') THEN 'File'
                ELSE split_part(target, '/', 1)
            END || '::' || target;
        END IF;
        -- No node has a longer id, and the index would refuse it.
        IF octet_length(target) <= 1024 THEN
            refs := refs || target;
        END IF;
    END LOOP;
    RETURN refs;
END $$;
-- +goose StatementEnd
