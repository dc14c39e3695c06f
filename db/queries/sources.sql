-- name: GetSource :one
SELECT name, type, installation::text AS installation, pulls, paused, enabled, settings, reconfigured, withheld, coverage,
       full_synced_at, run_started_at, checkpoint, failures, removal, removal_place, clock_timestamp()::timestamptz AS now
FROM sources WHERE name = @name;

-- name: RegisterSource :exec
-- Every start asks for a sync, since webhooks may have been missed meanwhile.
INSERT INTO sources (name, type, pulls, paused, enabled, settings, poll, reconcile, requested_at)
VALUES (@name, @type, @pulls, @paused, @enabled, @settings,
        make_interval(secs => nullif(@poll_seconds::float8, 0)), make_interval(secs => nullif(@reconcile_seconds::float8, 0)), now())
ON CONFLICT (name) DO UPDATE
SET paused = excluded.paused, enabled = excluded.enabled, settings = excluded.settings, poll = excluded.poll,
    reconcile = excluded.reconcile, requested_at = excluded.requested_at, not_before = now();

-- name: Reconfigure :exec
UPDATE sources
SET reconfigured = true, withheld = (withheld OR @tightened::boolean), run_started_at = NULL, checkpoint = NULL, failures = 0
WHERE name = @name AND pulls;

-- name: ResetSync :exec
UPDATE sources SET synced_at = NULL, full_synced_at = NULL, run_started_at = NULL, checkpoint = NULL WHERE name = @name;

-- name: PauseOtherSources :exec
UPDATE sources SET paused = true WHERE name <> ALL(@configured::text[]) AND NOT paused;

-- name: AbandonedSources :many
SELECT name FROM sources WHERE name <> ALL(@configured::text[]) AND pulls AND enabled AND full_synced_at IS NULL;

-- name: DeleteSource :exec
DELETE FROM sources WHERE name = @name;

-- name: UpdateCoverage :exec
UPDATE sources SET coverage = coalesce(coverage, '{}') || @coverage::jsonb WHERE name = @name;

-- name: SetWarnings :exec
UPDATE sources SET warnings = @warnings WHERE name = @name AND warnings <> @warnings;

-- name: SyncStatus :many
SELECT * FROM sync_status ORDER BY source;

-- name: PrepareLinks :exec
SELECT udl_prepare_links(@source::text, @profile::jsonb);

-- name: DeclareNoQuantities :exec
UPDATE nodes SET data = data || '{"stockQuantities": false}' WHERE id = @profile_id;

-- name: UnconfiguredSources :many
-- One that never synced is forgotten when a server starts without it.
SELECT name, type, coalesce(settings ->> 'identity', '')::text AS identity FROM sources
WHERE name <> ALL(@configured::text[]) AND enabled AND (NOT pulls OR full_synced_at IS NOT NULL) ORDER BY name;
