-- +goose Up

-- The products and variants that a merge has stored and not indexed, of a source that is not served yet.
-- A second connection indexes them while the next slice is written.
CREATE TABLE index_queue (
    source   text COLLATE "C" NOT NULL,
    node_ids text[] COLLATE "C" NOT NULL
);

-- No plan depends on these columns, and sorting their long values is much of what ANALYZE does.
ALTER TABLE product_text ALTER digest SET STATISTICS 0, ALTER title_words SET STATISTICS 0, ALTER label_words SET STATISTICS 0, ALTER padding SET STATISTICS 0;
ALTER TABLE edition_text ALTER digest SET STATISTICS 0, ALTER title_words SET STATISTICS 0, ALTER label_words SET STATISTICS 0, ALTER padding SET STATISTICS 0;
ALTER TABLE product_editions ALTER wording SET STATISTICS 0;
ALTER TABLE product_prices ALTER variants SET STATISTICS 0;

-- Whoever changes the rows of products or editions, or their facet values and words, holds this until the commit.
CREATE FUNCTION udl_lock_index() RETURNS void
LANGUAGE sql AS $$SELECT pg_advisory_xact_lock(7695468, 2)$$;

-- Whether this transaction has asked to leave new products in index_queue.
CREATE FUNCTION udl_indexes_later() RETURNS boolean
LANGUAGE sql STABLE
RETURN current_setting('udl.index_later', true) IS NOT DISTINCT FROM 'on';

-- Numbers are drawn before the commit. Holding this lock from the first number to the commit makes commit order equal
-- number order, so no cursor skips a late commit. The index lock comes with it, unless the writer indexes later.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION udl_lock_numbering() RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(7695468, 0);
    IF NOT udl_indexes_later() THEN
        PERFORM udl_lock_index();
    END IF;
END $$;
-- +goose StatementEnd

-- Indexes what a source has queued. It reads the products as they are now, so it does not matter what has been written since.
-- It must lock no row of nodes: a slice that indexes later locks rows first, and may then wait for the index lock.
-- +goose StatementBegin
CREATE FUNCTION udl_index_queued(source_name text) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT SET jit TO 'off' SET work_mem TO '64MB' SET gin_pending_list_limit TO '4MB' SET enable_seqscan TO 'off'
SET plan_cache_mode TO 'force_custom_plan' AS $$
DECLARE
    ids text[];
    product product_mappings;
    parents text[];
BEGIN
    PERFORM udl_lock_index();
    WITH taken AS (DELETE FROM index_queue WHERE source = source_name RETURNING node_ids)
    SELECT ARRAY(SELECT DISTINCT unnest(node_ids) FROM taken) INTO ids;
    IF cardinality(ids) = 0 THEN
        RETURN;
    END IF;
    -- OFFSET 0 keeps the planner off the index of types, whose statistics may not know this source yet.
    EXECUTE udl_variant_indexer('(SELECT * FROM nodes WHERE id = ANY($1) OFFSET 0)') INTO parents USING ids;
    ids := parents || ARRAY(SELECT id FROM (SELECT id, type FROM nodes WHERE id = ANY(ids) OFFSET 0) queued JOIN product_mappings USING (type));
    FOR product IN SELECT * FROM product_mappings WHERE type = ANY(ARRAY(SELECT DISTINCT type FROM nodes WHERE id = ANY(ids))) LOOP
        EXECUTE udl_product_indexer('(SELECT * FROM nodes WHERE id = ANY($2) OFFSET 0)', product.mapping) USING product.type, ids;
    END LOOP;
    IF udl_has_editions() THEN
        PERFORM udl_index_editions(ids);
    ELSIF pg_has_role((SELECT relowner FROM pg_class WHERE oid = 'nodes'::regclass), 'USAGE') THEN
        -- Without editions this connection has time to spare, and the writer would otherwise do this every other slice.
        PERFORM gin_clean_pending_list('nodes_refs');
    END IF;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION udl_index_changes() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT SET jit TO 'off' SET work_mem TO '64MB' SET gin_pending_list_limit TO '256kB' SET enable_seqscan TO 'off' AS $$
DECLARE
    owns boolean;
    large boolean;
    unread boolean;
    later boolean;
    variants_later boolean;
    product product_mappings;
    parents text[];
BEGIN
    IF NOT EXISTS (SELECT FROM new_rows) THEN
        RETURN NULL;
    END IF;
    owns := pg_has_role((SELECT relowner FROM pg_class WHERE oid = 'product_text'::regclass), 'USAGE');
    large := owns AND EXISTS (SELECT FROM new_rows OFFSET 500);
    -- No search reads a source before the end of its first sync, when its profile is written.
    unread := (large OR udl_indexes_later()) AND NOT EXISTS (
        SELECT source FROM new_rows EXCEPT SELECT source FROM nodes WHERE type = 'UdlSource' AND data @> '{"ready": false}');
    -- The queue is kept short even if its indexer keeps failing, since emptying it holds up every writer.
    later := TG_OP = 'INSERT' AND unread AND udl_indexes_later()
        AND NOT EXISTS (SELECT FROM index_queue WHERE source IN (SELECT source FROM new_rows) OFFSET 2)
        AND NOT EXISTS (SELECT FROM new_rows WHERE type = 'CatalogProduct');
    -- With editions the queue's indexer is the busier of the two, so the writer keeps the variants. Their rows are new and need no lock.
    variants_later := later AND NOT udl_has_editions();
    IF NOT later THEN
        PERFORM udl_lock_index();
    END IF;
    IF NOT variants_later AND EXISTS (SELECT FROM new_rows WHERE type IN ('ShopifyProductVariant', 'CatalogProduct')) THEN
        EXECUTE udl_variant_indexer('new_rows') INTO parents;
    END IF;
    PERFORM udl_index_overlays(ARRAY(SELECT id FROM new_rows WHERE type IN ('ShopifyPrices', 'ShopifyExclusion')));
    IF later THEN
        INSERT INTO index_queue
        SELECT source, array_agg(id) FROM (
            SELECT source, id FROM new_rows WHERE variants_later AND type = 'ShopifyProductVariant' OR type IN (SELECT type FROM product_mappings)
            UNION SELECT source, udl_overlay_owner(id) FROM new_rows WHERE type = 'ShopifyTranslation'
            UNION SELECT split_part(id, ':', 1), id FROM unnest(parents) id WHERE id IS NOT NULL) queued
        GROUP BY source;
        RETURN NULL;
    END IF;

    IF unread THEN
        SET LOCAL gin_pending_list_limit = '4MB';
    ELSIF large THEN
        SET LOCAL gin_pending_list_limit = '32MB';
    END IF;
    IF TG_OP = 'UPDATE' THEN
        PERFORM udl_unindex(ARRAY(SELECT created_seq FROM new_rows WHERE NOT listed));
    END IF;
    FOR product IN SELECT * FROM product_mappings WHERE type IN (SELECT type FROM new_rows WHERE listed) LOOP
        EXECUTE udl_product_indexer('new_rows', product.mapping) USING product.type;
    END LOOP;
    PERFORM udl_index_parents(parents || ARRAY(
        SELECT jsonb_path_query(data, '$.parents[*]._ref') #>> '{}' FROM new_rows WHERE type = 'CatalogProduct'
        EXCEPT SELECT id FROM new_rows));
    IF udl_has_editions() THEN
        PERFORM udl_index_editions(parents || ARRAY(
            SELECT id FROM new_rows WHERE type = 'ShopifyProduct'
            UNION SELECT udl_overlay_owner(id) FROM new_rows WHERE type = 'ShopifyTranslation'));
    END IF;
    -- A source must not become ready with a product missing from its lists.
    PERFORM udl_index_queued(source) FROM new_rows WHERE type = 'UdlSource' AND NOT data @> '{"ready": false}';
    IF large AND NOT unread OR owns AND EXISTS (SELECT FROM new_rows WHERE type = 'UdlSource') THEN
        PERFORM gin_clean_pending_list(gin) FROM unnest('{product_text_words,product_index_facets,edition_text_words,edition_index_facets}'::regclass[]) gin;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION udl_unindex_deletes() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT SET plan_cache_mode TO 'force_custom_plan' AS $$
DECLARE
    nums bigint[] := ARRAY(SELECT created_seq FROM old_rows);
    parents text[];
BEGIN
    PERFORM udl_lock_index();
    parents := ARRAY(
        SELECT product FROM variant_index WHERE num = ANY(nums)
        UNION SELECT jsonb_path_query(data, '$.parents[*]._ref') #>> '{}' FROM old_rows WHERE type = 'CatalogProduct');
    IF EXISTS (SELECT FROM old_rows WHERE type = 'UdlSource') THEN
        DELETE FROM index_queue q WHERE NOT EXISTS (SELECT FROM nodes WHERE id = ANY(q.node_ids));
    END IF;
    PERFORM udl_unindex(nums);
    PERFORM udl_index_parents(parents);
    PERFORM udl_index_overlays(ARRAY(SELECT id FROM old_rows WHERE type IN ('ShopifyPrices', 'ShopifyExclusion')));
    IF udl_has_editions() THEN
        PERFORM udl_index_editions(parents || ARRAY(
            SELECT id FROM old_rows WHERE type = 'ShopifyProduct'
            UNION SELECT udl_overlay_owner(id) FROM old_rows WHERE type = 'ShopifyTranslation'));
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- The sessions that have held up writers for 5 seconds. source_key is NULL where all sources are held up.
-- A source's lock is rightly held for as long as its upstream takes to answer, so a writer that still beats is not named for it.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION udl_blockers() RETURNS TABLE(source_key bigint, message text)
LANGUAGE sql SET search_path FROM CURRENT AS $$
    WITH locks AS MATERIALIZED (SELECT * FROM udl_advisory_locks())
    SELECT CASE WHEN held.class = 7695469 THEN held.key END,
           concat('writes are held up by Postgres process ', a.pid,
                  ' (', concat_ws(', ', nullif(a.application_name, ''), 'user ' || a.usename, 'from ' || host(a.client_addr), a.state), ')',
                  ', which holds ', CASE held.class WHEN 7695469 THEN 'the source''s lock' ELSE CASE held.key WHEN 0 THEN 'the numbering lock' ELSE 'the index lock' END END,
                  '; SELECT pg_terminate_backend(', a.pid, ') ends it')
    FROM locks held JOIN pg_stat_activity a USING (pid)
    CROSS JOIN LATERAL (SELECT clock_timestamp() - interval '5 seconds' AS long_ago) t
    CROSS JOIN LATERAL (
        SELECT EXISTS (SELECT FROM locks w WHERE (w.class, w.key) = (held.class, held.key) AND w.waitstart < t.long_ago) AS awaited,
               EXISTS (SELECT FROM locks n WHERE (n.class, n.key, n.pid) = (7695468, 0, held.pid)) AS numbering,
               EXISTS (SELECT FROM locks w WHERE (w.class, w.key, w.pid) = (7695468, 2, held.pid) AND NOT w.granted) AS behind_indexer,
               EXISTS (SELECT FROM locks m JOIN writer_beats b ON b.token = m.key
                       WHERE m.class = 7695480 AND m.pid = held.pid AND b.beat_at > t.long_ago) AS beating
    ) signs
    WHERE held.granted AND CASE
        WHEN (held.class, held.key) = (7695468, 0) THEN (awaited OR a.state_change < t.long_ago) AND NOT behind_indexer
        WHEN (held.class, held.key) = (7695468, 2) THEN (awaited OR a.state_change < t.long_ago) AND NOT numbering
        WHEN held.class = 7695469 THEN awaited AND NOT beating
    END
$$;
-- +goose StatementEnd
