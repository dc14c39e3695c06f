-- +goose Up

ALTER TABLE sources
    -- Set while the source's nodes are being deleted, some in each transaction. Any server carries on after a kill.
    ADD COLUMN removal text NOT NULL DEFAULT '' CHECK (removal IN ('', 'disable', 'forget')),
    -- The entity that the removal has reached. A pin keeps deleted rows in the index, so each step would pass them all again.
    ADD COLUMN removal_place text COLLATE "C" NOT NULL DEFAULT '';

CREATE INDEX withdrawn_nodes_source ON withdrawn_nodes (source, id);

DROP FUNCTION udl_relink(text[]);

-- Brings node_links up to date for some nodes, by their profiles' links unless others are given.
-- +goose StatementBegin
CREATE FUNCTION udl_relink(node_ids text[], next_links jsonb DEFAULT NULL) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT SET plan_cache_mode TO 'force_custom_plan' SET jit TO 'off' AS $$
BEGIN
    WITH profiles AS MATERIALIZED (
        SELECT source, coalesce(next_links, data -> 'links') AS links FROM nodes WHERE type = 'UdlSource'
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
-- +goose StatementEnd

-- Relinks a source's nodes for the profile that this transaction is about to store. It takes no numbering lock,
-- and readers see the new links with that profile. The setting tells udl_track_links how far the work is done.
-- +goose StatementBegin
CREATE FUNCTION udl_prepare_links(source_name text, profile jsonb) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    version bigint := (SELECT max(seq) FROM commits);
    next_links jsonb := coalesce(profile -> 'links', '{}');
BEGIN
    IF NOT EXISTS (SELECT FROM nodes WHERE type = 'UdlSource' AND source = source_name AND coalesce(data -> 'links', '{}') <> next_links) THEN
        RETURN;
    END IF;
    PERFORM udl_relink(ids, next_links) FROM (
        SELECT array_agg(id) AS ids FROM (SELECT id, row_number() OVER () / 1000 AS part FROM nodes WHERE source = source_name) numbered
        GROUP BY part OFFSET 0) parts;
    PERFORM set_config('udl.prepared_links', (coalesce(nullif(current_setting('udl.prepared_links', true), ''), '{}')::jsonb
        || jsonb_build_object(source_name, jsonb_build_object('links', next_links, 'version', version)))::text, true);
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION udl_track_links() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    linking text[] := ARRAY(SELECT source FROM nodes WHERE type = 'UdlSource' AND data ? 'links');
    reconfigured text[];
    node_ids text[];
    source_name text;
    prepared jsonb;
BEGIN
    IF cardinality(linking) = 0 AND NOT EXISTS (SELECT FROM node_links) THEN
        RETURN NULL;
    END IF;
    node_ids := ARRAY(SELECT id FROM changed_rows WHERE source = ANY(linking));
    IF TG_OP = 'UPDATE' THEN
        -- A profile also changes when its source becomes ready, which must not read all its nodes under the numbering lock.
        reconfigured := ARRAY(
            SELECT source FROM (
                SELECT source, data -> 'links' FROM changed_rows WHERE type = 'UdlSource'
                EXCEPT
                SELECT source, data -> 'links' FROM old_rows WHERE type = 'UdlSource'
            ) differing);
    ELSE
        reconfigured := ARRAY(SELECT source FROM changed_rows WHERE type = 'UdlSource');
    END IF;
    FOREACH source_name IN ARRAY reconfigured LOOP
        prepared := nullif(current_setting('udl.prepared_links', true), '')::jsonb -> source_name;
        IF prepared -> 'links' IN (SELECT coalesce(data -> 'links', '{}') FROM nodes WHERE type = 'UdlSource' AND source = source_name) THEN
            -- OFFSET 0 keeps the planner on the index of numbers.
            node_ids := node_ids || ARRAY(
                SELECT id FROM (
                    SELECT id, source FROM nodes WHERE seq > (prepared -> 'version')::bigint
                    UNION ALL
                    SELECT node_id, source FROM deletions WHERE seq > (prepared -> 'version')::bigint
                    OFFSET 0) since
                WHERE source = source_name);
        ELSE
            node_ids := node_ids
                || ARRAY(SELECT node_id FROM node_links WHERE source = source_name)
                || ARRAY(SELECT id FROM nodes WHERE source = source_name AND source_name = ANY(linking));
        END IF;
    END LOOP;
    IF cardinality(node_ids) > 0 THEN
        PERFORM udl_relink(node_ids);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- What must still be removed from a history that is too long to search under the numbering lock.
CREATE TABLE history_purges (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source  text COLLATE "C" NOT NULL,
    -- What the source may show now. Of a forgotten source it has only the type.
    profile jsonb NOT NULL,
    forget  boolean NOT NULL
);

-- Removes what a source may no longer show. The catalogue's quantities cannot be told apart by source, so all of them go.
-- +goose StatementBegin
CREATE FUNCTION udl_delete_tightened_history(source text, profile jsonb) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT SET enable_seqscan TO 'on' AS $$
DECLARE
    prefix text := CASE WHEN profile ->> 'type' IN ('magento', 'catalog') THEN 'catalog' ELSE source END || ':';
BEGIN
    IF NOT profile @> '{"includeUnpublished": true}' THEN
        DELETE FROM history_entries WHERE draft AND starts_with(node_id, source || ':');
    END IF;
    IF NOT profile @> '{"stockQuantities": true}' AND profile ->> 'type' IN ('shopify', 'magento', 'catalog') THEN
        DELETE FROM history_entries
        WHERE starts_with(node_id, prefix) AND event = 'updated' AND coalesce(old_quantity, new_quantity) IS NOT NULL
          AND udl_without_quantities(old_fields) = udl_without_quantities(new_fields);
        UPDATE history_entries
        SET old_quantity = NULL, new_quantity = NULL,
            old_fields = udl_without_quantities(old_fields), new_fields = udl_without_quantities(new_fields)
        WHERE starts_with(node_id, prefix) AND (coalesce(old_quantity, new_quantity) IS NOT NULL OR (old_fields || new_fields) ? 'inventoryLevels');
    END IF;
END $$;
-- +goose StatementEnd

-- Removes a forgotten source's history. In the merged catalogue that is its imports, the withdrawal of its values, all about
-- the nodes that went with it, and for Magento the syncs of the nodes that it fed.
-- +goose StatementBegin
CREATE FUNCTION udl_delete_forgotten_history(source_name text, source_type text) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT SET enable_seqscan TO 'on' AS $$
DECLARE
    fed jsonb := jsonb_build_object('externalIds', jsonb_build_array(jsonb_build_object('source', source_name)));
BEGIN
    DELETE FROM history_entries WHERE starts_with(node_id, source_name || ':');
    IF source_type IN ('magento', 'catalog') THEN
        DELETE FROM history_entries h
        WHERE h.node_id IN (SELECT node_id FROM history_entries WHERE starts_with(node_id, 'catalog:') AND old_fields @> fed AND (new_fields @> fed) IS NOT TRUE)
          AND (h.old_fields @> fed AND (h.new_fields @> fed) IS NOT TRUE
               OR source_type = 'magento' AND h.cause IN ('webhook', 'poll', 'reconcile')
               OR (SELECT n.id FROM nodes n WHERE n.id = h.node_id) IS NULL);
        DELETE FROM history_entries WHERE cause = 'import:' || source_name;
    END IF;
END $$;
-- +goose StatementEnd

-- Carries out the purges that are owed, in order. Call it without the numbering lock.
-- +goose StatementBegin
CREATE FUNCTION udl_purge_owed_history() RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    owed history_purges;
BEGIN
    FOR owed IN SELECT * FROM history_purges ORDER BY id FOR UPDATE LOOP
        PERFORM udl_purge_history_of(owed.source, owed.profile, owed.forget);
        DELETE FROM history_purges WHERE id = owed.id;
    END LOOP;
END $$;
-- +goose StatementEnd

-- Removes all of a forgotten source's history, or else what its profile no longer allows.
-- +goose StatementBegin
CREATE FUNCTION udl_purge_history_of(source_name text, profile jsonb, forget boolean) RETURNS void
LANGUAGE sql SET search_path FROM CURRENT AS $$
    SELECT CASE WHEN forget THEN udl_delete_forgotten_history(source_name, profile ->> 'type')
                ELSE udl_delete_tightened_history(source_name, profile) END
$$;
-- +goose StatementEnd

-- A short history is purged with the change of the profile, and a long one soon after.
-- +goose StatementBegin
CREATE FUNCTION udl_purge_history_soon(source_name text, profile jsonb, forget boolean) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT SET enable_seqscan TO 'on' AS $$
BEGIN
    IF EXISTS (SELECT FROM history_entries OFFSET 2000) THEN
        INSERT INTO history_purges (source, profile, forget) VALUES (source_name, profile, forget);
    ELSE
        PERFORM udl_purge_history_of(source_name, profile, forget);
    END IF;
END $$;
-- +goose StatementEnd

-- Has what a source may no longer show removed from the history.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION udl_tighten_history(source text, profile jsonb) RETURNS void
LANGUAGE sql SET search_path FROM CURRENT AS $$
    SELECT udl_purge_history_soon(source, profile, false)
$$;
-- +goose StatementEnd

-- Has a forgotten source's history removed.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION udl_forget_history(source_name text, source_type text) RETURNS void
LANGUAGE sql SET search_path FROM CURRENT AS $$
    SELECT udl_purge_history_soon(source_name, jsonb_build_object('type', source_type), true)
$$;
-- +goose StatementEnd
