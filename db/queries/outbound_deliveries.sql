-- name: LogDelivery :one
INSERT INTO outbound_deliveries (target, webhook_id, payload, replay, status, error, duration_ms)
VALUES (@target, @webhook_id, @payload, @replay, @status, @error, @duration_ms)
RETURNING *;

-- name: PruneDeliveries :exec
DELETE FROM outbound_deliveries old
WHERE old.ended_at < now() - make_interval(days => @keep_days::int)
   OR (old.target = @target AND old.id <= (
        SELECT kept.id FROM outbound_deliveries kept WHERE kept.target = @target ORDER BY kept.id DESC OFFSET @keep_rows::int LIMIT 1));

-- name: RecentDeliveries :many
SELECT * FROM outbound_deliveries ORDER BY id DESC LIMIT @row_limit::bigint;

-- name: DeliveryByID :one
SELECT * FROM outbound_deliveries WHERE id = @id;
