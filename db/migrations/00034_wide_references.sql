-- +goose Up

-- The references of each collection or selling plan group that has over 1,000. A GIN index takes all of them anew at
-- every write of the row, which for 20,000 is megabytes of WAL. This table gets only the difference.
CREATE TABLE wide_refs (
    target  text COLLATE "C" NOT NULL,
    -- True for a raw document's wants, and false for a node's refs.
    raw     boolean NOT NULL,
    node_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (target, raw, node_id)
);

-- +goose StatementBegin
CREATE FUNCTION udl_track_wide_refs() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT SET enable_seqscan TO 'off' SET jit TO 'off' AS $$
DECLARE
    of_raw boolean := TG_TABLE_NAME = 'raw_documents';
    owner text := coalesce(NEW.id, OLD.id);
    had text[];
    has text[];
BEGIN
    IF of_raw THEN
        had := OLD.wants;
        has := NEW.wants;
    ELSE
        had := OLD.refs;
        has := NEW.refs;
    END IF;
    had := CASE WHEN cardinality(had) > 1000 THEN had END;
    has := CASE WHEN cardinality(has) > 1000 THEN has END;
    IF had IS DISTINCT FROM has THEN
        DELETE FROM wide_refs
        WHERE target = ANY(ARRAY(SELECT unnest(had) EXCEPT SELECT unnest(has))) AND raw = of_raw AND node_id = owner;
        INSERT INTO wide_refs SELECT gained, of_raw, owner FROM (SELECT unnest(has) EXCEPT SELECT unnest(had)) difference (gained)
        ON CONFLICT DO NOTHING;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER track_wide_refs AFTER INSERT OR UPDATE ON nodes
    FOR EACH ROW WHEN (NEW.type IN ('ShopifyCollection', 'ShopifySellingPlanGroup')) EXECUTE FUNCTION udl_track_wide_refs();
CREATE TRIGGER track_wide_refs_of_deletes AFTER DELETE ON nodes
    FOR EACH ROW WHEN (OLD.type IN ('ShopifyCollection', 'ShopifySellingPlanGroup')) EXECUTE FUNCTION udl_track_wide_refs();
CREATE TRIGGER track_wide_wants AFTER INSERT OR UPDATE ON raw_documents
    FOR EACH ROW WHEN (NEW.type IN ('ShopifyCollection', 'ShopifySellingPlanGroup')) EXECUTE FUNCTION udl_track_wide_refs();
CREATE TRIGGER track_wide_wants_of_deletes AFTER DELETE ON raw_documents
    FOR EACH ROW WHEN (OLD.type IN ('ShopifyCollection', 'ShopifySellingPlanGroup')) EXECUTE FUNCTION udl_track_wide_refs();

INSERT INTO wide_refs
SELECT unnest(refs), false, id FROM nodes WHERE type IN ('ShopifyCollection', 'ShopifySellingPlanGroup') AND cardinality(refs) > 1000
UNION
SELECT unnest(wants), true, id FROM raw_documents WHERE type IN ('ShopifyCollection', 'ShopifySellingPlanGroup') AND cardinality(wants) > 1000;

DROP INDEX nodes_refs, raw_documents_wants;

-- Every back-reference scans the pending list, so it is kept short. The rows that this leaves out are in wide_refs.
CREATE INDEX nodes_refs ON nodes USING gin (refs) WITH (gin_pending_list_limit = 256)
    WHERE type NOT IN ('ShopifyCollection', 'ShopifySellingPlanGroup') OR cardinality(refs) <= 1000;

-- Each slice searches this index for about a thousand ids, and would compare each with every pending entry.
CREATE INDEX raw_documents_wants ON raw_documents USING gin (wants) WITH (fastupdate = off)
    WHERE type NOT IN ('ShopifyCollection', 'ShopifySellingPlanGroup') OR cardinality(wants) <= 1000;

-- The nodes that refer to one of some ids. Hiding those in a subquery keeps the planner on the index, however many they are.
-- +goose StatementBegin
CREATE FUNCTION udl_referrers(ids text[]) RETURNS TABLE (id text, type text, source text, entity text, listed boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT n.id, n.type, n.source, n.entity, n.listed FROM nodes n
    WHERE n.refs && (SELECT ids) AND (n.type NOT IN ('ShopifyCollection', 'ShopifySellingPlanGroup') OR cardinality(n.refs) <= 1000)
    UNION ALL
    SELECT n.id, n.type, n.source, n.entity, n.listed FROM nodes n
    WHERE n.id = ANY(ARRAY(SELECT DISTINCT w.node_id FROM wide_refs w WHERE w.target = ANY(ids) AND NOT w.raw))
    OFFSET 0;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION udl_documents_wanting(ids text[]) RETURNS text[]
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET enable_seqscan TO 'off' SET jit TO 'off' AS $$
BEGIN
    RETURN ARRAY(
        SELECT id FROM raw_documents
        WHERE wants && (SELECT ids) AND (type NOT IN ('ShopifyCollection', 'ShopifySellingPlanGroup') OR cardinality(wants) <= 1000)
        UNION
        SELECT node_id FROM wide_refs WHERE target = ANY(ids) AND raw);
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION udl_is_hidden(node_id text, in_country text) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    CASE split_part(node_id, ':', 2)
    WHEN 'ShopifyProduct', 'ShopifyProductVariant' THEN
        RETURN udl_unsold(ARRAY[node_id], in_country, false) <> '{}';
    WHEN 'ShopifyTranslation' THEN
        RETURN udl_is_hidden(udl_overlay_owner(node_id), in_country);
    WHEN 'ShopifySellingPlanGroup' THEN
        RETURN (SELECT refs <> '{}' AND udl_unsold(refs, in_country, false) @> refs FROM nodes WHERE id = node_id COLLATE "C") IS TRUE;
    WHEN 'ShopifyFile' THEN
        RETURN (SELECT bool_and(udl_is_hidden(id, in_country)) FROM udl_referrers(ARRAY[node_id]) WHERE type <> 'ShopifyFile') IS TRUE;
    ELSE
        RETURN false;
    END CASE;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION udl_linked_products(node_ids text[], after_seq bigint) RETURNS TABLE(changed_id text, linked_id text)
LANGUAGE sql STABLE SET search_path FROM CURRENT SET jit TO 'off' SET enable_seqscan TO 'off' AS $$
    WITH RECURSIVE shown (origin, id) AS (
        SELECT id COLLATE "C", id COLLATE "C"
        FROM unnest(node_ids) id
        WHERE split_part(id, ':', 1) IN (SELECT source FROM nodes WHERE type = 'UdlSource' AND data ? 'links')
           OR id IN (SELECT node_id FROM former_keys WHERE seq > after_seq AND links <> '{}')
        UNION
        -- A pushed reference may name its target by the sender's own id.
        SELECT shown.origin, referrer.id
        FROM shown
        CROSS JOIN LATERAL udl_referrers(ARRAY[shown.id, regexp_replace(shown.id, '^([^:]*:){3}', '')]) referrer
        WHERE referrer.source = split_part(shown.id, ':', 1)
    ), keys AS (
        SELECT shown.origin, l.key FROM shown JOIN node_links l ON l.node_id = shown.id
        UNION
        SELECT shown.origin, unnest(f.links) FROM shown JOIN former_keys f ON f.node_id = shown.id WHERE f.seq > after_seq
    )
    SELECT keys.origin, n.id
    FROM keys JOIN nodes n ON n.handle = regexp_replace(keys.key, '^[^:]*:handle:', '')
    WHERE split_part(keys.key, ':', 2) = 'handle' AND n.type IN ('ShopifyProduct', 'CatalogProduct')
    UNION
    SELECT keys.origin, n.id
    FROM keys JOIN nodes n ON n.sku = regexp_replace(keys.key, '^[^:]*:sku:', '')
    WHERE split_part(keys.key, ':', 2) = 'sku' AND n.type IN ('ShopifyProductVariant', 'CatalogProduct')
$$;
-- +goose StatementEnd
