-- +goose Up

-- How long a source's work took, a row for each minute in which some ended. The console draws it.
CREATE TABLE sync_timings (
    source          text COLLATE "C" NOT NULL REFERENCES sources (name) ON DELETE CASCADE,
    -- webhook is the time from a delivery to the commit of its look-up. delta and full are syncs that succeeded.
    kind            text NOT NULL,
    minute          timestamptz NOT NULL,
    count           bigint NOT NULL,
    total_seconds   float8 NOT NULL,
    slowest_seconds float8 NOT NULL,
    PRIMARY KEY (minute, source, kind)
);
