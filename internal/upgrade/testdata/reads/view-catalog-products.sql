SELECT id, store_view, sku, name, regular_price, final_price, in_stock, currency, type, url_key, listed
FROM catalog_products
WHERE store_view = 'de';
