-- What a follower has downloaded and not yet applied. sqlc reads this file too.

CREATE TEMP TABLE followed_changes (
    id     text COLLATE "C" NOT NULL,
    type   text COLLATE "C" NOT NULL,
    source text COLLATE "C" NOT NULL,
    scope  text COLLATE "C" NOT NULL,
    entity text COLLATE "C" NOT NULL,
    digest text NOT NULL,
    -- As the feed sent it, and NULL for a deletion.
    node   jsonb
) ON COMMIT DROP;
