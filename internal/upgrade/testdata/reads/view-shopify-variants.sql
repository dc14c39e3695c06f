SELECT source, shopify_id, product_id, position, sku, barcode, title, price, compare_at_price, available, inventory_quantity
FROM shopify_variants
WHERE sku LIKE 'FIELD-%';
