CREATE PUBLICATION udl_nodes FOR TABLE nodes (id, type, source, scope, data, updated_at);
