-- The running servers. The newest one's config decides what is stored, and the others take over when it has gone.

-- +goose Up

CREATE TABLE instances (
    id           text COLLATE "C" PRIMARY KEY,
    host         text NOT NULL,
    -- A digest for each config key that decides what is stored.
    settings     jsonb NOT NULL,
    -- Something with other settings has stored them since this server stored its own.
    displaced    boolean NOT NULL,
    started_at   timestamptz NOT NULL,
    seen_at      timestamptz NOT NULL DEFAULT now(),
    -- Since when this server has reached the database without a long gap.
    steady_since timestamptz NOT NULL DEFAULT now()
);
