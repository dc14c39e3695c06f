-- name: RequestRefresh :one
SELECT udl_refresh(@name::text, @entity::text)::bigint;
