SELECT source, owner_id, namespace, key, type, value
FROM shopify_metafields
WHERE key NOT IN ('care', 'material');
