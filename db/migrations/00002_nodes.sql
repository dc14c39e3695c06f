-- The mirror and its change log. Triggers keep the log, so every writer feeds
-- it, psql included.

-- +goose Up

-- The ids of the nodes that a document refers to.
-- +goose StatementBegin
CREATE FUNCTION udl_refs(source text, data jsonb) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    markers jsonb := jsonb_path_query_array(data,
        'strict $.** ? (@.type() == "object") ? (@._shopifyRef == true || @._ref.type() == "string")');
    refs text[] := '{}';
    target text;
BEGIN
    FOR i IN 0 .. jsonb_array_length(markers) - 1 LOOP
        target := markers -> i ->> '_ref';
        IF target IS NULL THEN
            target := substr(markers -> i ->> 'shopifyId', length('gid://shopify/') + 1);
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

CREATE SEQUENCE change_numbers;

CREATE TABLE nodes (
    id          text COLLATE "C" PRIMARY KEY,
    type        text COLLATE "C" NOT NULL,
    source      text COLLATE "C" NOT NULL,
    scope       text COLLATE "C" NOT NULL DEFAULT '',
    data        jsonb NOT NULL CHECK (jsonb_typeof(data) = 'object'),
    -- The upstream entity that the node is replaced with: a variant's is its product.
    entity      text COLLATE "C" NOT NULL DEFAULT '',
    -- Keys are cut so that one odd value cannot overflow a B-tree entry.
    shopify_id  text COLLATE "C" GENERATED ALWAYS AS (left(data ->> 'shopifyId', 512)) STORED,
    handle      text COLLATE "C" GENERATED ALWAYS AS (left(coalesce(data ->> 'handle', data ->> 'urlPath', data ->> 'urlKey'), 512)) STORED,
    sku         text COLLATE "C" GENERATED ALWAYS AS (left(data ->> 'sku', 512)) STORED,
    listed      boolean NOT NULL GENERATED ALWAYS AS (NOT data @> '{"listed": false}') STORED,
    refs        text[] COLLATE "C" NOT NULL GENERATED ALWAYS AS (udl_refs(source, data)) STORED,
    digest      text NOT NULL GENERATED ALWAYS AS (md5(data::text)) STORED,
    -- The numbers of the latest change and of the insertion.
    seq         bigint NOT NULL DEFAULT 0,
    created_seq bigint NOT NULL DEFAULT 0,
    updated_at  timestamptz NOT NULL DEFAULT now()
)
-- A document that fits in a page stays there uncompressed, so reading its keys costs no further fetch.
WITH (toast_tuple_target = 8160);

CREATE INDEX nodes_seq ON nodes (seq);
CREATE INDEX nodes_type ON nodes (type, source, scope);
CREATE INDEX nodes_entity ON nodes (source, entity);
CREATE INDEX nodes_shopify_id ON nodes (shopify_id) WHERE shopify_id IS NOT NULL;
CREATE INDEX nodes_handle ON nodes (handle) WHERE handle IS NOT NULL;
CREATE INDEX nodes_sku ON nodes (sku) WHERE sku IS NOT NULL;
-- Every back-reference scans the pending list, so it is kept short.
CREATE INDEX nodes_refs ON nodes USING gin (refs) WITH (gin_pending_list_limit = 256);

CREATE TABLE deletions (
    node_id     text COLLATE "C" PRIMARY KEY,
    node_type   text COLLATE "C" NOT NULL,
    source      text COLLATE "C" NOT NULL,
    seq         bigint NOT NULL,
    created_seq bigint NOT NULL,
    deleted_at  timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE INDEX deletions_seq ON deletions (seq);

-- What a node had before change seq and has no longer: all its keys when it was
-- deleted. Cache eviction and revalidation tags need them.
CREATE TABLE former_keys (
    seq       bigint PRIMARY KEY,
    node_id   text COLLATE "C" NOT NULL,
    node_type text COLLATE "C" NOT NULL,
    handle    text COLLATE "C",
    sku       text COLLATE "C",
    refs      text[] COLLATE "C" NOT NULL,
    logged_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- Each writing transaction's last number, with a strictly increasing time. The
-- newest row is the store's version. A pair that is not here belongs to another
-- database, or to a history that a restore undid.
CREATE TABLE commits (
    seq          bigint PRIMARY KEY,
    committed_at timestamptz NOT NULL UNIQUE
);

INSERT INTO commits VALUES (0, clock_timestamp());

-- The newest deletion that the log has forgotten. A reader before it must start again.
CREATE TABLE log_horizon (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    seq      bigint NOT NULL
);

INSERT INTO log_horizon (seq) VALUES (0);

-- Numbers are drawn before the commit. Holding this lock from the first number
-- to the commit makes commit order equal number order, so no cursor skips a
-- late commit.
CREATE FUNCTION udl_lock_numbering() RETURNS void
LANGUAGE sql AS 'SELECT pg_advisory_xact_lock(7695468, 0)';

-- +goose StatementBegin
CREATE FUNCTION udl_log_commit() RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    logged bigint := nullif(current_setting('udl.logged_seq', true), '')::bigint;
    latest bigint := currval('change_numbers');
    stamp timestamptz := greatest(clock_timestamp(), (SELECT max(committed_at) FROM commits) + interval '1 microsecond');
BEGIN
    IF logged IS NULL THEN
        INSERT INTO commits VALUES (latest, stamp);
        PERFORM pg_notify('udl_changes', '');
    ELSE
        UPDATE commits SET seq = latest, committed_at = stamp WHERE seq = logged;
    END IF;
    PERFORM set_config('udl.logged_seq', latest::text, true);
END $$;

-- Renews the statistics of the tables that this transaction changed in bulk,
-- so that the first reads after it are planned for their new size.
CREATE FUNCTION udl_analyze_changed() RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    changed regclass;
BEGIN
    FOR changed IN
        SELECT relid FROM pg_stat_xact_user_tables JOIN pg_class c ON c.oid = relid
        WHERE schemaname = current_schema() AND n_tup_ins + n_tup_upd + n_tup_del > greatest(1000, c.reltuples / 5)
    LOOP
        EXECUTE format('ANALYZE (SKIP_LOCKED) %s', changed);
    END LOOP;
END $$;

CREATE FUNCTION udl_before_statement() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM udl_lock_numbering();
    RETURN NULL;
END $$;

CREATE FUNCTION udl_number_change() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        IF (NEW.id, NEW.type, NEW.source, NEW.scope) <> (OLD.id, OLD.type, OLD.source, OLD.scope) THEN
            RAISE 'the id, type, source and scope of a node cannot change'
                USING HINT = 'Delete the node and insert another.';
        END IF;
        IF NEW.data = OLD.data AND NEW.entity = OLD.entity THEN
            RETURN NULL;
        END IF;
    END IF;
    NEW.seq := nextval('change_numbers');
    NEW.created_seq := coalesce(OLD.created_seq, NEW.seq);
    NEW.updated_at := clock_timestamp();
    RETURN NEW;
END $$;

CREATE FUNCTION udl_log_inserts() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF EXISTS (SELECT FROM new_rows) THEN
        -- EXECUTE plans for this statement's size. A plan kept from one row is ruinous for a million.
        EXECUTE 'DELETE FROM deletions USING new_rows WHERE node_id = new_rows.id';
        PERFORM udl_log_commit();
    END IF;
    RETURN NULL;
END $$;

CREATE FUNCTION udl_log_updates() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF EXISTS (SELECT FROM new_rows) THEN
        EXECUTE $sql$
            INSERT INTO former_keys (seq, node_id, node_type, handle, sku, refs)
            SELECT * FROM (
                SELECT n.seq, n.id, n.type, nullif(o.handle, n.handle) AS handle, nullif(o.sku, n.sku) AS sku,
                       ARRAY(SELECT unnest(o.refs) EXCEPT SELECT unnest(n.refs)) AS refs
                FROM new_rows n JOIN old_rows o USING (id)
                WHERE (o.handle, o.sku, o.refs) IS DISTINCT FROM (n.handle, n.sku, n.refs)
            ) lost
            WHERE handle IS NOT NULL OR sku IS NOT NULL OR cardinality(refs) > 0
        $sql$;
        PERFORM udl_log_commit();
    END IF;
    RETURN NULL;
END $$;

CREATE FUNCTION udl_log_deletes() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF EXISTS (SELECT FROM old_rows) THEN
        WITH numbered AS MATERIALIZED (
            SELECT nextval('change_numbers') AS seq, id, type, source, created_seq, handle, sku, refs FROM old_rows
        ), keys AS (
            INSERT INTO former_keys (seq, node_id, node_type, handle, sku, refs)
            SELECT seq, id, type, handle, sku, refs FROM numbered
        )
        INSERT INTO deletions (node_id, node_type, source, seq, created_seq)
        SELECT id, type, source, seq, created_seq FROM numbered;
        PERFORM udl_log_commit();
    END IF;
    RETURN NULL;
END $$;

-- Whoever removes the record of a deletion, the purge or a person, moves the horizon past it.
CREATE FUNCTION udl_move_horizon() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    forgotten bigint := (SELECT max(seq) FROM old_rows WHERE (SELECT id FROM nodes WHERE id = node_id) IS NULL);
BEGIN
    UPDATE log_horizon SET seq = forgotten WHERE seq < forgotten;
    RETURN NULL;
END $$;

-- TRUNCATE fires no delete trigger, so the rows are deleted first.
CREATE FUNCTION udl_delete_before_truncate() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    EXECUTE format('DELETE FROM %I.%I', TG_TABLE_SCHEMA, TG_TABLE_NAME);
    RETURN NULL;
END $$;

-- TRUNCATE nodes, deletions may log its deletions and then lose them.
CREATE FUNCTION udl_forget_all_deletions() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    UPDATE log_horizon SET seq = (SELECT max(seq) FROM commits);
    RETURN NULL;
END $$;

CREATE FUNCTION udl_refuse_truncate() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    RAISE '% holds the positions of the change feed and cannot be truncated', TG_TABLE_NAME;
END $$;
-- +goose StatementEnd

CREATE TRIGGER lock_numbering BEFORE INSERT OR UPDATE OR DELETE ON nodes
    FOR EACH STATEMENT EXECUTE FUNCTION udl_before_statement();
CREATE TRIGGER number_change BEFORE INSERT OR UPDATE ON nodes
    FOR EACH ROW EXECUTE FUNCTION udl_number_change();
CREATE TRIGGER log_inserts AFTER INSERT ON nodes REFERENCING NEW TABLE AS new_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_log_inserts();
CREATE TRIGGER log_updates AFTER UPDATE ON nodes REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_log_updates();
CREATE TRIGGER log_deletes AFTER DELETE ON nodes REFERENCING OLD TABLE AS old_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_log_deletes();
CREATE TRIGGER delete_before_truncate BEFORE TRUNCATE ON nodes
    FOR EACH STATEMENT EXECUTE FUNCTION udl_delete_before_truncate();

CREATE TRIGGER move_horizon AFTER DELETE ON deletions REFERENCING OLD TABLE AS old_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_move_horizon();
CREATE TRIGGER forget_all AFTER TRUNCATE ON deletions
    FOR EACH STATEMENT EXECUTE FUNCTION udl_forget_all_deletions();

CREATE TRIGGER refuse_truncate BEFORE TRUNCATE ON commits
    FOR EACH STATEMENT EXECUTE FUNCTION udl_refuse_truncate();
CREATE TRIGGER refuse_truncate BEFORE TRUNCATE ON log_horizon
    FOR EACH STATEMENT EXECUTE FUNCTION udl_refuse_truncate();
