-- Scratch tables for the last step of a full sync. They last for its
-- transaction, so a crash leaves nothing half staged. sqlc reads this file too.

CREATE TEMP TABLE staged_parts (
    line   bigint NOT NULL,
    id     text COLLATE "C",
    parent text COLLATE "C",
    body   bytea NOT NULL
) WITH (toast_tuple_target = 8160) ON COMMIT DROP;

CREATE TEMP TABLE staged_entities (
    entity  text COLLATE "C" NOT NULL,
    version bigint NOT NULL
) ON COMMIT DROP;

CREATE TEMP TABLE staged_nodes (
    id      text COLLATE "C" NOT NULL,
    type    text COLLATE "C" NOT NULL,
    scope   text COLLATE "C" NOT NULL,
    entity  text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    -- Parsed only where there is a stored document to compare it with.
    data    text NOT NULL,
    wants   text[] COLLATE "C",
    -- The on-demand nodes that it may refer to.
    demands text[] COLLATE "C"
) WITH (toast_tuple_target = 8160) ON COMMIT DROP;

CREATE TEMP TABLE staged_differences (
    entity text COLLATE "C" PRIMARY KEY
) ON COMMIT DROP;

-- The on-demand entities that each differing entity refers to.
CREATE TEMP TABLE staged_demands (
    entity   text COLLATE "C" NOT NULL,
    demanded text COLLATE "C" NOT NULL
) ON COMMIT DROP;

CREATE TEMP TABLE staged_slices (
    entity text COLLATE "C" NOT NULL,
    slice  integer NOT NULL
) ON COMMIT DROP;

SET LOCAL work_mem = '64MB';
-- The merge joins whole tables, so a small sample plans it as well as a large one.
SET LOCAL default_statistics_target = 10;
SET LOCAL cursor_tuple_fraction = 1;
