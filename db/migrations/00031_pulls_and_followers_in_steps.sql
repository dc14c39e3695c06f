-- +goose Up

-- A change of an attribute's metadata finds its users while it holds the catalogue's lock.
CREATE INDEX catalog_layers_attribute_codes ON catalog_layers USING gin (attribute_codes);

-- At most so many of the layers that use one of some attributes. Left alone, the planner bets on early matches and scans the table.
-- +goose StatementBegin
CREATE FUNCTION udl_layers_with_attributes(codes text[], most integer) RETURNS SETOF text
LANGUAGE sql STABLE SET search_path FROM CURRENT SET enable_seqscan TO 'off' SET jit TO 'off' AS $$
    SELECT entity FROM catalog_layers WHERE attribute_codes && codes LIMIT most
$$;
-- +goose StatementEnd

-- The changes of a follower's catch-up that are still to be written, a slice in each transaction. Never served.
CREATE TABLE follower_queue (
    slice   integer NOT NULL,
    id      text COLLATE "C" NOT NULL,
    -- Set for a deletion, and for a node whose type, source or scope differs, since those cannot be updated.
    deletes boolean NOT NULL,
    type    text COLLATE "C" NOT NULL,
    source  text COLLATE "C" NOT NULL,
    scope   text COLLATE "C" NOT NULL,
    entity  text COLLATE "C" NOT NULL,
    -- NULL for a deletion.
    data    jsonb
) WITH (toast_tuple_target = 8160, vacuum_index_cleanup = on);

CREATE INDEX follower_queue_slice ON follower_queue (slice);

ALTER TABLE follower_state
    -- The slices of the queued catch-up, and how many are written. The cursor is already the one that follows the last.
    ADD COLUMN slices integer NOT NULL DEFAULT 0,
    ADD COLUMN written integer NOT NULL DEFAULT 0,
    -- The queued catch-up is a load of everything.
    ADD COLUMN loading boolean NOT NULL DEFAULT false;
