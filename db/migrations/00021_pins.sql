-- +goose Up

-- A name under which a build reads one version. The row outlasts the pin by a
-- day, so that a late request fails instead of pinning a newer version.
CREATE TABLE pins (
    name          text COLLATE "C" PRIMARY KEY,
    -- The advisory lock of the transaction that keeps the snapshot. Names that pin one version share it.
    holder        bigint NOT NULL,
    snapshot      text NOT NULL,
    seq           bigint NOT NULL,
    committed_at  timestamptz NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT now(),
    -- Each use moves idle_at on. The pin is over at the earlier of the two.
    idle_at       timestamptz NOT NULL,
    ends_at       timestamptz NOT NULL,
    deleted       boolean NOT NULL DEFAULT false
);

-- The last version before a source was tightened or forgotten. It and all before may show what must now be hidden.
CREATE TABLE pin_horizon (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    seq      bigint NOT NULL
);

INSERT INTO pin_horizon (seq) VALUES (-1);

-- +goose StatementBegin
CREATE FUNCTION udl_end_pins() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP = 'DELETE'
       OR NEW.data @> '{"withheld": true}' AND NOT OLD.data @> '{"withheld": true}'
       OR OLD.data @> '{"includeUnpublished": true}' AND NOT NEW.data @> '{"includeUnpublished": true}'
       OR OLD.data @> '{"stockQuantities": true}' AND NOT NEW.data @> '{"stockQuantities": true}' THEN
        UPDATE pin_horizon SET seq = (SELECT max(seq) FROM commits);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER end_pins AFTER UPDATE OR DELETE ON nodes
    FOR EACH ROW WHEN (OLD.type = 'UdlSource') EXECUTE FUNCTION udl_end_pins();

-- Each pin with the reason why it has ended, which is NULL while it holds. The
-- holder's lock can be had only once its transaction, and so the snapshot, is gone.
CREATE VIEW pin_states AS
SELECT p.*,
       CASE WHEN p.deleted THEN 'deleted'
            WHEN p.seq <= (SELECT seq FROM pin_horizon) THEN 'tightened'
            WHEN p.ends_at <= now() AND p.ends_at <= p.idle_at THEN 'old'
            WHEN p.idle_at <= now() THEN 'idle'
            WHEN pg_try_advisory_xact_lock_shared(p.holder) THEN 'lost'
       END AS ended
FROM pins p
WHERE least(p.idle_at, p.ends_at) > now() - interval '1 day';
