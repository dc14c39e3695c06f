-- Joins between products and the nodes of other sources. They are derived from
-- nodes alone, the `link` settings included, so a follower has them too and
-- neither side has to arrive first.

-- +goose Up

-- One row for each product key that a node names.
CREATE TABLE node_links (
    node_id text COLLATE "C" NOT NULL,
    source  text COLLATE "C" NOT NULL,
    -- "<kind>:sku:<value>" or "<kind>:handle:<value>". The kind is an entry's content type, or else the node's type.
    key     text COLLATE "C" NOT NULL
);

CREATE INDEX node_links_key ON node_links (key);
CREATE INDEX node_links_node ON node_links (node_id);

-- The keys in node_links that the change took away.
ALTER TABLE former_keys ADD COLUMN links text[] COLLATE "C" NOT NULL DEFAULT '{}';

-- +goose StatementBegin
-- The linked field holds a string, a number or a list of them.
CREATE FUNCTION udl_link_keys(link jsonb, fields jsonb) RETURNS SETOF text
LANGUAGE sql IMMUTABLE ROWS 1 AS $$
    SELECT DISTINCT (link ->> 'to') || ':' || left(btrim(item #>> '{}'), 512)
    FROM jsonb_path_query(
        coalesce(fields -> (link ->> 'field'), fields #> string_to_array(link ->> 'field', '.')),
        'lax $[*]') item
    WHERE jsonb_typeof(item) IN ('string', 'number') AND btrim(item #>> '{}') <> ''
$$;

CREATE FUNCTION udl_relink(node_ids text[]) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT SET plan_cache_mode = force_custom_plan SET jit = off AS $$
BEGIN
    WITH profiles AS MATERIALIZED (
        SELECT source, data -> 'links' AS links FROM nodes WHERE type = 'UdlSource'
    ), wanted AS MATERIALIZED (
        SELECT n.id, n.source, (k.kind || ':' || linked.key) COLLATE "C" AS key
        FROM nodes n
        JOIN profiles p USING (source)
        CROSS JOIN LATERAL (
            SELECT CASE WHEN n.type = 'ContentfulEntry' THEN n.data ->> 'contentType' ELSE n.type END COLLATE "C" AS kind
        ) k
        CROSS JOIN LATERAL udl_link_keys(p.links -> k.kind, n.data -> 'data') AS linked (key)
        WHERE n.id = ANY(node_ids)
    ), lost AS (
        DELETE FROM node_links l
        WHERE l.node_id = ANY(node_ids)
          AND NOT EXISTS (SELECT FROM wanted w WHERE (w.id, w.key) = (l.node_id, l.key))
        RETURNING l.node_id, l.key
    ), gained AS (
        INSERT INTO node_links (node_id, source, key)
        SELECT * FROM wanted w
        WHERE NOT EXISTS (SELECT FROM node_links l WHERE (l.node_id, l.key) = (w.id, w.key))
    )
    INSERT INTO former_keys (seq, node_id, node_type, refs, links)
    SELECT coalesce(n.seq, d.seq), lost.node_id, coalesce(n.type, d.node_type), '{}', array_agg(lost.key)
    FROM lost
    LEFT JOIN nodes n ON n.id = lost.node_id
    LEFT JOIN deletions d ON d.node_id = lost.node_id
    WHERE coalesce(n.seq, d.seq) IS NOT NULL
    GROUP BY 1, 2, 3
    ON CONFLICT (seq) DO UPDATE SET links = former_keys.links || excluded.links;
END $$;

CREATE FUNCTION udl_track_links() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    linking text[] := ARRAY(SELECT source FROM nodes WHERE type = 'UdlSource' AND data ? 'links');
    reconfigured text[];
    node_ids text[];
BEGIN
    IF cardinality(linking) = 0 AND NOT EXISTS (SELECT FROM node_links) THEN
        RETURN NULL;
    END IF;
    node_ids := ARRAY(SELECT id FROM changed_rows WHERE source = ANY(linking));
    reconfigured := ARRAY(SELECT source FROM changed_rows WHERE type = 'UdlSource');
    IF cardinality(reconfigured) > 0 THEN
        node_ids := node_ids
            || ARRAY(SELECT node_id FROM node_links WHERE source = ANY(reconfigured))
            || ARRAY(SELECT id FROM nodes WHERE source = ANY(reconfigured) AND source = ANY(linking));
    END IF;
    IF cardinality(node_ids) > 0 THEN
        PERFORM udl_relink(node_ids);
    END IF;
    RETURN NULL;
END $$;

-- The products and variants whose pages show one of these nodes, or did so
-- after change after_seq. A node also shows through those that refer to it, as
-- an image does through its story.
CREATE FUNCTION udl_linked_products(node_ids text[], after_seq bigint)
RETURNS TABLE (changed_id text, linked_id text)
LANGUAGE sql STABLE SET search_path FROM CURRENT SET jit = off SET enable_seqscan = off AS $$
    WITH RECURSIVE shown (origin, id) AS (
        SELECT id COLLATE "C", id COLLATE "C"
        FROM unnest(node_ids) id
        WHERE split_part(id, ':', 1) IN (SELECT source FROM nodes WHERE type = 'UdlSource' AND data ? 'links')
           OR id IN (SELECT node_id FROM former_keys WHERE seq > after_seq AND links <> '{}')
        UNION
        -- A pushed reference may name its target by the sender's own id.
        SELECT shown.origin, referrer.id
        FROM shown
        CROSS JOIN LATERAL (
            -- OFFSET 0 keeps the planner on the index of refs. It would compare with every node of the source.
            SELECT id, source FROM nodes WHERE refs && ARRAY[shown.id, regexp_replace(shown.id, '^([^:]*:){3}', '')] OFFSET 0
        ) referrer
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

-- Triggers fire in order of name, and these need what the log_ triggers wrote.
CREATE TRIGGER track_links_of_inserts AFTER INSERT ON nodes REFERENCING NEW TABLE AS changed_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_track_links();
CREATE TRIGGER track_links_of_updates AFTER UPDATE ON nodes REFERENCING NEW TABLE AS changed_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_track_links();
CREATE TRIGGER track_links_of_deletes AFTER DELETE ON nodes REFERENCING OLD TABLE AS changed_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_track_links();
