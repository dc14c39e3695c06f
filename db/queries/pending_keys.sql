-- name: MarkPending :exec
INSERT INTO pending_keys AS p (source, kind, key, sweep, webhook, hinted_at)
SELECT @source, h.kind, h.key, bool_and(h.sweep), @webhook, nullif(max(h.hinted_at), '0001-01-01 00:00Z')
FROM (
    SELECT unnest(@kinds::text[]) AS kind, unnest(@keys::text[]) AS key,
           unnest(@sweeps::boolean[]) AS sweep, unnest(@hinted_at::timestamptz[]) AS hinted_at
) h
GROUP BY h.kind, h.key
ORDER BY h.kind, h.key
ON CONFLICT (source, kind, key) DO UPDATE
SET mark = excluded.mark,
    sweep = p.sweep AND excluded.sweep,
    webhook = p.webhook OR excluded.webhook,
    hinted_at = greatest(p.hinted_at, excluded.hinted_at),
    first_marked_at = CASE WHEN p.rechecks > 0 OR (excluded.webhook AND NOT p.webhook) THEN excluded.first_marked_at ELSE p.first_marked_at END,
    last_marked_at = excluded.last_marked_at,
    due_at = least(p.due_at, excluded.due_at),
    rechecks = 0;

-- name: SourcesWithDueKeys :many
SELECT s.name FROM sources s
WHERE s.enabled AND NOT s.paused AND EXISTS (SELECT FROM pending_keys p WHERE p.source = s.name AND p.due_at <= now());

-- name: DebounceLeft :one
-- Seconds until the new webhook keys have been quiet, or the oldest has waited long enough. Zero without any.
SELECT greatest(0, extract(epoch FROM least(
           max(last_marked_at) + make_interval(secs => @debounce_seconds::float8),
           min(first_marked_at) + make_interval(secs => @max_wait_seconds::float8)) - clock_timestamp()))::float8
FROM pending_keys WHERE source = @source AND NOT sweep AND webhook AND rechecks = 0 AND due_at <= clock_timestamp();

-- name: DueKeys :many
SELECT kind, key, mark, sweep, webhook, hinted_at, rechecks, failures,
       extract(epoch FROM clock_timestamp() - first_marked_at)::float8 AS waited_seconds
FROM pending_keys
WHERE source = @source AND due_at <= statement_timestamp() AND (@debounced::boolean OR NOT (webhook AND rechecks = 0))
ORDER BY sweep, failures, due_at
LIMIT @batch_size;

-- name: SettleKeys :exec
-- A key that was marked again during its look-up stays due, and its maximum wait starts afresh.
-- Most rechecks find nothing, so they go behind new webhooks.
WITH outcome AS (
    SELECT unnest(@kinds::text[]) AS kind, unnest(@keys::text[]) AS key, unnest(@marks::bigint[]) AS mark,
           unnest(@recheck_seconds::float8[]) AS recheck, unnest(@errors::text[]) AS error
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
    rechecks = p.rechecks + (o.current AND o.error = '')::integer,
    sweep = p.sweep OR (o.current AND o.error = ''),
    first_marked_at = CASE WHEN o.current OR o.error <> '' THEN p.first_marked_at ELSE now() END,
    due_at = CASE WHEN o.error <> '' THEN clock_timestamp() + make_interval(secs => least(2 ^ least(p.failures, 9), 300))
                  WHEN o.current THEN clock_timestamp() + make_interval(secs => o.recheck)
                  ELSE now() END
FROM locked o
WHERE p.source = @source AND p.kind = o.kind AND p.key = o.key AND NOT (o.current AND o.error = '' AND o.recheck = 0);

-- name: TakeTypedKeys :many
DELETE FROM pending_keys WHERE source = @source AND kind = '' RETURNING key;

-- name: FailingKeys :many
SELECT s.name AS source, p.kind, p.key, p.failures, p.last_error, p.due_at
FROM sources s
CROSS JOIN LATERAL (
    SELECT * FROM pending_keys k WHERE k.source = s.name AND k.failures > 0 ORDER BY k.failures DESC, k.kind, k.key LIMIT 20
) p;

-- name: KeysOwed :one
SELECT count(*) FILTER (WHERE failures < @tries::integer) AS waiting,
       count(*) FILTER (WHERE failures >= @tries::integer) AS failing,
       coalesce(max(last_error), '')::text AS last_error
FROM pending_keys WHERE source = @source AND rechecks = 0 AND first_marked_at <= @marked_by;
