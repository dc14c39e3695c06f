-- What lists and searches need of a shop's overlays: prices and publication by country, and products as each language
-- has them. A shop with one country and one language has no rows here.

-- +goose Up

SELECT udl_lock_numbering();

-- The id of the node that an overlay belongs to. model.OverlayOwner does the same.
CREATE FUNCTION udl_overlay_owner(id text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN split_part(id, ':', 1) || ':Shopify' || split_part(split_part(id, ':', 4), '/', 1) || '::' || split_part(id, ':', 4);

CREATE FUNCTION udl_overlay_id(owner text, type text, locale text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN split_part(owner, ':', 1) || ':' || type || ':' || locale || ':' || split_part(owner, ':', 4);

-- The id of a variant's product.
CREATE FUNCTION udl_variant_product(source text, data jsonb) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN source || ':ShopifyProduct::' || substr(data #>> '{product,shopifyId}', length('gid://shopify/') + 1);

CREATE FUNCTION udl_json_object(value jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN jsonb_typeof(value) = 'object' THEN value ELSE '{}' END;

CREATE INDEX nodes_translation_owner ON nodes (udl_overlay_owner(id)) WHERE type = 'ShopifyTranslation';

-- The countries that hide a product.
CREATE TABLE product_exclusions (
    product text COLLATE "C",
    country text COLLATE "C",
    PRIMARY KEY (product, country)
);

-- A product's prices outside the default country.
CREATE TABLE product_prices (
    country   text COLLATE "C",
    product   text COLLATE "C",
    min_price numeric,
    max_price numeric,
    -- {"<variant's number>": [price, compare-at price]}
    variants  jsonb NOT NULL,
    PRIMARY KEY (product, country)
);

CREATE INDEX product_prices_country ON product_prices (country);

-- An edition is a listed product as a translation has it. Where no edition applies, the product's own rows are read.
CREATE TABLE product_editions (
    -- Negative, so that it is no product's.
    num     bigint PRIMARY KEY,
    id      text COLLATE "C" NOT NULL,
    source  text COLLATE "C" NOT NULL,
    -- "de", or where markets have their own words "de only AT CH" and "de except AT CH".
    scope   text COLLATE "C" NOT NULL,
    locale  text COLLATE "C" NOT NULL GENERATED ALWAYS AS (split_part(scope, ' ', 1)) STORED,
    -- What udl_option_wording gives.
    wording jsonb
);

CREATE INDEX product_editions_id ON product_editions (id, locale);
CREATE INDEX product_editions_locale ON product_editions (locale);

-- These three are to editions what product_index, product_fields and product_text are to products.
CREATE TABLE edition_index (
    LIKE product_index,
    locale text COLLATE "C" NOT NULL GENERATED ALWAYS AS (split_part(scope, ' ', 1)) STORED,
    PRIMARY KEY (num)
);

CREATE INDEX edition_index_id ON edition_index (id);
CREATE INDEX edition_index_default_order ON edition_index (locale, length(id), id);
CREATE INDEX edition_index_facets ON edition_index USING gin (facets);

CREATE TABLE edition_fields (LIKE product_fields, PRIMARY KEY (num));

CREATE TABLE edition_text (
    LIKE product_text,
    locale text COLLATE "C" NOT NULL GENERATED ALWAYS AS (split_part(scope, ' ', 1)) STORED,
    PRIMARY KEY (num)
) WITH (fillfactor = 85);

CREATE INDEX edition_text_words ON edition_text USING gin (words);
-- A search in the primary language, which has few editions or none, need not visit the other languages' matches.
CREATE INDEX edition_text_locale ON edition_text (locale);

-- Whether a country reads the edition with this scope.
CREATE FUNCTION udl_edition_applies(scope text, country text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (strpos(scope || ' ', ' ' || country || ' ') > 0) = (strpos(scope, ' only ') > 0);

DROP FUNCTION udl_product_indexer;

-- +goose StatementBegin
-- Applies a translation's patch. shopdoc.Apply does the same, and describes the form.
CREATE FUNCTION udl_patch(document jsonb, patch jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path FROM CURRENT AS $$
DECLARE
    nested text;
BEGIN
    IF patch IS NULL THEN
        RETURN document;
    ELSIF jsonb_typeof(patch) = 'object' AND jsonb_typeof(document) = 'object' THEN
        patch := patch - '_match';
        FOR nested IN SELECT key FROM jsonb_each(patch) WHERE jsonb_typeof(value) = 'object' OR value -> 0 ? '_match' LOOP
            patch := jsonb_set_lax(patch, ARRAY[nested], udl_patch(document -> nested, patch -> nested), true, 'delete_key');
        END LOOP;
        RETURN document || patch;
    ELSIF (jsonb_typeof(patch -> 0) = 'object' AND patch -> 0 ? '_match') IS NOT TRUE THEN
        RETURN patch;
    END IF;
    RETURN coalesce((
        SELECT jsonb_agg(udl_patch(item, (SELECT change FROM jsonb_array_elements(patch) change WHERE item @> (change -> '_match') LIMIT 1)) ORDER BY position)
        FROM jsonb_array_elements(udl_json_list(document)) WITH ORDINALITY items (item, position)), document);
END $$;

-- A document as a country reads it in the translation's language.
CREATE FUNCTION udl_translated(document jsonb, translation jsonb, country text) RETURNS jsonb
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN translation IS NULL THEN document ELSE udl_patch(udl_patch(document, translation -> 'patch'),
    jsonb_path_query_first(translation, 'lax $.markets[*] ? (@.countries == $country).patch', jsonb_build_object('country', country))) END;

-- For each of a product's options in turn: its facet, the facet in the translation, and the values by their originals.
-- It is null where the translation leaves the options alone.
CREATE FUNCTION udl_option_wording(options jsonb, translated jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path FROM CURRENT AS $$
BEGIN
    RETURN (
        SELECT jsonb_agg(jsonb_build_array(
                   'option:' || (option ->> 'name'), 'option:' || coalesce(translated -> (position::int - 1) ->> 'name', option ->> 'name'),
                   (SELECT jsonb_object_agg(value, translated -> (position::int - 1) -> 'values' -> (place::int - 1))
                    FROM jsonb_array_elements_text(udl_json_list(option -> 'values')) WITH ORDINALITY listed (value, place) WHERE value IS NOT NULL)
               ) ORDER BY position)
        FROM jsonb_array_elements(udl_json_list(options)) WITH ORDINALITY listed (option, position)
        WHERE options <> translated AND option ->> 'name' IS NOT NULL);
END $$;

-- The column variant_index.options in an edition's words.
CREATE FUNCTION udl_worded_options(options jsonb, wording jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    worded jsonb := '{}';
    value text;
BEGIN
    FOR i IN 0 .. jsonb_array_length(wording) - 1 LOOP
        value := options ->> (wording -> i ->> 0);
        IF value IS NOT NULL THEN
            worded := worded || jsonb_build_object(wording -> i ->> 1, coalesce(wording -> i -> 2 ->> value, value));
        END IF;
    END LOOP;
    RETURN worded;
END $$;

-- A variant's title in an edition's words, or null if none of its values is translated.
CREATE FUNCTION udl_worded_title(options jsonb, wording jsonb) RETURNS text
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
    SELECT CASE WHEN bool_or(worded <> value) THEN string_agg(coalesce(worded, value), ' / ' ORDER BY position) END
    FROM (SELECT position, options ->> (option ->> 0) AS value, option -> 2 ->> (options ->> (option ->> 0)) AS worded
          FROM jsonb_array_elements(wording) WITH ORDINALITY listed (option, position)) chosen
$$;

-- Whether a country hides a node: a product that it excludes, a variant of one, or a file that only those refer to.
-- An empty country stands for a default one that is not known yet, and hides what any country does.
CREATE FUNCTION udl_is_hidden(node_id text, in_country text) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    CASE split_part(node_id, ':', 2)
    WHEN 'ShopifyProduct' THEN
        RETURN EXISTS (SELECT FROM product_exclusions WHERE product = node_id COLLATE "C" AND in_country IN (country, ''));
    WHEN 'ShopifyProductVariant' THEN
        RETURN udl_is_hidden((SELECT udl_variant_product(source, data) FROM nodes WHERE id = node_id COLLATE "C"), in_country);
    WHEN 'ShopifyTranslation' THEN
        RETURN udl_is_hidden(udl_overlay_owner(node_id), in_country);
    WHEN 'ShopifyFile' THEN
        RETURN (SELECT bool_and(udl_is_hidden(id, in_country)) FROM nodes
                WHERE refs @> ARRAY[node_id COLLATE "C"] AND type <> 'ShopifyFile') IS TRUE;
    ELSE
        RETURN false;
    END CASE;
END $$;

-- The statement that indexes the products of type $1 among some rows of nodes. Their variants are indexed first.
-- It writes the three tables whose names begin with `tables`.
CREATE FUNCTION udl_product_indexer(node_rows text, mapping text, tables text DEFAULT 'product', variants text DEFAULT 'variant_index') RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT format($sql$
        WITH listings AS MATERIALIZED (
            SELECT n.num, n.id, n.type, n.source, n.scope, l.*, offered.*
            -- The empty path unpacks a large document once instead of once a key.
            FROM (SELECT created_seq AS num, id, type, source, scope, data #> '{}' AS data
                  FROM %1$s n WHERE type = $1 AND listed OFFSET 0) n
            CROSS JOIN LATERAL %2$I(n.data) l
            CROSS JOIN LATERAL (
                SELECT bool_or(v.available) AS variant_available, bool_or(NOT v.available) AS variant_sold_out,
                       array_agg(v.options) AS variant_options, array_agg(v.available) AS variant_availabilities,
                       string_agg(nullif(concat_ws(E'\n', v.sku, v.barcode), ''), E'\n' ORDER BY v.position) AS variant_codes
                FROM %4$s v WHERE v.product = n.id) offered
        ), pairs AS MATERIALIZED (
            -- What the variants say of a facet replaces what their product says.
            SELECT l.num, left(f.key, 128) COLLATE "C" AS name, left(v.item #>> '{}', 512) COLLATE "C" AS value, true AS available
            FROM listings l
            CROSS JOIN LATERAL jsonb_each(CASE WHEN jsonb_typeof(l.facets) = 'object' THEN l.facets END
                || CASE WHEN l.variant_available AND l.variant_sold_out THEN '{"availableForSale": [true, false]}'
                        WHEN l.variant_available IS NOT NULL THEN jsonb_build_object('availableForSale', l.variant_available) ELSE '{}' END) f
            CROSS JOIN LATERAL (SELECT jsonb_array_elements('[]' || f.value) AS item) v
            WHERE jsonb_typeof(v.item) IN ('string', 'number', 'boolean') AND (l.variant_options[1] ? f.key) IS NOT TRUE
            UNION ALL
            SELECT v.num, left(o.key, 128), left(o.value, 512), v.available
            FROM (SELECT num, unnest(variant_options) AS options, unnest(variant_availabilities) AS available FROM listings) v
            CROSS JOIN LATERAL jsonb_each_text(v.options) o
            WHERE o.value IS NOT NULL
        ), known AS MATERIALIZED (
            SELECT d.name, d.value, (SELECT v.id FROM facet_values v WHERE (v.name, v.value) = (d.name, d.value)) AS id
            FROM (SELECT DISTINCT name, value FROM pairs) d
        ), added AS (
            INSERT INTO facet_values (name, value) SELECT name, value FROM known WHERE id IS NULL
            RETURNING name, value, id
        ), numbered AS (
            SELECT num, array_agg(id) AS value_ids, string_agg(varint, '') AS packed, string_agg(varint, '') FILTER (WHERE NOT available) AS sold_out
            FROM (
                SELECT p.num, v.id, v.varint, bool_or(p.available) AS available
                FROM pairs p
                -- A full join can only be hashed or merged, however wrong the estimates are.
                FULL JOIN (SELECT *, udl_varint(id) AS varint
                           FROM (SELECT * FROM known WHERE id IS NOT NULL UNION ALL SELECT * FROM added) used OFFSET 0) v USING (name, value)
                GROUP BY 1, 2, 3 ORDER BY 1, 2
            ) product_values
            GROUP BY num
        ), products AS MATERIALIZED (
            SELECT num, id, type, source, scope, created_at, updated_at, published_at, min_price, max_price, title, handle, sku, labels, body,
                   left(concat_ws(E'\n', sku, variant_codes), 60000) AS codes, coalesce(variant_available, available, false) AS available,
                   hashtextextended(concat(variant_options, variant_availabilities, available), 0) AS shape,
                   coalesce(n.value_ids, '{}') AS facets, coalesce(n.packed, '') AS packed, coalesce(n.sold_out, '') AS sold_out
            FROM listings FULL JOIN numbered n USING (num)
        ), indexed AS (
            INSERT INTO %3$s_index
            SELECT num, created_at, updated_at, published_at, available, type, source, scope, id,
                   min_price, max_price, facets, packed, udl_fold(left(title, 256)), title, handle, sku, sold_out, shape
            FROM products
            ON CONFLICT (num) DO UPDATE
            SET (created_at, updated_at, published_at, available, min_price, max_price, facets, packed, sort_title, title, handle, sku, sold_out, shape)
              = (excluded.created_at, excluded.updated_at, excluded.published_at, excluded.available, excluded.min_price, excluded.max_price,
                 excluded.facets, excluded.packed, excluded.sort_title, excluded.title, excluded.handle, excluded.sku, excluded.sold_out, excluded.shape)
        ), with_fields AS (
            INSERT INTO %3$s_fields AS stored SELECT num, coalesce(fields, '{}') FROM listings
            ON CONFLICT (num) DO UPDATE SET fields = excluded.fields WHERE stored.fields <> excluded.fields
        ), texts AS MATERIALIZED (
            SELECT num, digest, available, type, source, scope, id, facets, packed, title_words, label_words, sold_out, shape, bare_codes,
                   array_to_tsvector(ARRAY(
                       SELECT word FROM (SELECT DISTINCT unnest(string_to_array(title_words || label_words || other_words, ' ')) COLLATE "C" AS word) split
                       WHERE octet_length(word) BETWEEN 1 AND 200)) AS words
            FROM (
                -- The cuts keep the words inside the megabyte that a tsvector holds.
                SELECT l.*, d.*, udl_words(left(l.title, 1000)) AS title_words,
                       udl_words(left(concat_ws(' ', l.labels, udl_unhyphenated(concat_ws(' ', l.title, l.labels))), 20000)) AS label_words,
                       udl_words(concat_ws(' ', l.codes, d.bare_codes, left(concat_ws(' ', l.body, udl_unhyphenated(l.body)), 40000))) AS other_words
                FROM products l
                CROSS JOIN LATERAL (
                    SELECT md5(ROW(l.title, l.codes, l.labels, l.body, l.available, l.packed, l.sold_out, l.shape)::text)::uuid AS digest,
                           udl_codes(l.codes) AS bare_codes
                    OFFSET 0) d
                WHERE d.digest IS DISTINCT FROM (SELECT t.digest FROM %3$s_text t WHERE t.num = l.num)
                OFFSET 0
            ) changed
        ), searchable AS (
            INSERT INTO %3$s_text SELECT * FROM texts
            ON CONFLICT (num) DO UPDATE
            SET (digest, available, facets, packed, title_words, label_words, sold_out, shape, codes, words)
              = (excluded.digest, excluded.available, excluded.facets, excluded.packed, excluded.title_words, excluded.label_words,
                 excluded.sold_out, excluded.shape, excluded.codes, excluded.words)
        )
        INSERT INTO search_words
        SELECT word FROM (SELECT DISTINCT unnest(tsvector_to_array(words)) COLLATE "C" AS word FROM texts OFFSET 0) used
        WHERE length(word) >= 3 AND word >= 'a'
        ON CONFLICT DO NOTHING
    $sql$, node_rows, mapping, tables, variants)
$$;

-- Renews the rows of some prices and exclusions, which may have been deleted.
CREATE FUNCTION udl_index_overlays(ids text[]) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT SET jit TO 'off' SET plan_cache_mode TO 'force_custom_plan' AS $$
BEGIN
    IF cardinality(ids) = 0 THEN
        RETURN;
    ELSIF cardinality(ids) > 1000 THEN
        PERFORM udl_index_overlays(ids[start:start + 999]) FROM generate_series(1, cardinality(ids), 1000) start;
        RETURN;
    END IF;
    DELETE FROM product_exclusions
    WHERE product = ANY(ARRAY(SELECT udl_overlay_owner(id) FROM unnest(ids) id WHERE split_part(id, ':', 2) = 'ShopifyExclusion'));
    INSERT INTO product_exclusions
    SELECT udl_overlay_owner(id), left(country, 16) FROM nodes, jsonb_array_elements_text(udl_json_list(data -> 'countries')) country
    WHERE id = ANY(ids) AND type = 'ShopifyExclusion' AND country IS NOT NULL
    ON CONFLICT DO NOTHING;

    -- A new rate changes one country of many, so equal rows are left alone.
    WITH wanted AS MATERIALIZED (
        SELECT DISTINCT ON (1, 2) left(c.key, 16) COLLATE "C" AS country, udl_overlay_owner(n.id) AS product, spread.*
        FROM nodes n
        CROSS JOIN LATERAL jsonb_each(udl_json_object(n.data -> 'countries')) c
        CROSS JOIN LATERAL (
            SELECT min(price) AS min_price, max(price) AS max_price, coalesce(jsonb_object_agg(key, jsonb_build_array(price, compare_at)), '{}') AS variants
            FROM (SELECT key, udl_number(value ->> 'price') AS price, udl_number(value ->> 'compareAtPrice') AS compare_at
                  FROM jsonb_each(udl_json_object(c.value -> 'variants')) OFFSET 0) priced) spread
        WHERE n.id = ANY(ids) AND n.type = 'ShopifyPrices'
    ), dropped AS (
        DELETE FROM product_prices
        WHERE product = ANY(ARRAY(SELECT udl_overlay_owner(id) FROM unnest(ids) id WHERE split_part(id, ':', 2) = 'ShopifyPrices'))
          AND (country, product) NOT IN (SELECT country, product FROM wanted)
    )
    INSERT INTO product_prices AS stored SELECT * FROM wanted
    ON CONFLICT (product, country) DO UPDATE
    SET (min_price, max_price, variants) = (excluded.min_price, excluded.max_price, excluded.variants)
    WHERE stored.variants <> excluded.variants;
END $$;

-- False for a store without translations, whose writes then skip the editions.
CREATE FUNCTION udl_has_editions() RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET enable_seqscan TO 'off' AS $$
BEGIN
    RETURN EXISTS (SELECT FROM nodes WHERE type = 'ShopifyTranslation') OR EXISTS (SELECT FROM product_editions WHERE num < 0);
END $$;

-- The editions that some products should have, as rows of nodes. The document has the edition's wording too.
CREATE FUNCTION udl_editions_of(ids text[])
RETURNS TABLE (created_seq bigint, id text, type text, source text, scope text, listed boolean, data jsonb)
LANGUAGE sql STABLE AS $$
    SELECT -(t.created_seq * 256 + part.number), p.id, p.type, p.source, part.scope, true,
           edition.data || jsonb_build_object('_wording', udl_option_wording(p.data -> 'options', edition.data -> 'options'))
    FROM (SELECT DISTINCT unnest(ids) COLLATE "C") wanted (id)
    CROSS JOIN LATERAL (SELECT id, type, source, data FROM nodes WHERE id = wanted.id AND type = 'ShopifyProduct' AND listed OFFSET 0) p
    CROSS JOIN LATERAL (
        SELECT created_seq, scope, data, udl_patch(p.data, data -> 'patch') AS general
        FROM nodes WHERE type = 'ShopifyTranslation' AND udl_overlay_owner(id) = p.id OFFSET 0) t
    CROSS JOIN LATERAL (
        SELECT 0 AS number, NULL::jsonb AS patch, concat_ws(' except ', t.scope,
               (SELECT string_agg(country #>> '{}', ' ') FROM jsonb_path_query(t.data, 'lax $.markets[*].countries[*]') country)) AS scope
        WHERE t.data ? 'patch'
        UNION ALL
        SELECT number, market -> 'patch',
               concat(t.scope, ' only ', (SELECT string_agg(country, ' ') FROM jsonb_array_elements_text(udl_json_list(market -> 'countries')) country))
        FROM jsonb_array_elements(udl_json_list(t.data -> 'markets')) WITH ORDINALITY markets (market, number) WHERE number < 256
    ) part
    CROSS JOIN LATERAL (SELECT udl_json_object(udl_patch(t.general, part.patch)) AS data OFFSET 0) edition
$$;

-- Renews the editions of some products, which may have been deleted.
CREATE FUNCTION udl_index_editions(ids text[]) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT SET jit TO 'off' SET enable_seqscan TO 'off' SET plan_cache_mode TO 'force_custom_plan' AS $$
DECLARE
    editions jsonb[];
    outdated bigint[];
BEGIN
    -- A follower stores a whole shop in one statement, whose editions no array could hold.
    IF cardinality(ids) NOT BETWEEN 1 AND 500 THEN
        PERFORM udl_index_editions(ids[start:start + 499]) FROM generate_series(1, cardinality(ids), 500) start;
        RETURN;
    END IF;
    editions := ARRAY(SELECT to_jsonb(e) FROM udl_editions_of(ids) e);
    -- The indexer never changes a row's scope, so an edition whose countries have changed starts afresh.
    outdated := ARRAY(SELECT num FROM (
        SELECT num, scope FROM product_editions WHERE id = ANY(ids)
        EXCEPT SELECT (e -> 'created_seq')::bigint, e ->> 'scope' FROM unnest(editions) e) gone);
    IF cardinality(outdated) > 0 THEN
        DELETE FROM product_editions WHERE num = ANY(outdated);
        DELETE FROM edition_index WHERE num = ANY(outdated);
        DELETE FROM edition_fields WHERE num = ANY(outdated);
        DELETE FROM edition_text WHERE num = ANY(outdated);
    END IF;
    IF cardinality(editions) = 0 THEN
        RETURN;
    END IF;
    INSERT INTO product_editions AS stored (num, id, source, scope, wording)
    SELECT (e -> 'created_seq')::bigint, e ->> 'id', e ->> 'source', e ->> 'scope', nullif(e #> '{data,_wording}', 'null') FROM unnest(editions) e
    ON CONFLICT (num) DO UPDATE SET wording = excluded.wording WHERE stored.wording IS DISTINCT FROM excluded.wording;
    EXECUTE udl_product_indexer(
        '(SELECT r.* FROM unnest($2) e, jsonb_to_record(e) r (created_seq bigint, id text, type text, source text, scope text, listed boolean, data jsonb))',
        'udl_shopify_listing', 'edition',
        $sql$(SELECT product, available, sku, barcode, position,
                     coalesce(udl_worded_options(options, nullif(n.data -> '_wording', 'null')), options) AS options FROM variant_index)$sql$)
    USING 'ShopifyProduct', editions;
END $$;

-- Every search scans the GIN pending lists, so they are kept short. A large
-- write is faster with long ones, which it then empties, as only their owner may.
CREATE OR REPLACE FUNCTION udl_index_changes() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT SET jit TO 'off' SET work_mem TO '64MB' SET gin_pending_list_limit TO '256kB'
SET enable_seqscan TO 'off' AS $$
DECLARE
    large boolean := EXISTS (SELECT FROM new_rows OFFSET 500)
        AND pg_has_role((SELECT relowner FROM pg_class WHERE oid = 'product_text'::regclass), 'USAGE');
    product product_mappings;
    parents text[];
BEGIN
    IF large THEN
        SET LOCAL gin_pending_list_limit = '32MB';
    END IF;
    IF EXISTS (SELECT FROM new_rows WHERE type IN ('ShopifyProductVariant', 'CatalogProduct')) THEN
        EXECUTE udl_variant_indexer('new_rows') INTO parents;
    END IF;
    IF TG_OP = 'UPDATE' THEN
        PERFORM udl_unindex(ARRAY(SELECT created_seq FROM new_rows WHERE NOT listed));
    END IF;
    FOR product IN SELECT * FROM product_mappings WHERE type IN (SELECT type FROM new_rows WHERE listed) LOOP
        EXECUTE udl_product_indexer('new_rows', product.mapping) USING product.type;
        IF large THEN
            PERFORM gin_clean_pending_list('product_text_words'), gin_clean_pending_list('product_index_facets');
        END IF;
    END LOOP;
    PERFORM udl_index_parents(parents || ARRAY(
        SELECT jsonb_path_query(data, '$.parents[*]._ref') #>> '{}' FROM new_rows WHERE type = 'CatalogProduct'
        EXCEPT SELECT id FROM new_rows));
    PERFORM udl_index_overlays(ARRAY(SELECT id FROM new_rows WHERE type IN ('ShopifyPrices', 'ShopifyExclusion')));
    IF udl_has_editions() THEN
        PERFORM udl_index_editions(parents || ARRAY(
            SELECT id FROM new_rows WHERE type = 'ShopifyProduct'
            UNION SELECT udl_overlay_owner(id) FROM new_rows WHERE type = 'ShopifyTranslation'));
        IF large THEN
            PERFORM gin_clean_pending_list('edition_text_words'), gin_clean_pending_list('edition_index_facets');
        END IF;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION udl_unindex_deletes() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT SET plan_cache_mode TO 'force_custom_plan' AS $$
DECLARE
    nums bigint[] := ARRAY(SELECT created_seq FROM old_rows);
    parents text[] := ARRAY(
        SELECT product FROM variant_index WHERE num = ANY(nums)
        UNION SELECT jsonb_path_query(data, '$.parents[*]._ref') #>> '{}' FROM old_rows WHERE type = 'CatalogProduct');
BEGIN
    PERFORM udl_unindex(nums);
    PERFORM udl_index_parents(parents);
    PERFORM udl_index_overlays(ARRAY(SELECT id FROM old_rows WHERE type IN ('ShopifyPrices', 'ShopifyExclusion')));
    IF udl_has_editions() THEN
        PERFORM udl_index_editions(parents || ARRAY(
            SELECT id FROM old_rows WHERE type = 'ShopifyProduct'
            UNION SELECT udl_overlay_owner(id) FROM old_rows WHERE type = 'ShopifyTranslation'));
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

SELECT udl_index_overlays(ARRAY(SELECT id FROM nodes WHERE type IN ('ShopifyPrices', 'ShopifyExclusion')));
SELECT udl_index_editions(ARRAY(SELECT udl_overlay_owner(id) FROM nodes WHERE type = 'ShopifyTranslation'));
