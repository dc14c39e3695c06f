-- name: DatabaseFacts :one
-- What `udl check` needs to know, before any migration has run.
SELECT current_setting('transaction_read_only')::boolean AS read_only,
       current_setting('server_encoding')::text AS encoding,
       coalesce(has_schema_privilege(current_schema(), 'CREATE'), false)::boolean AS may_create,
       (SELECT count(*) = 2 FROM pg_catalog.pg_available_extensions WHERE name IN ('pg_trgm', 'unaccent'))::boolean AS has_extensions;
