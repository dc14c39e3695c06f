-- name: RenewInstance :one
-- A server that comes back after its row expired keeps its start time, so it does not outrank those that started since.
INSERT INTO instances AS own (id, host, settings, displaced, started_at)
VALUES (@id, @host, @settings, sqlc.narg(started_at)::timestamptz IS NOT NULL, coalesce(sqlc.narg(started_at)::timestamptz, clock_timestamp()))
ON CONFLICT (id) DO UPDATE
SET seen_at = now(),
    steady_since = CASE WHEN own.seen_at > now() - make_interval(secs => sqlc.arg(lease_seconds)::float8) / 2 THEN own.steady_since ELSE now() END
RETURNING started_at;

-- name: ExpireInstances :exec
-- After a database outage every row is old, so only a server that has been in touch for a whole lease may judge the others.
DELETE FROM instances
WHERE seen_at < now() - make_interval(secs => @lease_seconds::float8)
  AND EXISTS (SELECT FROM instances own WHERE own.id = @id AND own.steady_since < now() - make_interval(secs => @lease_seconds::float8));

-- name: Instances :many
SELECT id, host, settings, displaced, started_at, (seen_at >= now() - make_interval(secs => @lease_seconds::float8))::boolean AS live
FROM instances ORDER BY started_at DESC, id;

-- name: DisplaceInstances :exec
UPDATE instances SET displaced = true WHERE settings <> @settings AND NOT displaced;

-- name: ReinstateInstance :exec
UPDATE instances SET displaced = false WHERE id = @id;

-- name: DeleteInstance :exec
DELETE FROM instances WHERE id = @id;
