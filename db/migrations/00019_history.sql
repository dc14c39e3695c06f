-- What each change to nodes replaced. Triggers keep it, so edits in psql count too.
-- It outlives what the shop has hidden, so only SQL and the admin token reach it.

-- +goose Up

-- One row for each change of a node. Read it through the views below.
CREATE TABLE history_entries (
    -- The change's number, which orders the changes of one node.
    seq           bigint NOT NULL,
    changed_at    timestamptz NOT NULL,
    -- The start of an import, which its transactions share.
    started_at    timestamptz,
    -- The change may show something that the shop's channel does not.
    draft         boolean NOT NULL,
    was_available boolean,
    available     boolean,
    old_quantity  numeric,
    new_quantity  numeric,
    node_id       text COLLATE "C" NOT NULL,
    -- A variant has its product's handle and title.
    handle        text COLLATE "C",
    sku           text COLLATE "C",
    title         text,
    event         text NOT NULL,
    cause         text NOT NULL,
    -- The top-level fields that differed. A deletion has the whole document as old_fields, and a creation has neither.
    old_fields    jsonb,
    new_fields    jsonb
);

CREATE INDEX history_node ON history_entries (node_id);
CREATE INDEX history_handle ON history_entries (handle) WHERE handle IS NOT NULL;
CREATE INDEX history_sku ON history_entries (sku) WHERE sku IS NOT NULL;
CREATE INDEX history_time ON history_entries USING brin (changed_at) WITH (autosummarize = on);

-- The config's history_ttl. Zero turns the history off.
CREATE TABLE history_settings (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    ttl      interval NOT NULL
);

INSERT INTO history_settings (ttl) VALUES ('90 days');

-- +goose StatementBegin
CREATE FUNCTION udl_quantity(data jsonb) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE WHEN jsonb_typeof(data -> 'inventoryQuantity') = 'number' THEN (data -> 'inventoryQuantity')::numeric
                WHEN jsonb_typeof(data -> 'stock' -> 'quantity') = 'number' THEN (data -> 'stock' -> 'quantity')::numeric END
$$;

-- Shortens each list of references to what was added and removed. "_kept" gives the rest of the earlier list, as runs of
-- [start in it, start in the new list, length], counted from 0. It is null after a shuffle, whose order would take the whole list.
CREATE FUNCTION udl_shorten_lists(old_fields jsonb, new_fields jsonb) RETURNS jsonb[]
LANGUAGE plpgsql IMMUTABLE SET search_path FROM CURRENT AS $$
DECLARE
    list record;
    was jsonb;
    now jsonb;
BEGIN
    FOR list IN
        SELECT key, o.value AS before, n.value AS after
        FROM jsonb_each(old_fields) o JOIN jsonb_each(new_fields) n USING (key)
        WHERE jsonb_typeof(o.value) = 'array' AND jsonb_typeof(n.value) = 'array'
          AND coalesce(o.value -> 0, n.value -> 0) ?| '{_ref,_shopifyRef}'
    LOOP
        WITH paired AS MATERIALIZED (
            SELECT item, o.place - 1 AS old_place, n.place - 1 AS new_place
            FROM jsonb_array_elements(list.before) WITH ORDINALITY o (item, place)
            FULL JOIN (SELECT item, min(place) AS place FROM jsonb_array_elements(list.after) WITH ORDINALITY n (item, place) GROUP BY item) n USING (item)
        ), runs AS (
            SELECT min(old_place) AS old_start, min(new_place) AS new_start, count(*) AS length
            FROM (SELECT old_place, new_place, old_place - row_number() OVER (PARTITION BY old_place - new_place ORDER BY old_place) AS run
                  FROM paired WHERE old_place + new_place IS NOT NULL) kept
            GROUP BY old_place - new_place, run
        )
        SELECT jsonb_build_object(
                   '_removed', coalesce(jsonb_agg(item ORDER BY old_place) FILTER (WHERE new_place IS NULL), '[]'),
                   '_kept', CASE WHEN (SELECT count(*) FROM runs) <= 50 + count(*) FILTER (WHERE old_place + new_place IS NULL)
                                 THEN (SELECT coalesce(jsonb_agg(jsonb_build_array(old_start, new_start, length) ORDER BY old_start), '[]') FROM runs) END),
               jsonb_build_object('_added', coalesce(jsonb_agg(item ORDER BY new_place) FILTER (WHERE old_place IS NULL), '[]'))
        INTO was, now FROM paired;
        old_fields := old_fields || jsonb_build_object(list.key, was);
        new_fields := new_fields || jsonb_build_object(list.key, now);
    END LOOP;
    RETURN ARRAY[old_fields, new_fields];
END $$;

-- The names by which a person knows a node. A variant whose product has gone finds them in the history.
CREATE FUNCTION udl_history_names(type text, source text, handle text, data jsonb) RETURNS TABLE (handle text, title text)
LANGUAGE sql STABLE ROWS 1 AS $$
    SELECT coalesce(product.handle, udl_history_names.handle), left(coalesce(product.title, data ->> 'title', data ->> 'name', data -> 'fields' ->> 'title', data -> 'data' ->> 'title'), 200)
    FROM (SELECT source || ':ShopifyProduct::' || substr(data -> 'product' ->> 'shopifyId', length('gid://shopify/') + 1)) owner (id)
    LEFT JOIN LATERAL (
        SELECT * FROM (
            SELECT n.handle, n.data ->> 'title' AS title FROM nodes n WHERE n.id = owner.id
            UNION ALL
            (SELECT h.handle, h.title FROM history_entries h WHERE h.node_id = owner.id ORDER BY h.seq DESC)
        ) known
        WHERE type = 'ShopifyProductVariant' LIMIT 1
    ) product ON true
$$;

-- Removes what a source may no longer show. The catalogue's quantities cannot be told apart by source, so all of them go.
CREATE FUNCTION udl_tighten_history(source text, profile jsonb) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT SET enable_seqscan = on AS $$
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

-- Removes a forgotten source's history. In the merged catalogue that is its imports, the withdrawal of its values, all about
-- the nodes that went with it, and for Magento the syncs of the nodes that it fed.
CREATE FUNCTION udl_forget_history(source_name text, source_type text) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT SET enable_seqscan = on AS $$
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

-- Its plans are kept for the session, so they must suit one row and a million: no scan of nodes, and only a full join,
-- which is hashed or merged however wrong the estimates are.
CREATE FUNCTION udl_record_history() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off AS $$
DECLARE
    why text := coalesce(nullif(current_setting('udl.cause', true), ''), 'sql:' || current_user);
    started timestamptz := nullif(current_setting('udl.cause_started', true), '');
    stamp timestamptz := clock_timestamp();
    recording boolean;
    -- The sources in their first sync, and those that may hold drafts.
    loading text[];
    drafting text[];
    variants boolean;
    -- The sources whose profile now says something else about what they may show.
    reconfigured text[];
BEGIN
    IF NOT EXISTS (SELECT FROM changed_rows) THEN
        RETURN NULL;
    END IF;
    -- A profile of type remote stands in until a follower has its first copy.
    SELECT (SELECT ttl > '0' FROM history_settings) AND count(*) FILTER (WHERE data ->> 'type' = 'remote') = 0,
           array_agg(CASE WHEN data ->> 'type' = 'magento' AND why IN ('webhook', 'poll', 'reconcile') THEN 'catalog' ELSE source END)
               FILTER (WHERE data @> '{"firstSync": true}'),
           array_agg(source) FILTER (WHERE data @> '{"includeUnpublished": true}' OR data @> '{"type": "shopify", "withheld": true}')
    INTO recording, loading, drafting FROM nodes WHERE type = 'UdlSource';
    loading := coalesce(loading, '{}');

    IF TG_OP = 'UPDATE' THEN
        reconfigured := ARRAY(SELECT source FROM (
            SELECT source, data -> 'withheld', data -> 'includeUnpublished', data -> 'stockQuantities' FROM changed_rows WHERE type = 'UdlSource'
            EXCEPT
            SELECT source, data -> 'withheld', data -> 'includeUnpublished', data -> 'stockQuantities' FROM old_rows WHERE type = 'UdlSource') differing);
        -- A follower stores a tightened profile in the same statement as the nodes that it tightens.
        drafting := drafting || ARRAY(SELECT source FROM old_rows WHERE source = ANY(reconfigured) AND data @> '{"includeUnpublished": true}');
    END IF;

    IF recording AND TG_OP = 'INSERT' THEN
        INSERT INTO history_entries (seq, changed_at, started_at, draft, available, new_quantity, node_id, handle, sku, title, event, cause)
        SELECT n.seq, stamp, started, (n.source = ANY(drafting) AND NOT n.data @> '{"published": true}') IS TRUE,
               udl_json_boolean(n.data -> 'availableForSale'), udl_quantity(n.data), n.id, names.handle, n.sku, names.title, 'created', why
        FROM changed_rows n, udl_history_names(n.type, n.source, n.handle, n.data) names
        WHERE n.source <> ALL(loading) AND NOT starts_with(n.type, 'Udl');
    ELSIF recording AND TG_OP = 'UPDATE' THEN
        INSERT INTO history_entries
        SELECT c.seq, stamp, started,
               (c.source = ANY(drafting) AND (c.relinked OR NOT c.was @> '{"published": true}' OR NOT c.now @> '{"published": true}')) IS TRUE,
               udl_json_boolean(c.was -> 'availableForSale'), udl_json_boolean(c.now -> 'availableForSale'), udl_quantity(c.was), udl_quantity(c.now),
               c.id, names.handle, c.sku, names.title, 'updated', why,
               coalesce(short.lists[1], fields.old), coalesce(short.lists[2], fields.new)
        FROM (
            -- Joining the empty object decompresses a large document once, and not for each key.
            SELECT id, n.seq, n.type, n.source, n.handle, n.sku, o.refs <> n.refs AS relinked, o.data || '{}' AS was, n.data || '{}' AS now
            FROM changed_rows n FULL JOIN old_rows o USING (id)
            WHERE o.digest IS DISTINCT FROM n.digest AND (n.source = ANY(loading) OR starts_with(n.type, 'Udl')) IS NOT TRUE
            OFFSET 0
        ) c,
        LATERAL (
            -- Removing keys takes time for each pair of them, hence the limit. The views skip a field that is equal.
            SELECT c.was - same AS old, c.now - same AS new
            FROM (SELECT ARRAY(SELECT key FROM jsonb_each(c.was) WHERE value = c.now -> key LIMIT 1000) OFFSET 0) unchanged (same)
            OFFSET 0
        ) fields,
        LATERAL (SELECT CASE WHEN c.relinked OR fields.old @? '$.*._ref' OR fields.old @? '$.*._shopifyRef' THEN udl_shorten_lists(fields.old, fields.new) END AS lists OFFSET 0) short,
        udl_history_names(c.type, c.source, c.handle, c.now) names;
    ELSIF recording THEN
        -- Products go first, so that their variants find their names.
        FOREACH variants IN ARRAY ARRAY[false, true] LOOP
            INSERT INTO history_entries (seq, changed_at, started_at, draft, was_available, old_quantity, node_id, handle, sku, title, event, cause, old_fields)
            SELECT currval('change_numbers'), stamp, started, (o.source = ANY(drafting) AND NOT o.data @> '{"published": true}') IS TRUE,
                   udl_json_boolean(o.data -> 'availableForSale'), udl_quantity(o.data), o.id, names.handle,
                   coalesce(o.sku, left(o.data -> 'skus' ->> 0, 512)), names.title, 'deleted', why, o.data
            FROM changed_rows o, udl_history_names(o.type, o.source, o.handle, o.data) names
            WHERE (o.type = 'ShopifyProductVariant') = variants AND o.source <> ALL(loading) AND NOT starts_with(o.type, 'Udl');
        END LOOP;
    END IF;

    -- Purging by the profile reaches followers too.
    IF TG_OP = 'DELETE' THEN
        -- A disabled source keeps its row, and so its history.
        PERFORM udl_forget_history(source, data ->> 'type') FROM changed_rows
        WHERE type = 'UdlSource' AND source NOT IN (SELECT name FROM sources);
    ELSIF TG_OP = 'INSERT' THEN
        -- The source may have been tightened while it was disabled. A new one must not cost the catalogue the quantities of another.
        PERFORM udl_tighten_history(source, data) FROM changed_rows
        WHERE type = 'UdlSource' AND (data ->> 'type' = 'shopify' OR NOT EXISTS (
            SELECT FROM nodes n WHERE n.type = 'UdlSource' AND n.data ->> 'type' IN ('magento', 'catalog') AND n.data @> '{"stockQuantities": true}'));
    ELSIF cardinality(reconfigured) > 0 THEN
        PERFORM udl_tighten_history(source, data) FROM changed_rows WHERE type = 'UdlSource' AND source = ANY(reconfigured);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- These run in order of name, after log_deletes has numbered the deletions.
CREATE TRIGGER record_inserts AFTER INSERT ON nodes REFERENCING NEW TABLE AS changed_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_record_history();
CREATE TRIGGER record_updates AFTER UPDATE ON nodes REFERENCING OLD TABLE AS old_rows NEW TABLE AS changed_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_record_history();
CREATE TRIGGER record_deletes AFTER DELETE ON nodes REFERENCING OLD TABLE AS changed_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_record_history();

CREATE VIEW node_history AS
SELECT h.node_id,
       split_part(h.node_id, ':', 2)::text AS node_type,
       split_part(h.node_id, ':', 1)::text AS source,
       split_part(h.node_id, ':', 3)::text AS scope,
       h.handle,
       h.sku,
       h.title,
       h.event,
       f.field,
       (CASE WHEN f.field IS NULL THEN h.old_fields ELSE h.old_fields -> f.field END)::jsonb AS old_value,
       (h.new_fields -> f.field)::jsonb AS new_value,
       h.cause,
       h.changed_at,
       coalesce(h.started_at, h.changed_at)::timestamptz AS started_at,
       h.seq
FROM history_entries h
LEFT JOIN LATERAL jsonb_object_keys(h.old_fields || h.new_fields) AS f (field) ON true
WHERE h.event <> 'updated' OR f.field IS NOT NULL AND h.old_fields -> f.field IS DISTINCT FROM h.new_fields -> f.field;

-- A catalogue product's price is its final one.
CREATE VIEW price_history AS
SELECT h.sku,
       h.node_id,
       split_part(h.node_id, ':', 3)::text AS scope,
       NULL::text AS country,
       nullif(coalesce(p.new ->> 'currencyCode', p.old ->> 'currencyCode'), '')::text AS currency,
       udl_number(p.old ->> 'amount') AS old_price,
       udl_number(p.new ->> 'amount') AS new_price,
       h.cause,
       h.changed_at,
       h.handle,
       h.title,
       nullif(p.old ->> 'currencyCode', '')::text AS old_currency,
       h.seq
FROM history_entries h
CROSS JOIN LATERAL (
    SELECT coalesce(h.old_fields -> 'price' -> 'final', h.old_fields -> 'price') AS old,
           coalesce(h.new_fields -> 'price' -> 'final', h.new_fields -> 'price') AS new
) p
WHERE h.event = 'updated' AND split_part(h.node_id, ':', 2) IN ('ShopifyProductVariant', 'CatalogProduct')
  AND (udl_number(p.old ->> 'amount'), p.old ->> 'currencyCode') IS DISTINCT FROM (udl_number(p.new ->> 'amount'), p.new ->> 'currencyCode');

CREATE VIEW stock_history AS
SELECT sku,
       node_id,
       split_part(node_id, ':', 3)::text AS scope,
       old_quantity,
       new_quantity,
       was_available,
       available,
       cause,
       changed_at,
       handle,
       title,
       seq
FROM history_entries
WHERE event = 'updated' AND split_part(node_id, ':', 2) IN ('ShopifyProductVariant', 'CatalogProduct')
  AND (old_quantity, was_available) IS DISTINCT FROM (new_quantity, available);
