-- name: SetCause :exec
SELECT set_config('udl.cause', @cause::text, true), set_config('udl.cause_started', @started_at::text, true);

-- name: CurrentCause :one
SELECT current_setting('udl.cause')::text;

-- name: SetHistoryTTL :exec
UPDATE history_settings SET ttl = make_interval(secs => @ttl_seconds::float8) WHERE ttl <> make_interval(secs => @ttl_seconds::float8);

-- name: PurgeHistory :exec
DELETE FROM history_entries WHERE changed_at < now() - (SELECT ttl FROM history_settings);

-- name: ForgetHistory :exec
SELECT udl_delete_forgotten_history(@source::text, @source_type::text);

-- name: PurgeOwedHistory :exec
SELECT udl_purge_owed_history();

-- name: NodesKnownAs :many
-- The nodes that have or once had a handle or SKU, and the variants of such a product, whose history may know it by another handle.
WITH named AS (
    SELECT id FROM nodes WHERE handle = @name::text OR sku = @name::text
    UNION
    SELECT node_id FROM history_entries WHERE handle = @name::text OR sku = @name::text
)
SELECT id FROM named
UNION
SELECT variant.id FROM nodes product JOIN nodes variant ON variant.source = product.source AND variant.entity = product.entity
WHERE product.id IN (SELECT id FROM named) AND product.type = 'ShopifyProduct' AND product.entity <> '' AND variant.type = 'ShopifyProductVariant';

-- name: HistoryOfNodes :one
-- Each list holds the latest rows of its view, the newest first.
SELECT jsonb_build_object(
    'changes', (SELECT coalesce(jsonb_agg(h), '[]') FROM (
        SELECT changed_at AS "changedAt", node_id AS "nodeId", node_type AS "nodeType", scope, handle, sku, title, event, field,
               old_value AS "oldValue", new_value AS "newValue", cause
        FROM node_history n WHERE n.node_id = ANY(@ids::text[]) AND n.changed_at >= @since::timestamptz
        ORDER BY n.seq DESC, n.field DESC LIMIT @row_limit::int) h),
    'prices', (SELECT coalesce(jsonb_agg(h), '[]') FROM (
        SELECT changed_at AS "changedAt", node_id AS "nodeId", sku, currency AS unit, old_price AS old, new_price AS new
        FROM price_history p WHERE p.node_id = ANY(@ids::text[]) AND p.changed_at >= @since::timestamptz AND p.country IS NULL
        ORDER BY p.seq DESC LIMIT @row_limit::int) h),
    'stock', (SELECT coalesce(jsonb_agg(h), '[]') FROM (
        SELECT changed_at AS "changedAt", node_id AS "nodeId", sku,
               CASE WHEN coalesce(old_quantity, new_quantity) IS NULL THEN 'available' ELSE 'items' END AS unit,
               CASE WHEN coalesce(old_quantity, new_quantity) IS NULL THEN was_available::int ELSE old_quantity END AS old,
               CASE WHEN coalesce(old_quantity, new_quantity) IS NULL THEN available::int ELSE new_quantity END AS new
        FROM stock_history s WHERE s.node_id = ANY(@ids::text[]) AND s.changed_at >= @since::timestamptz
        ORDER BY s.seq DESC LIMIT @row_limit::int) h))::jsonb;
