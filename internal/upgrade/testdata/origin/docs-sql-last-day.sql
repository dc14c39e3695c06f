-- The docs have now() where this has the time of the dump.
SELECT 'changed' AS what, type, count(*) FROM nodes WHERE updated_at > timestamptz '2026-12-31T22:58:31Z' - interval '1 day' GROUP BY type
UNION ALL
SELECT 'deleted', node_type, count(*) FROM deletions WHERE deleted_at > timestamptz '2026-12-31T22:58:31Z' - interval '1 day' GROUP BY node_type;
