-- +goose Up

-- Every search in a country reads that country's rows, and each page of the table has only a few of them.
DROP INDEX product_prices_country;
CREATE INDEX product_prices_country ON product_prices (country, product) INCLUDE (min_price, max_price);
