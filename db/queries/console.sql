-- name: RecentChanges :many
SELECT c.seq, c.event::text AS event, c.id, c.type, c.source, c.label::text AS label, c.at
FROM (
    (SELECT n.seq, CASE WHEN n.seq = n.created_seq THEN 'created' ELSE 'updated' END AS event, n.id, n.type, n.source,
            left(concat_ws(' · ', coalesce(n.data ->> 'title', n.data ->> 'name', n.data #>> '{data,title}'), n.sku, nullif(n.scope, '')), 200) AS label,
            n.updated_at AS at
     FROM nodes n ORDER BY n.seq DESC LIMIT 30)
    UNION ALL
    (SELECT d.seq, 'deleted', d.node_id, d.node_type, d.source, '', d.deleted_at FROM deletions d ORDER BY d.seq DESC LIMIT 30)
) c
WHERE c.type NOT LIKE 'Udl%' AND c.source NOT IN (SELECT s.name FROM sources s WHERE s.withheld)
ORDER BY c.seq DESC LIMIT 20;
