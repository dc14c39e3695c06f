-- The state of syncing. All work that is owed lives here, and River jobs only
-- wake a worker, so a lost or orphaned job loses nothing.

-- +goose Up

CREATE TABLE sources (
    name              text COLLATE "C" PRIMARY KEY,
    type              text NOT NULL,
    installation      uuid NOT NULL DEFAULT gen_random_uuid(),
    pulls             boolean NOT NULL,
    paused            boolean NOT NULL,
    enabled           boolean NOT NULL,
    -- What is mirrored and how much of it shows. An instance with other settings writes nothing.
    settings          jsonb NOT NULL,
    -- The settings changed since the last full sync, and if withheld, towards showing less.
    reconfigured      boolean NOT NULL DEFAULT false,
    withheld          boolean NOT NULL DEFAULT false,
    locales           jsonb,
    poll              interval,
    reconcile         interval,

    -- A request is met by a sync that began after it, so these are start times.
    requested_at      timestamptz,
    full_requested_at timestamptz,
    synced_at         timestamptz,
    full_synced_at    timestamptz,
    not_before        timestamptz NOT NULL DEFAULT now(),

    -- The full sync in progress.
    run_started_at    timestamptz,
    checkpoint        jsonb,
    run_changes       bigint NOT NULL DEFAULT 0,
    phase             text NOT NULL DEFAULT '',
    progress_done     bigint NOT NULL DEFAULT 0,
    progress_total    bigint NOT NULL DEFAULT 0,

    failures          integer NOT NULL DEFAULT 0,
    last_error        text NOT NULL DEFAULT '',
    last_error_at     timestamptz,
    warnings          text[] NOT NULL DEFAULT '{}',
    -- How many changes the latest reconcile made, and all of them together.
    drift_repaired    bigint NOT NULL DEFAULT 0,
    drift_total       bigint NOT NULL DEFAULT 0
);

-- A source's private values, such as watermarks and sync tokens.
CREATE TABLE source_state (
    source text COLLATE "C" NOT NULL REFERENCES sources ON DELETE CASCADE,
    name   text COLLATE "C" NOT NULL,
    value  text NOT NULL,
    PRIMARY KEY (source, name)
);

CREATE SEQUENCE pending_marks;

-- Keys to look up. One row a key is the de-duplication.
CREATE TABLE pending_keys (
    source          text COLLATE "C" NOT NULL REFERENCES sources ON DELETE CASCADE,
    kind            text COLLATE "C" NOT NULL,
    key             text COLLATE "C" NOT NULL,
    -- Renewed by every mark. A look-up clears only the mark that it read, so a later one survives it.
    mark            bigint NOT NULL DEFAULT nextval('pending_marks'),
    sweep           boolean NOT NULL DEFAULT false,
    -- Webhook keys wait for a quiet period and are read again if the read seems to have lagged.
    webhook         boolean NOT NULL DEFAULT false,
    hinted_at       timestamptz,
    first_marked_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    last_marked_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    due_at          timestamptz NOT NULL DEFAULT clock_timestamp(),
    rechecks        integer NOT NULL DEFAULT 0,
    failures        integer NOT NULL DEFAULT 0,
    last_error      text NOT NULL DEFAULT '',
    PRIMARY KEY (source, kind, key)
);

CREATE INDEX pending_keys_order ON pending_keys (source, sweep, failures, due_at);

-- Entities looked up since the running full sync began. The export may be older, so the merge leaves them alone.
CREATE TABLE looked_up (
    source text COLLATE "C" NOT NULL REFERENCES sources ON DELETE CASCADE,
    entity text COLLATE "C" NOT NULL,
    PRIMARY KEY (source, entity)
);

-- Documents as their source wrote them, naming nodes that may be hidden. Never
-- served: nodes holds them with those names taken out.
CREATE TABLE raw_documents (
    id     text COLLATE "C" PRIMARY KEY,
    type   text COLLATE "C" NOT NULL,
    source text COLLATE "C" NOT NULL,
    scope  text COLLATE "C" NOT NULL,
    entity text COLLATE "C" NOT NULL,
    data   jsonb NOT NULL,
    wants  text[] COLLATE "C" NOT NULL
);

CREATE INDEX raw_documents_entity ON raw_documents (source, entity);
CREATE INDEX raw_documents_wants ON raw_documents USING gin (wants) WITH (gin_pending_list_limit = 256);

-- The nodes of a disabled source that cannot be pulled again, until it is enabled.
CREATE TABLE withdrawn_nodes (
    id     text COLLATE "C" PRIMARY KEY,
    type   text COLLATE "C" NOT NULL,
    source text COLLATE "C" NOT NULL REFERENCES sources ON DELETE CASCADE,
    scope  text COLLATE "C" NOT NULL,
    entity text COLLATE "C" NOT NULL,
    data   jsonb NOT NULL
);

CREATE VIEW sync_status AS
SELECT s.name AS source,
       s.type,
       (CASE WHEN NOT s.enabled THEN 'disabled'
             WHEN s.paused THEN 'paused'
             WHEN s.failures > 0 THEN 'failing'
             WHEN s.run_started_at IS NOT NULL THEN 'syncing'
             WHEN s.pulls AND s.full_synced_at IS NULL THEN 'initializing'
             ELSE 'idle'
        END)::text AS state,
       (s.enabled AND NOT s.withheld AND (NOT s.pulls OR s.full_synced_at IS NOT NULL))::boolean AS ready,
       s.phase,
       s.progress_done,
       s.progress_total,
       s.synced_at AS last_sync_at,
       s.full_synced_at AS last_full_sync_at,
       p.pending_keys,
       p.failing_keys,
       p.oldest_pending_seconds,
       s.drift_repaired,
       s.drift_total,
       s.last_error,
       s.last_error_at,
       (s.warnings || ARRAY(
           SELECT 'its settings changed what may be shown, so nothing is served until a full sync, which a paused source never runs'
           WHERE s.withheld AND s.enabled))::text[] AS warnings
FROM sources s
CROSS JOIN LATERAL (
    SELECT count(*) AS pending_keys,
           count(*) FILTER (WHERE k.failures > 0) AS failing_keys,
           coalesce(extract(epoch FROM clock_timestamp() - min(k.first_marked_at)), 0)::float8 AS oldest_pending_seconds
    FROM pending_keys k
    WHERE k.source = s.name AND (k.rechecks = 0 OR k.failures > 0)
) p;

-- +goose StatementBegin
-- Whether a batch or a sync is about to write. Outbound webhooks wait for it.
CREATE FUNCTION udl_landing() RETURNS boolean
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT EXISTS (
        SELECT FROM sources s
        WHERE s.enabled AND NOT s.paused AND (
            (s.run_started_at IS NOT NULL AND s.failures = 0)
            OR EXISTS (SELECT FROM pending_keys k WHERE k.source = s.name AND k.rechecks = 0 AND k.failures = 0)))
$$;

CREATE FUNCTION udl_require_pulling(source_name text) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    s sources;
BEGIN
    SELECT * INTO s FROM sources WHERE name = source_name;
    IF NOT FOUND THEN
        RAISE 'unknown source "%"; the sources are: %', source_name,
            (SELECT coalesce(string_agg(name, ', ' ORDER BY name), 'none') FROM sources)
            USING ERRCODE = 'no_data_found';
    ELSIF NOT s.pulls THEN
        RAISE 'source "%" is pushed to, so it has nothing to sync from', source_name
            USING ERRCODE = 'object_not_in_prerequisite_state';
    ELSIF s.paused OR NOT s.enabled THEN
        RAISE 'source "%" is paused or disabled; change that in the config first', source_name
            USING ERRCODE = 'object_not_in_prerequisite_state';
    END IF;
END $$;

CREATE FUNCTION udl_wake(job_kind text, source_name text) RETURNS bigint
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    job_id bigint;
BEGIN
    INSERT INTO river_job (kind, args, max_attempts)
    VALUES (job_kind, jsonb_build_object('name', source_name), 1)
    RETURNING id INTO job_id;
    PERFORM pg_notify(current_schema() || '.river_insert', '{"queue":"default"}');
    RETURN job_id;
END $$;

-- Queues a sync and returns its job's id.
CREATE FUNCTION udl_resync(source_name text, mode text DEFAULT 'delta') RETURNS bigint
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF coalesce(lower(mode), '') NOT IN ('delta', 'full') THEN
        RAISE 'unknown mode "%"; use delta or full', mode USING ERRCODE = 'invalid_parameter_value';
    END IF;
    PERFORM udl_require_pulling(source_name);
    UPDATE sources
    SET requested_at = clock_timestamp(),
        full_requested_at = CASE WHEN lower(mode) = 'full' THEN clock_timestamp() ELSE full_requested_at END,
        not_before = now()
    WHERE name = source_name;
    RETURN udl_wake('sync', source_name);
END $$;

-- Queues a look-up of one entity and returns its job's id. The empty kind asks the source to parse the key.
CREATE FUNCTION udl_refresh(source_name text, entity text) RETURNS bigint
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM udl_require_pulling(source_name);
    IF coalesce(octet_length(btrim(entity)), 0) NOT BETWEEN 1 AND 1024 THEN
        RAISE 'the entity must be an upstream id of at most 1024 bytes' USING ERRCODE = 'invalid_parameter_value';
    END IF;
    INSERT INTO pending_keys (source, kind, key) VALUES (source_name, '', btrim(entity))
    ON CONFLICT (source, kind, key) DO UPDATE SET mark = excluded.mark, due_at = excluded.due_at;
    RETURN udl_wake('batch', source_name);
END $$;
-- +goose StatementEnd
