-- Recovery from a writer that has frozen, and from a clock that was ahead.

-- +goose Up

-- A full sync may stand in for a backlog of edits too.
ALTER TABLE sources RENAME stock_covered_mark TO covered_mark;

-- Each of UDL's write transactions holds the shared advisory lock (7695480, token), and beats here once it has lasted a few seconds.
CREATE UNLOGGED TABLE writer_beats (
    token   integer PRIMARY KEY,
    beat_at timestamptz NOT NULL
);

-- When not_before was set. A wait that was set in the future was measured from a clock that was ahead.
ALTER TABLE outbound_targets ADD COLUMN scheduled_at timestamptz NOT NULL DEFAULT clock_timestamp();

-- +goose StatementBegin
CREATE FUNCTION udl_advisory_locks() RETURNS TABLE (class bigint, key bigint, pid integer, granted boolean, waitstart timestamptz)
LANGUAGE sql AS $$
    SELECT classid::bigint, objid::bigint, pid, granted, waitstart FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 2 AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
$$;

-- Ends the write transactions of UDL processes that have not been heard of for 15 seconds, and names them.
-- Their work is owed in tables, so whoever takes it up loses nothing. No other session is ever ended.
CREATE FUNCTION udl_end_silent_writers() RETURNS SETOF text
LANGUAGE sql SET search_path FROM CURRENT AS $$
    WITH writers AS MATERIALIZED (
        SELECT key, pid FROM udl_advisory_locks() WHERE class = 7695480
    ), tidied AS (
        DELETE FROM writer_beats WHERE token IN (
            SELECT token FROM writer_beats WHERE token NOT IN (SELECT key FROM writers) FOR UPDATE SKIP LOCKED)
    ), silent AS MATERIALIZED (
        SELECT a.pid, a.client_addr
        FROM writers w JOIN pg_stat_activity a USING (pid) LEFT JOIN writer_beats b ON b.token = w.key
        WHERE a.usename = session_user AND abs(extract(epoch FROM clock_timestamp() - coalesce(b.beat_at, a.xact_start))) > 15
    )
    SELECT concat_ws(' from ', 'process ' || pid, host(client_addr)) FROM silent WHERE pg_terminate_backend(pid)
$$;

CREATE FUNCTION udl_stamp_schedule() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    NEW.scheduled_at := clock_timestamp();
    RETURN NEW;
END $$;

-- Makes whatever was stamped in the future due now, and returns how many rows that was. Locked rows are left for the next call.
-- No wait of a source or a key is longer than five minutes.
CREATE FUNCTION udl_undo_future_times() RETURNS bigint
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    present timestamptz := clock_timestamp();
    future timestamptz := present + interval '2 seconds';
    beyond_any_wait timestamptz := future + interval '5 minutes';
    undone bigint;
BEGIN
    WITH of_sources AS (
        UPDATE sources
        SET not_before = least(not_before, present),
            requested_at = coalesce(requested_at, present),
            full_requested_at = CASE WHEN full_synced_at > future AND reconcile IS NOT NULL THEN present ELSE full_requested_at END,
            synced_at = CASE WHEN synced_at > future THEN present ELSE synced_at END,
            full_synced_at = CASE WHEN full_synced_at > future THEN present ELSE full_synced_at END,
            last_error_at = CASE WHEN last_error_at > future THEN present ELSE last_error_at END
        WHERE name IN (
            SELECT name FROM sources WHERE greatest(synced_at, full_synced_at, last_error_at) > future OR not_before > beyond_any_wait
            FOR NO KEY UPDATE SKIP LOCKED)
        RETURNING 1
    ), of_keys AS (
        UPDATE pending_keys
        SET due_at = least(due_at, present), first_marked_at = least(first_marked_at, present), last_marked_at = least(last_marked_at, present)
        WHERE (source, kind, key) IN (
            SELECT source, kind, key FROM pending_keys WHERE greatest(first_marked_at, last_marked_at) > future OR due_at > beyond_any_wait
            FOR NO KEY UPDATE SKIP LOCKED)
        RETURNING 1
    ), of_targets AS (
        UPDATE outbound_targets
        SET not_before = least(not_before, present),
            waiting_since = CASE WHEN waiting_since > future THEN present ELSE waiting_since END,
            last_success_at = CASE WHEN last_success_at > future THEN present ELSE last_success_at END
        WHERE name IN (
            SELECT name FROM outbound_targets WHERE greatest(scheduled_at, waiting_since, last_success_at) > future FOR NO KEY UPDATE SKIP LOCKED)
        RETURNING 1
    ), of_jobs AS (
        UPDATE river_job SET scheduled_at = present
        WHERE id IN (SELECT id FROM river_job WHERE state = 'available' AND scheduled_at > beyond_any_wait FOR NO KEY UPDATE SKIP LOCKED)
        RETURNING 1
    ), of_leader AS (
        DELETE FROM river_leader WHERE expires_at > beyond_any_wait RETURNING 1
    )
    SELECT count(*) INTO undone FROM (TABLE of_sources UNION ALL TABLE of_keys UNION ALL TABLE of_targets UNION ALL TABLE of_jobs UNION ALL TABLE of_leader) every;
    RETURN undone;
END $$;
-- +goose StatementEnd

CREATE TRIGGER stamp_schedule BEFORE UPDATE OF not_before ON outbound_targets FOR EACH ROW
    WHEN (NEW.scheduled_at = OLD.scheduled_at) EXECUTE FUNCTION udl_stamp_schedule();
