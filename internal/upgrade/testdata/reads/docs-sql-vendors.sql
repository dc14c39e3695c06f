SELECT vendor, count(*) AS products, min(min_price) AS cheapest, max(max_price) AS dearest
FROM shopify_products
GROUP BY vendor
ORDER BY products DESC;
