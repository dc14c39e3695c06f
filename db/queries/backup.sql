-- name: TablesToBackUp :many
-- The running servers belong to no backup. A table that others refer to comes before them.
SELECT c.relname::text AS name,
       ARRAY(SELECT a.attname FROM pg_catalog.pg_attribute a
             WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = '' ORDER BY a.attnum)::text[] AS columns
FROM pg_catalog.pg_class c
WHERE c.relkind = 'r' AND c.relname = ANY(@own::text[]) AND c.relname <> 'instances' AND pg_table_is_visible(c.oid)
ORDER BY EXISTS (SELECT FROM pg_catalog.pg_constraint k WHERE k.conrelid = c.oid AND k.contype = 'f'),
         NOT EXISTS (SELECT FROM pg_catalog.pg_constraint k WHERE k.confrelid = c.oid), c.relname;

-- name: SequencesToBackUp :many
-- They are named in the migrations, or belong to a column of a table that is.
SELECT c.relname::text AS name, coalesce(pg_sequence_last_value(c.oid), 0)::bigint AS value
FROM pg_catalog.pg_class c
WHERE c.relkind = 'S' AND pg_table_is_visible(c.oid) AND (c.relname = ANY(@own::text[]) OR EXISTS (
    SELECT FROM pg_catalog.pg_depend d JOIN pg_catalog.pg_class owner ON owner.oid = d.refobjid
    WHERE d.objid = c.oid AND d.classid = 'pg_class'::regclass AND owner.relname = ANY(@own::text[])));

-- name: HoldsData :one
SELECT (EXISTS (SELECT FROM nodes WHERE NOT starts_with(type, 'Udl')) OR EXISTS (SELECT FROM catalog_layers)
        OR EXISTS (SELECT FROM withdrawn_nodes) OR EXISTS (SELECT FROM history_entries))::boolean;

-- name: OutboundTargetNames :many
SELECT name FROM outbound_targets;

-- name: RecoverFromRestore :exec
-- Each source is compared in full with its upstream. Each target is told to rebuild everything, also one that is newer than the backup.
WITH synced AS (UPDATE sources SET full_requested_at = clock_timestamp(), not_before = now() WHERE pulls)
INSERT INTO outbound_targets (name, feed_cursor, base_seq, incarnation)
SELECT known.name, '', 0, 'restored' FROM (SELECT unnest(@targets::text[]) AS name UNION SELECT t.name FROM outbound_targets t) known
ON CONFLICT (name) DO UPDATE SET incarnation = excluded.incarnation, not_before = now();
