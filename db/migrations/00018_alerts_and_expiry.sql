-- What an operator must hear of at once: writers that are held up, and a catalogue that is emptying.

-- +goose Up

-- Lets the purge drop what a source remembers of an entity that is long gone.
ALTER TABLE source_state ADD COLUMN saved_at timestamptz NOT NULL DEFAULT now();

-- The products that have lately left the lists, or whose lowest price has fallen to 0. One that recovers is taken out again.
CREATE TABLE product_losses (
    id      text COLLATE "C" PRIMARY KEY,
    source  text COLLATE "C" NOT NULL,
    scope   text COLLATE "C" NOT NULL,
    gone    boolean NOT NULL,
    lost_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- +goose StatementBegin
CREATE FUNCTION udl_note_products_gone() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO product_losses (id, source, scope, gone) SELECT id, source, scope, true FROM old_rows
    ON CONFLICT (id) DO UPDATE SET gone = true, lost_at = excluded.lost_at;
    RETURN NULL;
END $$;

CREATE FUNCTION udl_note_products_back() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF EXISTS (SELECT FROM product_losses) THEN
        -- EXECUTE plans for this statement's size.
        EXECUTE 'DELETE FROM product_losses l USING new_rows WHERE l.id = new_rows.id';
    END IF;
    RETURN NULL;
END $$;

CREATE FUNCTION udl_note_zero_price() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    DELETE FROM product_losses WHERE id = NEW.id;
    IF NEW.min_price = 0 AND OLD.min_price > 0 THEN
        INSERT INTO product_losses (id, source, scope, gone) VALUES (NEW.id, NEW.source, NEW.scope, false);
    END IF;
    RETURN NULL;
END $$;

-- The sessions that have held up writers for 5 seconds. source_key is NULL where all sources are held up.
-- A source's lock is rightly held for as long as its upstream takes to answer, so a writer that still beats is not named for it.
CREATE FUNCTION udl_blockers() RETURNS TABLE (source_key bigint, message text)
LANGUAGE sql SET search_path FROM CURRENT AS $$
    WITH locks AS MATERIALIZED (SELECT * FROM udl_advisory_locks())
    SELECT CASE WHEN held.class = 7695469 THEN held.key END,
           concat('writes are held up by Postgres process ', a.pid,
                  ' (', concat_ws(', ', nullif(a.application_name, ''), 'user ' || a.usename, 'from ' || host(a.client_addr), a.state), ')',
                  ', which holds ', CASE held.class WHEN 7695469 THEN 'the source''s lock' ELSE 'the numbering lock' END,
                  '; SELECT pg_terminate_backend(', a.pid, ') ends it')
    FROM locks held JOIN pg_stat_activity a USING (pid)
    CROSS JOIN LATERAL (SELECT clock_timestamp() - interval '5 seconds' AS long_ago) t
    CROSS JOIN LATERAL (
        SELECT EXISTS (SELECT FROM locks w WHERE (w.class, w.key) = (held.class, held.key) AND w.waitstart < t.long_ago) AS awaited,
               EXISTS (SELECT FROM locks m JOIN writer_beats b ON b.token = m.key
                       WHERE m.class = 7695480 AND m.pid = held.pid AND b.beat_at > t.long_ago) AS beating
    ) signs
    WHERE held.granted AND CASE
        WHEN (held.class, held.key) = (7695468, 0) THEN awaited OR a.state_change < t.long_ago
        WHEN held.class = 7695469 THEN awaited AND NOT beating
    END
$$;

-- Where a fifth of the products went, or fell to price 0, within the last hour. owner is the nodes' source.
CREATE FUNCTION udl_mass_changes() RETURNS TABLE (owner text, message text)
LANGUAGE sql SET search_path FROM CURRENT AS $$
    SELECT DISTINCT ON (l.source) l.source,
           concat('of ', l.gone + rest.products, ' products', ' in the store view ' || nullif(l.scope, ''), ', ',
                  concat_ws(' and ', nullif(l.gone, 0) || ' went', nullif(l.free, 0) || ' fell to price 0'), ' within the last hour')
    FROM (
        SELECT source, scope, count(*) FILTER (WHERE gone) AS gone, count(*) FILTER (WHERE NOT gone) AS free
        FROM product_losses WHERE lost_at > clock_timestamp() - interval '1 hour' GROUP BY source, scope
    ) l
    -- Counting stops once there are too many for a fifth, so that a few losses in a large shop are cheap to judge.
    CROSS JOIN LATERAL (
        SELECT count(*) AS products FROM (
            SELECT FROM product_index p WHERE p.source = l.source AND p.scope = l.scope LIMIT 5 * (l.gone + l.free) + 1) counted
    ) rest
    WHERE 5 * (l.gone + l.free) >= l.gone + rest.products
    ORDER BY l.source, l.gone + l.free DESC, l.scope
$$;
-- +goose StatementEnd

CREATE TRIGGER note_gone AFTER DELETE ON product_index REFERENCING OLD TABLE AS old_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_note_products_gone();
CREATE TRIGGER note_back AFTER INSERT ON product_index REFERENCING NEW TABLE AS new_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_note_products_back();
CREATE TRIGGER note_zero_price AFTER UPDATE ON product_index FOR EACH ROW
    WHEN ((OLD.min_price = 0) IS DISTINCT FROM (NEW.min_price = 0)) EXECUTE FUNCTION udl_note_zero_price();

-- The merged catalogue's products belong to all the sources that feed it.
CREATE VIEW sync_alerts AS
SELECT s.name AS source, 'blocked'::text AS kind, b.message::text AS message
FROM udl_blockers() b JOIN sources s ON b.source_key IS NULL OR b.source_key = hashtext(s.name)::bigint & 4294967295
WHERE s.enabled
UNION ALL
SELECT s.name, 'mass_change'::text, m.message::text
FROM udl_mass_changes() m JOIN sources s ON s.name = m.owner OR (m.owner = 'catalog' AND s.type IN ('catalog', 'magento'))
WHERE s.enabled;
