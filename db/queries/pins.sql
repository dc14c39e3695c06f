-- name: UsePin :one
-- The time of use is written only when it has moved by a tenth of the allowance, so most requests write nothing.
WITH state AS (SELECT * FROM pin_states s WHERE s.name = @name),
used AS (
    UPDATE pins SET idle_at = now() + 1.1 * make_interval(secs => sqlc.arg(idle_seconds)::float8)
    FROM state WHERE pins.name = state.name AND state.ended IS NULL AND state.idle_at < now() + make_interval(secs => sqlc.arg(idle_seconds)::float8)
)
SELECT snapshot, seq, committed_at, coalesce(ended, '')::text AS ended FROM state;

-- name: LockPins :exec
SELECT pg_advisory_xact_lock(7695468, 7);

-- name: ForgetOldPins :exec
DELETE FROM pins WHERE least(idle_at, ends_at) <= now() - interval '1 day';

-- name: PinHolders :many
-- A holder takes no new names once it is as old as a pin may get, so that it ends even on a store that never changes.
SELECT holder, snapshot, seq, committed_at,
       ((SELECT min(p.created_at) FROM pins p WHERE p.holder = s.holder) > now() - make_interval(secs => sqlc.arg(life_seconds)::float8))::boolean AS joinable
FROM pin_states s WHERE ended IS NULL GROUP BY holder, snapshot, seq, committed_at;

-- name: CreatePin :exec
INSERT INTO pins (name, holder, snapshot, seq, committed_at, idle_at, ends_at)
VALUES (@name, @holder, @snapshot, @seq, @committed_at,
        now() + 1.1 * make_interval(secs => sqlc.arg(idle_seconds)::float8), now() + make_interval(secs => sqlc.arg(life_seconds)::float8));

-- name: HolderIsNeeded :one
SELECT EXISTS (SELECT FROM pin_states WHERE holder = @holder AND ended IS NULL);

-- name: LivePins :many
SELECT name, seq, created_at, least(idle_at, ends_at)::timestamptz AS expires_at FROM pin_states WHERE ended IS NULL ORDER BY created_at, name;

-- name: DeletePin :execrows
UPDATE pins SET deleted = true, idle_at = least(idle_at, now()) WHERE name = (SELECT s.name FROM pin_states s WHERE s.name = @name);
