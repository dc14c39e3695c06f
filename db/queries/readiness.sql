-- name: SyncedSources :many
-- The sources that have finished a first sync, or have no upstream to sync from.
SELECT name FROM sources WHERE NOT pulls OR full_synced_at IS NOT NULL;
