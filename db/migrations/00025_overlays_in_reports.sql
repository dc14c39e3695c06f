-- Overlays as reports, the history and outbound webhooks see them.

-- +goose Up

-- +goose StatementBegin
-- The values of a translation's patch by their dotted paths. An item of a list is named by what it is matched on.
CREATE FUNCTION udl_patch_values(patch jsonb) RETURNS TABLE (key text, value text)
LANGUAGE sql IMMUTABLE PARALLEL SAFE SET search_path FROM CURRENT AS $$
    WITH RECURSIVE parts (path, part) AS (
        SELECT NULL::text, udl_json_object(patch)
        UNION ALL
        SELECT concat_ws('.', path, name), inner_part FROM parts CROSS JOIN LATERAL (
            SELECT member.key, member.value FROM jsonb_each(udl_json_object(part) - '_match') member
            UNION ALL
            SELECT concat_ws('.', item #>> '{_match,namespace}', (SELECT min(m.value) FROM jsonb_each_text(udl_json_object(item -> '_match') - 'namespace') m)), item
            FROM jsonb_array_elements(udl_json_list(part)) item WHERE item -> '_match' IS NOT NULL
        ) below (name, inner_part)
    )
    SELECT path, part #>> '{}' FROM parts WHERE jsonb_typeof(part) <> 'object' AND part -> 0 -> '_match' IS NULL
$$;

-- Gives an overlay's entry the names of its owner. A change of prices becomes an entry for each variant that it
-- concerns, with fields such as price@DE, since the whole document twice would be many times larger.
CREATE FUNCTION udl_record_overlay() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off AS $$
DECLARE
    owner text COLLATE "C" := udl_overlay_owner(NEW.node_id);
BEGIN
    SELECT known.handle, known.title INTO NEW.handle, NEW.title FROM (
        SELECT names.* FROM nodes n, udl_history_names(n.type, n.source, n.handle, n.data) names WHERE n.id = owner
        UNION ALL
        (SELECT h.handle, h.title FROM history_entries h WHERE h.node_id = owner ORDER BY h.seq DESC)
    ) known LIMIT 1;
    IF NEW.event <> 'updated' OR split_part(NEW.node_id, ':', 2) <> 'ShopifyPrices' THEN
        RETURN NEW;
    END IF;
    INSERT INTO history_entries (seq, changed_at, started_at, draft, node_id, handle, sku, title, event, cause, old_fields, new_fields)
    SELECT NEW.seq, NEW.changed_at, NEW.started_at, NEW.draft, changed.id, NEW.handle, (SELECT n.sku FROM nodes n WHERE n.id = changed.id),
           NEW.title, 'updated', NEW.cause, changed.was, changed.now
    FROM (
        SELECT split_part(owner, ':', 1) || ':ShopifyProductVariant::ProductVariant/' || left(variant.key, 64) AS id,
               jsonb_object_agg(field || '@' || country.key, money.was) AS was, jsonb_object_agg(field || '@' || country.key, money.now) AS now
        FROM jsonb_each(udl_json_object(NEW.new_fields -> 'countries')) country
        CROSS JOIN LATERAL (SELECT NEW.old_fields -> 'countries' -> country.key AS value OFFSET 0) earlier
        CROSS JOIN LATERAL jsonb_each(udl_json_object(country.value -> 'variants')) variant
        CROSS JOIN unnest(ARRAY['price', 'compareAtPrice', 'unitPrice']) field
        CROSS JOIN LATERAL (
            SELECT CASE WHEN earlier.value -> 'variants' -> variant.key ? field THEN jsonb_build_object(
                       'amount', earlier.value -> 'variants' -> variant.key -> field, 'currencyCode', earlier.value -> 'currencyCode') END AS was,
                   CASE WHEN variant.value ? field THEN jsonb_build_object(
                       'amount', variant.value -> field, 'currencyCode', country.value -> 'currencyCode') END AS now) money
        -- A price that appears with its variant or its country has replaced none.
        WHERE earlier.value <> country.value AND earlier.value -> 'variants' ? variant.key AND money.was IS DISTINCT FROM money.now
        GROUP BY 1
    ) changed;
    RETURN NULL;
END $$;

CREATE FUNCTION udl_log_places() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO place_changes VALUES (NEW.source, NEW.seq) ON CONFLICT (source) DO UPDATE SET seq = excluded.seq;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER record_overlay BEFORE INSERT ON history_entries
    FOR EACH ROW WHEN (split_part(NEW.node_id, ':', 2) IN ('ShopifyPrices', 'ShopifyExclusion', 'ShopifyTranslation'))
    EXECUTE FUNCTION udl_record_overlay();

-- The number of the last change to each shop's countries or languages. Every page may show those, in a menu or its links.
CREATE TABLE place_changes (
    source text COLLATE "C" PRIMARY KEY,
    seq    bigint NOT NULL
);

-- A shop that only reports its one country and language has changed no page.
CREATE TRIGGER log_places AFTER UPDATE ON nodes
    FOR EACH ROW WHEN (NEW.type = 'UdlSource' AND OLD.data @> '{"type": "shopify", "ready": true}'
        AND (OLD.data -> 'countries', OLD.data -> 'locales') IS DISTINCT FROM (NEW.data -> 'countries', NEW.data -> 'locales')
        AND coalesce(OLD.data #> '{countries,1}', OLD.data #> '{locales,1}', NEW.data #> '{countries,1}', NEW.data #> '{locales,1}') IS NOT NULL)
    EXECUTE FUNCTION udl_log_places();

-- The types of node that read differently when this node changes: its own, and for an overlay those that it is applied to.
CREATE FUNCTION udl_affected_types(id text, type text) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN type = 'ShopifyExclusion' THEN ARRAY[type, 'ShopifyProduct', 'ShopifyProductVariant', 'ShopifyCollection']
            WHEN type NOT IN ('ShopifyPrices', 'ShopifyTranslation') THEN ARRAY[type]
            WHEN starts_with(split_part(id, ':', 4), 'Product/') THEN ARRAY[type, 'ShopifyProduct', 'ShopifyProductVariant']
            ELSE ARRAY[type, split_part(udl_overlay_owner(id), ':', 2)] END;

-- A catalogue product's price is its final one.
CREATE OR REPLACE VIEW price_history AS
SELECT h.sku,
       h.node_id,
       split_part(h.node_id, ':', 3)::text AS scope,
       nullif(split_part(f.field, '@', 2), '')::text AS country,
       nullif(coalesce(p.new ->> 'currencyCode', p.old ->> 'currencyCode'), '')::text AS currency,
       udl_number(p.old ->> 'amount') AS old_price,
       udl_number(p.new ->> 'amount') AS new_price,
       h.cause,
       h.changed_at,
       h.handle,
       h.title,
       nullif(p.old ->> 'currencyCode', '')::text AS old_currency,
       h.seq
FROM history_entries h
CROSS JOIN LATERAL jsonb_object_keys(h.old_fields || h.new_fields) AS f (field)
CROSS JOIN LATERAL (
    SELECT coalesce(h.old_fields -> f.field -> 'final', h.old_fields -> f.field) AS old,
           coalesce(h.new_fields -> f.field -> 'final', h.new_fields -> f.field) AS new
) p
WHERE h.event = 'updated' AND split_part(h.node_id, ':', 2) IN ('ShopifyProductVariant', 'CatalogProduct') AND split_part(f.field, '@', 1) = 'price'
  AND (udl_number(p.old ->> 'amount'), p.old ->> 'currencyCode') IS DISTINCT FROM (udl_number(p.new ->> 'amount'), p.new ->> 'currencyCode');

-- A row for each variant in each country that shows it. The country is NULL where the source does not report its default one.
CREATE VIEW shopify_prices AS
SELECT v.shopify_id AS variant_id,
       offer.country,
       udl_number(offer.amounts ->> 'price') AS price,
       udl_number(offer.amounts ->> 'compareAtPrice') AS compare_at_price,
       offer.currency,
       udl_number(offer.amounts ->> 'unitPrice') AS unit_price,
       v.data #>> '{product,shopifyId}' AS product_id,
       v.source
FROM nodes v
LEFT JOIN nodes profile ON profile.type = 'UdlSource' AND profile.source = v.source
CROSS JOIN LATERAL (
    SELECT jsonb_path_query_first(profile.data, 'lax $.countries[*] ? (@.default == true).code') #>> '{}' AS country,
           v.data #>> '{price,currencyCode}' AS currency,
           jsonb_build_object('price', v.data #> '{price,amount}', 'compareAtPrice', v.data #> '{compareAtPrice,amount}',
                              'unitPrice', v.data #> '{unitPrice,amount}') AS amounts
    UNION ALL
    SELECT c.key, c.value ->> 'currencyCode', c.value -> 'variants' -> split_part(v.id, '/', 2)
    FROM nodes p, jsonb_each(udl_json_object(p.data -> 'countries')) c
    WHERE p.id = udl_overlay_id(udl_variant_product(v.source, v.data), 'ShopifyPrices', '')
) offer
WHERE v.type = 'ShopifyProductVariant' AND offer.amounts IS NOT NULL AND NOT EXISTS (
    SELECT FROM product_exclusions x WHERE x.product = udl_variant_product(v.source, v.data) AND (x.country = offer.country OR offer.country IS NULL));

-- A row for each translated value. The country is NULL unless the value is a market's own.
CREATE VIEW shopify_translations AS
SELECT ('gid://shopify/' || split_part(t.id, ':', 4))::text AS owner_id,
       t.locale,
       part.country,
       translated.key::text AS key,
       translated.value::text AS value,
       t.source
FROM (
    SELECT id, source, scope::text AS locale, data FROM nodes WHERE type = 'ShopifyTranslation'
    UNION ALL
    SELECT id, source, own.key, own.value FROM nodes, jsonb_each(udl_json_object(data -> 'translations')) own WHERE type = 'ShopifyFile'
) t
CROSS JOIN LATERAL (
    SELECT NULL::text AS country, t.data -> 'patch' AS patch
    UNION ALL
    SELECT country, market -> 'patch'
    FROM jsonb_array_elements(udl_json_list(t.data -> 'markets')) market, jsonb_array_elements_text(udl_json_list(market -> 'countries')) country
) part
CROSS JOIN LATERAL udl_patch_values(part.patch) AS translated (key, value);
