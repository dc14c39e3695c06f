-- name: AddOutboundTargets :exec
-- A new target may be the new address of a failing one that has just left the config, so it takes over what that one is owed.
WITH replaced AS (
    UPDATE outbound_targets t SET not_before = now() - interval '1 day'
    WHERE t.name <> ALL(@names::text[]) AND t.failures > 0 AND t.not_before > now() - interval '1 day'
      AND NOT @names::text[] <@ ARRAY(SELECT known.name::text COLLATE "default" FROM outbound_targets known)
    RETURNING t.feed_cursor, t.base_seq, t.incarnation
), start AS (
    SELECT * FROM replaced
    UNION ALL
    SELECT @feed_cursor::text, @base_seq::bigint, udl_incarnation()
    ORDER BY base_seq LIMIT 1
)
INSERT INTO outbound_targets (name, feed_cursor, base_seq, incarnation)
SELECT unnest(@names::text[]), start.feed_cursor, start.base_seq, start.incarnation FROM start
ON CONFLICT (name) DO NOTHING;

-- name: OutboundTargets :many
SELECT name, feed_cursor, base_seq, revision, not_before, waiting_since, failures, last_error, last_success_at,
       (incarnation <> udl_incarnation())::boolean AS restored,
       clock_timestamp()::timestamptz AS now
FROM outbound_targets WHERE name = ANY(@names::text[]);

-- name: PostponeOutboundTarget :execrows
UPDATE outbound_targets
SET revision = revision + 1, not_before = clock_timestamp() + make_interval(secs => @seconds::float8), waiting_since = @waiting_since
WHERE name = @name AND revision = @revision;

-- name: FailOutboundTarget :exec
UPDATE outbound_targets
SET revision = revision + 1, not_before = clock_timestamp() + make_interval(secs => @seconds::float8),
    failures = failures + 1, last_error = @last_error
WHERE name = @name AND revision = @revision;

-- name: AdvanceOutboundTarget :execrows
UPDATE outbound_targets
SET revision = revision + 1, not_before = clock_timestamp() + make_interval(secs => @seconds::float8),
    feed_cursor = @feed_cursor, base_seq = @base_seq, incarnation = udl_incarnation(),
    waiting_since = NULL, failures = 0, last_error = '',
    last_success_at = CASE WHEN @called::boolean THEN clock_timestamp() ELSE last_success_at END
WHERE name = @name AND revision = @revision;

-- name: RecordGoodReplay :exec
-- The failures stay counted, since they decide how the backlog is sent. A wait within the lease may be a call in progress, so it stays too.
UPDATE outbound_targets
SET last_error = '', last_success_at = clock_timestamp(),
    not_before = CASE WHEN failures > 0 AND not_before > now() + make_interval(secs => @lease_seconds::float8) THEN now() ELSE not_before END
WHERE name = @name;
