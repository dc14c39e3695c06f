-- name: MarkPending :exec
INSERT INTO pending_keys AS p (source, kind, key, sweep, stock, webhook, hinted_at, cause)
SELECT @source, h.kind, h.key, bool_and(h.sweep), bool_and(h.stock), @webhook, nullif(max(h.hinted_at), '0001-01-01 00:00Z'),
       coalesce(sqlc.narg(cause)::bigint, nextval('pending_marks'))
FROM (
    SELECT unnest(@kinds::text[]) AS kind, unnest(@keys::text[]) AS key, unnest(@sweeps::boolean[]) AS sweep,
           unnest(@stocks::boolean[]) AS stock, unnest(@hinted_at::timestamptz[]) AS hinted_at
) h
GROUP BY h.kind, h.key
ORDER BY h.kind, h.key
ON CONFLICT (source, kind, key) DO UPDATE
SET mark = excluded.mark,
    cause = least(p.cause, excluded.cause),
    sweep = p.sweep AND excluded.sweep,
    stock = p.stock AND excluded.stock,
    webhook = p.webhook OR excluded.webhook,
    hinted_at = greatest(p.hinted_at, excluded.hinted_at),
    first_marked_at = CASE WHEN p.rechecks > 0 OR (excluded.webhook AND NOT p.webhook) THEN excluded.first_marked_at ELSE p.first_marked_at END,
    last_marked_at = excluded.last_marked_at,
    due_at = least(p.due_at, excluded.due_at),
    rechecks = 0;

-- name: SourcesWithDueKeys :many
SELECT s.name FROM sources s
WHERE s.enabled AND NOT s.paused AND EXISTS (SELECT FROM pending_keys p WHERE p.source = s.name AND p.due_at <= now());

-- name: DebouncesLeft :many
-- Seconds until the new webhook keys have been quiet, or the oldest has waited long enough. Stock keys are counted apart,
-- so that steady trade does not delay an edit.
SELECT stock, greatest(0, extract(epoch FROM least(
           max(last_marked_at) + make_interval(secs => @debounce_seconds::float8),
           min(first_marked_at) + make_interval(secs => @max_wait_seconds::float8)) - clock_timestamp()))::float8 AS seconds
FROM pending_keys WHERE source = @source AND NOT sweep AND webhook AND rechecks = 0 AND due_at <= clock_timestamp()
GROUP BY stock;

-- name: DueKeys :many
-- A stock look-up patches what is stored, and the merge then skips that entity. While a source is withheld,
-- that would keep what its new settings hide, so stock keys wait for the end of the full sync.
SELECT kind, key, mark, cause, sweep, stock, webhook, hinted_at, rechecks, failures,
       extract(epoch FROM clock_timestamp() - first_marked_at)::float8 AS waited_seconds
FROM pending_keys p
WHERE p.source = @source AND due_at <= statement_timestamp()
  AND NOT (webhook AND rechecks = 0 AND stock = ANY(@debouncing::boolean[]))
  AND NOT (stock AND mark < coalesce((SELECT s.covered_mark FROM sources s WHERE s.name = @source AND s.failures = 0), 0))
  AND NOT (stock AND (SELECT s.withheld FROM sources s WHERE s.name = @source))
ORDER BY sweep, stock, failures, due_at
LIMIT @batch_size;

-- name: CoverBacklog :one
-- Covered stock keys wait for the sync. Covered edits may be urgent, so they are still read, behind newer ones.
WITH backlog AS (
    SELECT @stock_backlog::integer > 0 AND EXISTS (
               SELECT FROM pending_keys p WHERE p.source = @source AND p.stock AND p.cause IS NOT NULL OFFSET @stock_backlog::integer) AS of_stock,
           @edit_backlog::integer > 0 AND EXISTS (
               SELECT FROM pending_keys p WHERE p.source = @source AND NOT p.sweep AND NOT p.stock AND p.webhook OFFSET @edit_backlog::integer) AS of_edits
), covered AS (
    UPDATE sources SET full_requested_at = clock_timestamp(), covered_mark = nextval('pending_marks')
    FROM backlog b WHERE name = @source AND run_started_at IS NULL AND covered_mark IS NULL AND (b.of_stock OR b.of_edits)
    RETURNING b.of_edits
), demoted AS (
    UPDATE pending_keys SET sweep = true
    WHERE (source, kind, key) IN (
        SELECT p.source, p.kind, p.key FROM pending_keys p WHERE p.source = @source AND p.webhook AND NOT p.sweep AND (SELECT of_edits FROM covered)
        FOR NO KEY UPDATE SKIP LOCKED)
)
SELECT EXISTS (SELECT FROM covered);

-- name: DropCoveredKeys :exec
DELETE FROM pending_keys p USING sources s
WHERE s.name = @source AND p.source = s.name AND (p.stock OR p.webhook) AND p.cause IS NOT NULL AND p.mark < s.covered_mark;

-- name: SettleKeys :exec
-- A key that was marked again during its look-up stays due, and its maximum wait starts afresh.
-- Most rechecks find nothing, so they go behind new webhooks.
WITH outcome AS (
    SELECT unnest(@kinds::text[]) AS kind, unnest(@keys::text[]) AS key, unnest(@marks::bigint[]) AS mark,
           unnest(@recheck_seconds::float8[]) AS recheck, unnest(@errors::text[]) AS error, unnest(@unfinished::boolean[]) AS unfinished
), locked AS MATERIALIZED (
    SELECT o.*, (p.mark = o.mark) AS current
    FROM pending_keys p JOIN outcome o ON p.source = @source AND p.kind = o.kind AND p.key = o.key
    ORDER BY p.kind, p.key FOR UPDATE OF p
), done AS (
    DELETE FROM pending_keys p USING locked o
    WHERE p.source = @source AND p.kind = o.kind AND p.key = o.key AND o.current AND o.error = '' AND o.recheck = 0
)
UPDATE pending_keys p
SET failures = CASE WHEN o.error = '' THEN 0 ELSE p.failures + 1 END,
    last_error = o.error,
    -- A mark from outside came after the one that was read. Keeping the old cause would make a wait endless under a steady stream.
    cause = CASE WHEN o.unfinished THEN p.cause WHEN NOT o.current THEN o.mark + 1 END,
    rechecks = p.rechecks + (o.current AND o.error = '')::integer,
    sweep = p.sweep OR (o.current AND o.error = ''),
    first_marked_at = CASE WHEN o.current OR o.error <> '' THEN p.first_marked_at ELSE now() END,
    due_at = CASE WHEN o.error <> '' THEN clock_timestamp() + make_interval(secs => least(2 ^ least(p.failures, 9), 300))
                  WHEN o.current THEN clock_timestamp() + make_interval(secs => o.recheck)
                  ELSE now() END
FROM locked o
WHERE p.source = @source AND p.kind = o.kind AND p.key = o.key AND NOT (o.current AND o.error = '' AND o.recheck = 0);

-- name: TakeTypedKeys :many
DELETE FROM pending_keys WHERE source = @source AND kind = '' RETURNING key, cause;

-- name: HasUnfailedKeys :one
SELECT EXISTS (SELECT FROM pending_keys WHERE source = @source AND kind = @kind AND failures = 0);

-- name: FailingKeys :many
SELECT s.name AS source, p.kind, p.key, p.failures, p.last_error, p.due_at
FROM sources s
CROSS JOIN LATERAL (
    SELECT * FROM pending_keys k WHERE k.source = s.name AND k.failures > 0 ORDER BY k.failures DESC, k.kind, k.key LIMIT 20
) p;

-- name: KeysOwed :one
SELECT (o).waiting::bigint AS waiting, (o).failing::bigint AS failing, (o).last_error::text AS last_error,
       EXISTS (SELECT FROM sources s WHERE s.name = @source AND (s.paused OR NOT s.enabled)) AS stopped
FROM udl_keys_owed(@source, @through::bigint) o;

-- name: NextMark :one
SELECT nextval('pending_marks')::bigint;
