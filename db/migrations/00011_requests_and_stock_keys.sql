-- What is owed is told by flags and numbers, so that it does not depend on a clock.

-- +goose Up

-- requested_at and full_requested_at are set while that sync is owed, and cleared by the sync that meets them.
UPDATE sources
SET requested_at = CASE WHEN requested_at <= synced_at THEN NULL ELSE requested_at END,
    full_requested_at = CASE WHEN full_requested_at <= full_synced_at THEN NULL ELSE full_requested_at END;

-- While it is set, a full sync stands in for the stock keys with an earlier mark.
ALTER TABLE sources ADD COLUMN stock_covered_mark bigint;

ALTER TABLE pending_keys
    -- Stock keys go behind the others.
    ADD COLUMN stock boolean NOT NULL DEFAULT false,
    -- The earliest mark that led to this key. A key that a look-up marks inherits it, so waiting for
    -- every cause up to a number waits for all that follows from them. NULL for a precautionary recheck.
    ADD COLUMN cause bigint DEFAULT nextval('pending_marks');

UPDATE pending_keys SET cause = NULL WHERE rechecks > 0;

DROP INDEX pending_keys_order;
CREATE INDEX pending_keys_order ON pending_keys (source, sweep, stock, failures, due_at);

-- One row for each call of udl_resync, under the id of its River job.
CREATE TABLE sync_requests (
    id           bigint PRIMARY KEY,
    source       text COLLATE "C" NOT NULL REFERENCES sources ON DELETE CASCADE,
    mode         text NOT NULL,
    requested_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    started_at   timestamptz,
    -- Set when the sync has ended. The keys that it found have a cause below this number.
    ended_mark   bigint,
    error        text NOT NULL DEFAULT ''
);

CREATE INDEX sync_requests_open ON sync_requests (source, ended_mark);

-- +goose StatementBegin
-- The look-ups that follow from marks up to a number. A key counts as failing from its third failure.
CREATE FUNCTION udl_keys_owed(source_name text, through bigint, OUT waiting bigint, OUT failing bigint, OUT last_error text)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT count(*) FILTER (WHERE k.failures < 3), count(*) FILTER (WHERE k.failures >= 3), coalesce(max(k.last_error), '')
    FROM pending_keys k WHERE k.source = source_name AND k.cause <= through
$$;

CREATE OR REPLACE FUNCTION udl_resync(source_name text, mode text DEFAULT 'delta') RETURNS bigint
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    job_id bigint;
BEGIN
    IF coalesce(lower(mode), '') NOT IN ('delta', 'full') THEN
        RAISE 'unknown mode "%"; use delta or full', mode USING ERRCODE = 'invalid_parameter_value';
    END IF;
    PERFORM udl_require_pulling(source_name);
    UPDATE sources
    SET requested_at = clock_timestamp(),
        full_requested_at = CASE WHEN lower(mode) = 'full' THEN clock_timestamp() ELSE full_requested_at END,
        not_before = now()
    WHERE name = source_name;
    job_id := udl_wake('sync', source_name);
    INSERT INTO sync_requests (id, source, mode) VALUES (job_id, source_name, lower(mode));
    RETURN job_id;
END $$;
-- +goose StatementEnd

CREATE VIEW sync_jobs AS
SELECT r.id, r.source, r.mode,
       (CASE WHEN r.ended_mark IS NOT NULL AND owed.waiting + owed.failing = 0 THEN 'done'
             WHEN trouble.error <> '' THEN 'failed'
             WHEN r.started_at IS NOT NULL THEN 'running'
             ELSE 'waiting'
        END)::text AS state,
       trouble.error::text AS error,
       r.requested_at, r.started_at
FROM sync_requests r
JOIN sources s ON s.name = r.source
CROSS JOIN LATERAL udl_keys_owed(r.source, r.ended_mark) owed
CROSS JOIN LATERAL (
    SELECT CASE WHEN (s.paused OR NOT s.enabled) AND (r.ended_mark IS NULL OR owed.waiting > 0) THEN 'the source is paused or disabled'
                WHEN owed.waiting = 0 AND owed.failing > 0 THEN owed.failing || ' entities could not be read: ' || owed.last_error
                ELSE r.error
           END AS error
) trouble;
