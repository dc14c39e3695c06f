SELECT node_id, node_type, source, deleted_at FROM deletions;
