-- name: FeedState :one
SELECT c.seq, c.committed_at,
       (SELECT h.seq FROM log_horizon h)::bigint AS horizon,
       (SELECT coalesce(jsonb_agg(jsonb_build_object(
                   'name', source, 'withheld', data @> '{"withheld": true}',
                   'includeUnpublished', data @> '{"includeUnpublished": true}', 'stockQuantities', data @> '{"stockQuantities": true}')), '[]')
        FROM nodes WHERE type = 'UdlSource')::jsonb AS profiles
FROM commits c ORDER BY c.seq DESC LIMIT 1;

-- name: FeedHasCommit :one
SELECT EXISTS (SELECT FROM commits WHERE seq = @seq AND committed_at = @committed_at);

-- name: FeedCommitAtTime :one
SELECT seq, committed_at FROM commits WHERE committed_at <= @at ORDER BY committed_at DESC LIMIT 1;

-- name: FeedCommitAtNumber :one
SELECT committed_at FROM commits WHERE seq <= @seq ORDER BY seq DESC LIMIT 1;

-- name: FeedNodes :many
-- Documents past the byte limit, counted as they are stored, come back NULL and are never fetched.
SELECT id, type, source, scope, entity, digest, seq, created_seq, updated_at,
       (CASE WHEN sum(pg_column_size(data)) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING) - pg_column_size(data) < @byte_limit::bigint
             THEN data END)::jsonb AS data
FROM nodes
WHERE seq > @after AND (coalesce(cardinality(@types::text[]), 0) = 0 OR type = ANY(@types::text[]))
ORDER BY seq LIMIT @row_limit::bigint;

-- name: FeedDeletions :many
SELECT node_id, node_type, seq, deleted_at
FROM deletions
WHERE seq > @after AND seq <= @through AND (coalesce(cardinality(@types::text[]), 0) = 0 OR node_type = ANY(@types::text[]))
ORDER BY seq LIMIT @row_limit::bigint;

-- name: FeedCount :one
SELECT ((SELECT count(*) FROM nodes n
         WHERE n.seq > @after AND (coalesce(cardinality(@types::text[]), 0) = 0 OR n.type = ANY(@types::text[])))
      + (SELECT count(*) FROM deletions d
         WHERE d.seq > @deletions_after AND (coalesce(cardinality(@types::text[]), 0) = 0 OR d.node_type = ANY(@types::text[]))))::bigint;
