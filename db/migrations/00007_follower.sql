-- A follower's place in the feed of the server that it copies. The row exists
-- only in a follower's database.

-- +goose Up

CREATE TABLE follower_state (
    only_row    boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- Empty when the next catch-up must load everything.
    feed_cursor text NOT NULL DEFAULT '',
    -- This database's own version after the last catch-up. Any other means that someone edited the copy.
    local_seq   bigint NOT NULL DEFAULT 0,
    -- The latest load of everything, and the latest catch-up of any size.
    loaded_at   timestamptz,
    synced_at   timestamptz,
    last_error  text NOT NULL DEFAULT ''
);
