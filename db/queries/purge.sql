-- name: PurgeDeletions :execrows
DELETE FROM deletions WHERE deleted_at < now() - make_interval(secs => @ttl_seconds::float8);

-- name: PurgeBehindHorizon :exec
-- Any reader this far behind starts again, so nothing needs these rows.
WITH keys AS (DELETE FROM former_keys WHERE seq <= (SELECT seq FROM log_horizon))
DELETE FROM commits WHERE seq < (SELECT seq FROM log_horizon);
