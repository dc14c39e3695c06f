-- name: DueSyncs :many
-- This is the sync decision. Upstreams keep their change history for a limited time, hence the 30 days.
SELECT name, needs_full, requested_at FROM (
    SELECT s.*, (
        reconfigured OR full_synced_at IS NULL OR synced_at < now() - interval '30 days'
        OR full_requested_at IS NOT NULL OR full_synced_at + reconcile <= now()
    ) IS TRUE AS needs_full
    FROM sources s
) s
WHERE pulls AND enabled AND NOT paused AND not_before <= clock_timestamp()
  AND (needs_full OR run_started_at IS NOT NULL OR requested_at IS NOT NULL OR synced_at + poll <= now());

-- name: TryLockSync :one
SELECT pg_try_advisory_xact_lock(7695470, hashtext(@name::text))::boolean;

-- name: RequestSync :one
SELECT udl_resync(@name::text, @mode::text)::bigint;

-- name: RequireFullSync :exec
UPDATE sources SET full_requested_at = clock_timestamp() WHERE name = @name;

-- name: WakeFullSync :exec
UPDATE sources SET not_before = now() WHERE name = @name AND run_started_at IS NOT NULL AND failures = 0;

-- name: BeginFullSync :exec
WITH cleared AS (DELETE FROM looked_up WHERE source = @name)
UPDATE sources
SET run_started_at = clock_timestamp(), requested_at = NULL, full_requested_at = NULL,
    checkpoint = NULL, run_changes = 0, phase = 'starting', progress_done = 0, progress_total = 0
WHERE name = @name;

-- name: RecordLookedUp :exec
INSERT INTO looked_up (source, entity)
SELECT s.name, unnest(@entities::text[]) FROM sources s WHERE s.name = @name AND s.run_started_at IS NOT NULL
ON CONFLICT DO NOTHING;

-- name: SetProgress :exec
UPDATE sources SET phase = @phase, progress_done = @done, progress_total = @total
WHERE name IN (SELECT s.name FROM sources s WHERE s.name = @name AND s.run_started_at = @run FOR NO KEY UPDATE SKIP LOCKED);

-- name: SaveStep :exec
UPDATE sources
SET checkpoint = coalesce(sqlc.narg(checkpoint)::jsonb, checkpoint), run_changes = run_changes + @changes,
    not_before = clock_timestamp() + make_interval(secs => @wait_seconds::float8)
WHERE name = @name AND run_started_at = @run;

-- name: SaveSlice :exec
UPDATE sources SET run_changes = run_changes + @changes, phase = 'merging', progress_done = @done, progress_total = @total WHERE name = @name;

-- name: FinishFullSync :one
-- What a first sync or a change of settings writes is not drift.
WITH cleared AS (DELETE FROM looked_up WHERE source = @name)
UPDATE sources
SET synced_at = run_started_at, full_synced_at = run_started_at, run_started_at = NULL, checkpoint = NULL, covered_mark = NULL,
    drift_repaired = CASE WHEN reconfigured OR full_synced_at IS NULL THEN 0 ELSE run_changes END,
    drift_total = drift_total + CASE WHEN reconfigured OR full_synced_at IS NULL THEN 0 ELSE run_changes END,
    reconfigured = false, withheld = false, failures = 0, last_error = '', last_error_at = NULL,
    phase = '', progress_done = 0, progress_total = 0
WHERE name = @name
RETURNING run_changes;

-- name: FinishDelta :exec
-- A request that came during the delta has changed requested_at, and stays.
UPDATE sources
SET synced_at = @started_at, requested_at = nullif(requested_at, sqlc.narg(met_request)::timestamptz),
    failures = 0, last_error = '', last_error_at = NULL
WHERE name = @name;

-- name: FailSync :exec
UPDATE sources
SET failures = failures + 1, last_error = @error, last_error_at = clock_timestamp(),
    not_before = greatest(not_before, clock_timestamp() + make_interval(secs => least(2 ^ least(failures, 9), 300)))
WHERE name = @name;

-- name: ReportError :exec
UPDATE sources SET last_error = @error, last_error_at = clock_timestamp() WHERE name = @name;

-- name: SyncProgress :one
SELECT phase, progress_done, progress_total, failures, last_error, paused, enabled, full_synced_at,
       (run_started_at IS NOT NULL OR reconfigured OR full_synced_at IS NULL OR full_requested_at IS NOT NULL)::boolean AS full_owed,
       (requested_at IS NOT NULL)::boolean AS delta_owed
FROM sources WHERE name = @name;
