-- name: LockFollower :exec
SELECT pg_advisory_xact_lock(7695473, 0);

-- name: StartFollowing :execrows
INSERT INTO follower_state DEFAULT VALUES ON CONFLICT DO NOTHING;

-- name: StopFollowing :exec
DELETE FROM follower_state;

-- name: FollowerState :one
SELECT f.feed_cursor, f.loaded_at, f.synced_at, f.last_error,
       (f.local_seq <> (SELECT max(seq) FROM commits))::boolean AS edited
FROM follower_state f;

-- name: OwnSources :many
SELECT name FROM sources ORDER BY name;

-- name: SaveFollowerPosition :exec
UPDATE follower_state
SET feed_cursor = @feed_cursor, local_seq = (SELECT max(seq) FROM commits), synced_at = clock_timestamp(), last_error = '',
    loaded_at = CASE WHEN @loaded::boolean THEN clock_timestamp() ELSE loaded_at END;

-- name: SaveFollowerError :exec
UPDATE follower_state SET last_error = @last_error;

-- name: DeleteUnfollowedNodes :execrows
DELETE FROM nodes n WHERE NOT EXISTS (SELECT FROM followed_changes c WHERE c.id = n.id);

-- name: ApplyFollowedDeletions :execrows
-- A node's type, source and scope cannot be updated, so one that differs in them is replaced.
DELETE FROM nodes n USING followed_changes c
WHERE c.id = n.id AND (c.node IS NULL OR (c.type, c.source, c.scope) <> (n.type, n.source, n.scope));

-- name: ApplyFollowedNodes :execrows
INSERT INTO nodes (id, type, source, scope, entity, data)
SELECT c.id, c.type, c.source, c.scope, c.entity,
       CASE WHEN c.node #> '{internal,shadowed}' IS NULL THEN c.node - 'internal'
            ELSE jsonb_set(c.node, '{internal}', c.node #> '{internal,shadowed}') END
FROM followed_changes c
WHERE c.node IS NOT NULL AND (SELECT n.digest = c.digest AND n.entity = c.entity FROM nodes n WHERE n.id = c.id) IS NOT TRUE
ON CONFLICT (id) DO UPDATE SET data = excluded.data, entity = excluded.entity;
