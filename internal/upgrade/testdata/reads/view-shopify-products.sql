SELECT source, shopify_id, handle, title, vendor, product_type, tags, status, published, min_price, max_price, currency,
       available, image_url, created_at, updated_at
FROM shopify_products
WHERE vendor = 'Common Acre' OR status <> 'ACTIVE';
