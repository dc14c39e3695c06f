-- name: StartSyncRequests :exec
-- A full sync meets every request, and a delta those for a delta.
UPDATE sync_requests SET started_at = clock_timestamp()
WHERE source = @source AND ended_mark IS NULL AND started_at IS NULL AND (mode = 'delta' OR @is_full::boolean);

-- name: EndSyncRequests :exec
UPDATE sync_requests SET ended_mark = nextval('pending_marks'), error = ''
WHERE source = @source AND ended_mark IS NULL AND started_at IS NOT NULL;

-- name: FailSyncRequests :exec
UPDATE sync_requests SET error = @error WHERE source = @source AND ended_mark IS NULL;

-- name: ReopenSyncRequests :exec
-- A look-up has asked for a full sync, so the requests that were waiting for that look-up now wait for the sync.
UPDATE sync_requests SET ended_mark = NULL WHERE source = @source AND ended_mark >= @cause::bigint;

-- name: SyncJob :one
SELECT state, error FROM sync_jobs WHERE id = @id;
