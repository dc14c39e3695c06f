-- name: BeatWriter :exec
INSERT INTO writer_beats (token, beat_at) VALUES (@token, clock_timestamp())
ON CONFLICT (token) DO UPDATE SET beat_at = excluded.beat_at;

-- name: EndSilentWriters :many
SELECT udl_end_silent_writers()::text;

-- name: UndoFutureTimes :one
SELECT udl_undo_future_times()::bigint;

-- name: SyncAlerts :many
SELECT source, kind, message FROM sync_alerts ORDER BY source, kind, message;
