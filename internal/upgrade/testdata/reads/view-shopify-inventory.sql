SELECT source, variant_id, location_id, location_name, available
FROM shopify_inventory
WHERE available < 8;
