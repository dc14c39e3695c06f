-- name: DatabaseFacts :one
-- What `udl check` needs to know, before any migration has run.
SELECT current_setting('transaction_read_only')::boolean AS read_only,
       coalesce(has_schema_privilege(current_schema(), 'CREATE'), false)::boolean AS may_create,
       has_database_privilege(current_database(), 'TEMPORARY')::boolean AS may_stage;
