-- +goose Up

-- The queue holds a copy of each differing document for a few minutes. Logging it would double a first sync's WAL.
-- A crash or a failover empties it, and the sync then downloads its exports again and queues what still differs.
ALTER TABLE merge_queue SET UNLOGGED;
INSERT INTO merge_queue (source, slice, entity) SELECT source, -1, '' FROM merges;

-- Each slice searches this index for about a thousand ids, and would compare each with every pending entry.
ALTER INDEX raw_documents_wants SET (fastupdate = off);
ALTER INDEX raw_documents_wants RESET (gin_pending_list_limit);

-- No query selects nodes by digest.
ALTER TABLE nodes ALTER digest SET STATISTICS 0;
