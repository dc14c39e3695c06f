-- name: RecordTimings :exec
INSERT INTO sync_timings AS t (source, kind, minute, count, total_seconds, slowest_seconds)
SELECT @source::text, @kind::text, date_trunc('minute', now()), count(*), sum(seconds), max(seconds) FROM unnest(@seconds::float8[]) seconds
ON CONFLICT (minute, source, kind) DO UPDATE
SET count = t.count + excluded.count, total_seconds = t.total_seconds + excluded.total_seconds,
    slowest_seconds = greatest(t.slowest_seconds, excluded.slowest_seconds);

-- name: Timings :many
SELECT source, kind, date_bin(make_interval(mins => @step_minutes::int), minute, 'epoch')::timestamptz AS at,
       sum(count)::bigint AS count, (sum(total_seconds) / sum(count))::float8 AS mean_seconds, max(slowest_seconds)::float8 AS slowest_seconds
FROM sync_timings WHERE minute >= @since::timestamptz
GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;
