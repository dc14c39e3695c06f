-- The other columns move as soon as the server tries its upstreams.
SELECT source, type, ready, last_full_sync_at, drift_repaired, drift_total FROM sync_status;
