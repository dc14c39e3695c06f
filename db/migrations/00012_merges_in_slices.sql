-- A merge is queued, and then written in slices of whole entities, each in a transaction of its own.

-- +goose Up

-- It belongs to the full sync that began at run_started_at, and is void once the source has another or none.
CREATE TABLE merges (
    source         text COLLATE "C" PRIMARY KEY REFERENCES sources ON DELETE CASCADE,
    run_started_at timestamptz NOT NULL,
    slices         integer NOT NULL,
    written        integer NOT NULL DEFAULT 0,
    -- Stored with the last slice.
    locales        jsonb
);

-- The nodes of the entities that differ, as their source wrote them. Never served.
CREATE TABLE merge_queue (
    source text COLLATE "C" NOT NULL,
    -- NULL for a stored entity that the sync did not mention, which is kept and looked up.
    slice  integer,
    entity text COLLATE "C" NOT NULL,
    -- The rest is NULL for an entity that has no nodes.
    id     text COLLATE "C",
    type   text COLLATE "C",
    scope  text COLLATE "C",
    data   text,
    wants  text[] COLLATE "C"
-- Vacuum may otherwise skip the index after the last slices, and then cannot shrink a file as large as the catalogue.
) WITH (toast_tuple_target = 8160, vacuum_index_cleanup = on);

CREATE INDEX merge_queue_slice ON merge_queue (source, slice);

-- Rows are read once and by slice, so compressing or sampling them would be wasted.
ALTER TABLE merge_queue ALTER data SET STORAGE EXTERNAL, ALTER wants SET STORAGE EXTERNAL,
    ALTER data SET STATISTICS 0, ALTER wants SET STATISTICS 0;

-- +goose StatementBegin
-- A foreign key would check each of a million rows.
CREATE FUNCTION udl_drop_merge_queue() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    DELETE FROM merge_queue WHERE source = OLD.source;
    RETURN NULL;
END $$;

-- Renews the statistics of the tables that have grown by a factor since they were last taken.
-- Autovacuum comes too late for a load that doubles a table every few seconds.
CREATE FUNCTION udl_analyze_grown(factor float8) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    grown regclass;
BEGIN
    FOR grown IN
        SELECT oid FROM pg_class
        WHERE CASE WHEN relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'nodes'::regclass)
                    AND relkind = 'r' AND pg_has_role(relowner, 'USAGE')
                   THEN pg_relation_size(oid) / current_setting('block_size')::int > relpages * factor + 50 END
    LOOP
        EXECUTE format('ANALYZE (SKIP_LOCKED) %s', grown);
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION udl_track_links() RETURNS trigger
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
-- +goose StatementEnd

CREATE TRIGGER drop_queue AFTER DELETE ON merges FOR EACH ROW EXECUTE FUNCTION udl_drop_merge_queue();

CREATE OR REPLACE TRIGGER track_links_of_updates AFTER UPDATE ON nodes REFERENCING OLD TABLE AS old_rows NEW TABLE AS changed_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_track_links();
