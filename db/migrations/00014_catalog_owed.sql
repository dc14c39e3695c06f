-- +goose Up

-- The entities whose nodes must be projected again. A change that reaches too many nodes for one short transaction
-- records them here, and each later step removes the ones that it writes, so a kill loses nothing.
CREATE TABLE catalog_owed (
    entity text COLLATE "C" PRIMARY KEY
);

-- The rules for prices, stock, clashing SKUs and attributes have changed, so every stored entity is owed.
INSERT INTO catalog_owed SELECT entity FROM catalog_layers WHERE split_part(entity, ':', 2) <> 'variants';

-- This is the new default. It reaches a source that has left the config too; one that turns it off is reset at start.
UPDATE catalog_sources SET settings = settings || '{"describedOnly": true}';
