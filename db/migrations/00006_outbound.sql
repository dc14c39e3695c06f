-- Outbound webhooks. What a target is owed is the change log after its cursor,
-- so nothing is queued. Addresses and headers are secrets and are not stored.

-- +goose Up

-- While a node's latest changes moved only stock quantities, the number of the last one that did more.
ALTER TABLE nodes ADD COLUMN notable_seq bigint;

-- +goose StatementBegin
-- Shopify moves updatedAt with the stock.
CREATE FUNCTION udl_without_quantities(data jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE WHEN jsonb_typeof(data -> 'stock') = 'object' THEN data #- '{stock,quantity}' ELSE data END
           - '{updatedAt,inventoryQuantity,inventoryLevels}'::text[]
$$;

CREATE FUNCTION udl_spot_quantity_change() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF udl_without_quantities(NEW.data) = udl_without_quantities(OLD.data) THEN
        NEW.notable_seq := coalesce(OLD.notable_seq, OLD.seq);
    ELSE
        NEW.notable_seq := NULL;
    END IF;
    RETURN NEW;
END $$;

-- A restore takes the targets' cursors back along with the data, so they look
-- up to date while the sites show what is now undone. A dump comes back in new
-- tables, and recovery to a point in time on a new timeline.
CREATE FUNCTION udl_incarnation() RETURNS text
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
BEGIN
    RETURN 'commits'::regclass::oid || '.' || (pg_control_checkpoint()).timeline_id;
EXCEPTION WHEN insufficient_privilege OR feature_not_supported THEN
    RETURN 'commits'::regclass::oid::text;
END $$;
-- +goose StatementEnd

CREATE TRIGGER spot_quantity_change BEFORE UPDATE ON nodes FOR EACH ROW
    WHEN (NEW.type IN ('ShopifyProduct', 'ShopifyProductVariant', 'CatalogProduct'))
    EXECUTE FUNCTION udl_spot_quantity_change();

CREATE TABLE outbound_targets (
    -- A digest of the address.
    name            text COLLATE "C" PRIMARY KEY,
    feed_cursor     text NOT NULL,
    -- The number at which the target was last up to date. Nodes created since are new to it.
    base_seq        bigint NOT NULL,
    incarnation     text NOT NULL DEFAULT udl_incarnation(),
    -- Every write checks and raises this, so of two instances only one calls.
    revision        bigint NOT NULL DEFAULT 0,
    -- The end of a debounce, of a back-off, or of the time allowed for a call in progress.
    not_before      timestamptz NOT NULL DEFAULT now(),
    -- The log keeps only a node's latest change, so the time of the first one owed is kept here.
    waiting_since   timestamptz,
    failures        integer NOT NULL DEFAULT 0,
    last_error      text NOT NULL DEFAULT '',
    last_success_at timestamptz
);

-- One row for each call.
CREATE TABLE outbound_deliveries (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    target      text COLLATE "C" NOT NULL,
    webhook_id  text NOT NULL,
    payload     json NOT NULL,
    replay      boolean NOT NULL,
    -- Zero when no answer came.
    status      integer NOT NULL,
    error       text NOT NULL,
    duration_ms integer NOT NULL,
    ended_at    timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX outbound_deliveries_target ON outbound_deliveries (target, id);
