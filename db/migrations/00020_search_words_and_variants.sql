-- The search index learns more spellings, and what each variant offers. It holds words as they are written and
-- no language: a search finds a word's other forms in search_words. The last statements rebuild it from nodes.

-- +goose Up

SELECT udl_lock_numbering();

-- +goose StatementBegin
-- lower() would follow the database's locale, and leave Cyrillic as it is under LC_CTYPE=C.
CREATE FUNCTION udl_fold_unicode(value text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    -- Those that have no decomposition, and Й.
    capitals CONSTANT text :=
        'ÆÐØÞĐĦŁŊŒŦƁƂƄƆƇƉƊƋƎƏƐƑƓƔƖƗƘƜƝƟƢƤƦƧƩƬƮƱƲƳƵƷƸƼǤǶǷȜȠȢȤȺȻȽȾɁɃɄɅɆɈɊɌɎͰͲͶͿΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩϏϘϚϜϞϠϢϤϦϨϪϬϮϷϺϽϾϿ'
        'ЂЄЅІЈЉЊЋЏАБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯѠѢѤѦѨѪѬѮѰѲѴѸѺѼѾҀҊҌҎҐҒҔҖҘҚҜҞҠҢҤҦҨҪҬҮҰҲҴҶҸҺҼҾӀӃӅӇӉӋӍӔӘӠӨӶӺӼӾԀԂԄԆԈԊԌԎԐԒԔԖ'
        'ԘԚԜԞԠԢԤԦԨԪԬԮԱԲԳԴԵԶԷԸԹԺԻԼԽԾԿՀՁՂՃՄՅՆՇՈՉՊՋՌՍՎՏՐՑՒՓՔՕՖႠႡႢႣႤႥႦႧႨႩႪႫႬႭႮႯႰႱႲႳႴႵႶႷႸႹႺႻႼႽႾႿჀჁჂჃჄჅჇჍᲐᲑᲒᲓᲔᲕᲖᲗᲘᲙᲚᲛᲜᲝᲞᲟᲠᲡᲢᲣ'
        'ᲤᲥᲦᲧᲨᲩᲪᲫᲬᲭᲮᲯᲰᲱᲲᲳᲴᲵᲶᲷᲸᲹᲺᲽᲾᲿẞỺỼỾЙ';
    small CONSTANT text :=
        'æðøþđħłŋœŧɓƃƅɔƈɖɗƌǝəɛƒɠɣɩɨƙɯɲɵƣƥʀƨʃƭʈʊʋƴƶʒƹƽǥƕƿȝƞȣȥⱥȼƚⱦɂƀʉʌɇɉɋɍɏͱͳͷϳαβγδεζηθικλμνξοπρστυφχψωϗϙϛϝϟϡϣϥϧϩϫϭϯϸϻͻͼͽ'
        'ђєѕіјљњћџабвгдежзиклмнопрстуфхцчшщъыьэюяѡѣѥѧѩѫѭѯѱѳѵѹѻѽѿҁҋҍҏґғҕҗҙқҝҟҡңҥҧҩҫҭүұҳҵҷҹһҽҿӏӄӆӈӊӌӎӕәӡөӷӻӽӿԁԃԅԇԉԋԍԏԑԓԕԗ'
        'ԙԛԝԟԡԣԥԧԩԫԭԯաբգդեզէըթժիլխծկհձղճմյնշոչպջռսվտրցւփքօֆⴀⴁⴂⴃⴄⴅⴆⴇⴈⴉⴊⴋⴌⴍⴎⴏⴐⴑⴒⴓⴔⴕⴖⴗⴘⴙⴚⴛⴜⴝⴞⴟⴠⴡⴢⴣⴤⴥⴧⴭაბგდევზთიკლმნოპჟრსტუ'
        'ფქღყშჩცძწჭხჯჰჱჲჳჴჵჶჷჸჹჺჽჾჿßỻỽỿй';
    optional_marks CONSTANT text :=
        '[\u00ad\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670'
        '\u06d6-\u06ed\u0711\u0730-\u074a\u093c\u0951-\u0954\u1ab0-\u1aff\u1dc0-\u1dff\u200c-\u200f\u20d0-\u20ff\ufe00-\ufe0f\ufe20-\ufe2f]';
    folded text COLLATE "C" := normalize(value, NFKD);
    capital text;
BEGIN
    -- Й is a letter of its own, which the Russian stemmer needs.
    folded := replace(replace(folded, U&'\0438\0306', 'й'), U&'\0418\0306', 'й');
    folded := lower(regexp_replace(folded, optional_marks, '', 'g'));
    -- One replace for each capital that occurs is much faster than translating the whole text.
    LOOP
        capital := substring(folded FROM '[' || capitals || ']');
        EXIT WHEN capital IS NULL;
        folded := replace(folded, capital, translate(capital, capitals, small));
    END LOOP;
    RETURN replace(replace(replace(translate(folded, 'øłđðħıς', 'olddhiσ'), 'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe');
END $$;

-- Lower case without accents or other optional marks.
CREATE OR REPLACE FUNCTION udl_fold(value text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN octet_length(value) = length(value) THEN lower(value COLLATE "C") ELSE udl_fold_unicode(value) COLLATE "C" END;

-- The folded words of a text, with a space before and after each. Indexing and
-- searching both use it. Postgres's own parser would keep "S/M" and "-001" whole.
CREATE OR REPLACE FUNCTION udl_words(value text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path FROM CURRENT AS $$
DECLARE
    letters CONSTANT text := 'a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u2d00-\u2d7f\u3040-\ud7ff\U00020000-\U0003ffff';
    punctuation CONSTANT text := '[\u0589\u05be\u05c3\u060c\u061b\u061f\u06d4\u0964\u0965\u0f0b-\u0f14\u104a\u104b\u1361-\u1368\u17d4-\u17da\u30fb]';
    -- The scripts without spaces. A Han or Yi sign is a word. Thai, Lao, Burmese, Khmer, the Tai scripts, Balinese,
    -- Javanese and kana have too few signs for that, so "abc" becomes "a ab bc c".
    signs CONSTANT text := '[\u3400-\u9fff\ua000-\ua4cf\U00020000-\U0003ffff]';
    paired CONSTANT text := '[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1950-\u19df\u1a00-\u1aaf\u1b00-\u1b7f\u3040-\u30ff\ua980-\ua9ff\uaa60-\uaadf]';
    folded text COLLATE "C" := replace(udl_fold(coalesce(value, '')), '''', '');
BEGIN
    IF octet_length(folded) <> length(folded) THEN
        folded := regexp_replace(replace(folded, '’', ''), punctuation, ' ', 'g');
        folded := regexp_replace(folded, signs || '|' || paired || '+', ' \& ', 'g');
        folded := regexp_replace(folded, paired, '\& \&', 'g');
    END IF;
    -- Every match of a pattern is slow, so the common punctuation goes first and a lone space is not matched.
    folded := replace(replace(replace(' ' || folded || ' ', '. ', ' '), ', ', ' '), '-', ' ');
    folded := regexp_replace(folded, '[0-9]+', ' \& ', 'g');
    folded := regexp_replace(folded, '[^ 0-9' || letters || ']+', ' ', 'g');
    RETURN ' ' || coalesce(nullif(array_to_string(array_remove(string_to_array(folded, ' '), ''), ' '), '') || ' ', '');
END $$;

-- The hyphenated words of a text without their hyphens, so that "goretex" finds Gore-Tex.
CREATE FUNCTION udl_unhyphenated(value text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT string_agg(replace(word, '-', ''), ' ') FROM unnest(string_to_array(value, ' ')) word
    WHERE strpos(value, '-') > 0 AND word LIKE '%_-_%'
$$;

-- SKUs and barcodes, one a line, as words without punctuation.
CREATE FUNCTION udl_codes(value text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ' ' || replace(regexp_replace(replace(udl_fold(value), '-', ''), '[ -/:-@[-`{-~]+', '', 'g'), E'\n', ' ') || ' ';

CREATE FUNCTION udl_stem(stemmer regdictionary, word text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce((ts_lexize(stemmer, word))[1], word) COLLATE "C";

DROP FUNCTION udl_word_is_used;

-- How many products match, up to a limit. Left alone, the planner would bet on early hits in a scan of the table.
CREATE FUNCTION udl_count_matches(wanted tsquery, node_type text, sources text[], scopes text[], at_most integer) RETURNS integer
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET enable_seqscan TO 'off' AS $$
BEGIN
    RETURN (SELECT count(*) FROM (
        SELECT FROM product_text x
        WHERE x.words @@ wanted
          AND x.type = node_type AND (sources IS NULL OR x.source = ANY(sources)) AND (scopes IS NULL OR x.scope = ANY(scopes))
        LIMIT at_most) matches);
END $$;

-- The items of a list, with each rating as its number.
CREATE FUNCTION udl_metafield_items(type text, value text) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN jsonb_path_query_array(value::jsonb, CASE WHEN type LIKE '%rating' THEN 'lax $[*].value' ELSE 'lax $[*]' END::jsonpath);
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
    RETURN to_jsonb(value);
END $$;

-- The facet _order:<name> holds an option's values in the merchant's order, one a line.
CREATE OR REPLACE FUNCTION udl_shopify_listing(data jsonb) RETURNS SETOF product_listing
LANGUAGE sql STABLE ROWS 1 AS $$
    SELECT data ->> 'title', data ->> 'handle', NULL,
           udl_number(data #>> '{priceRange,minVariantPrice,amount}'),
           udl_number(data #>> '{priceRange,maxVariantPrice,amount}'),
           data @> '{"availableForSale": true}',
           udl_time(data ->> 'createdAt'), udl_time(data ->> 'updatedAt'), udl_time(data ->> 'publishedAt'),
           jsonb_build_object('vendor', data -> 'vendor', 'productType', data -> 'productType', 'tags', data -> 'tags',
                              'availableForSale', data @> '{"availableForSale": true}')
           || coalesce(options.facets, '{}') || coalesce(options.orders, '{}'),
           jsonb_build_object('status', data -> 'status')
           || coalesce((SELECT jsonb_object_agg(concat('metafield:', m ->> 'namespace', '.', m ->> 'key'),
                                                CASE WHEN m ->> 'type' LIKE 'list.%' OR m ->> 'type' = 'rating'
                                                     THEN udl_metafield_items(m ->> 'type', m ->> 'value') ELSE m -> 'value' END)
                        FROM jsonb_array_elements('[]' || (data -> 'metafields')) m), '{}'),
           concat_ws(' ', data ->> 'vendor', data ->> 'productType',
                     (SELECT string_agg(tag, ' ') FROM jsonb_array_elements_text('[]' || (data -> 'tags')) tag), options.words),
           data ->> 'description'
    FROM (
        SELECT jsonb_object_agg('option:' || name, items) AS facets,
               jsonb_object_agg('_order:option:' || name, lines) FILTER (WHERE strpos(lines, E'\n') > 0) AS orders,
               -- Shopify gives this value to a product without options.
               string_agg(nullif(lines, 'Default Title'), ' ') AS words
        FROM (SELECT o ->> 'name' AS name, o -> 'values' AS items,
                     (SELECT string_agg(item, E'\n') FROM jsonb_array_elements_text('[]' || (o -> 'values')) item) AS lines
              FROM jsonb_array_elements('[]' || (data -> 'options')) o WHERE o ->> 'name' IS NOT NULL OFFSET 0) named
    ) options
$$;

-- A parent's facets and words include those of its variants' options, since the variants are not listed.
-- The facet _varies names the attributes that its variants differ in. A document has plainText where dropping its tags is not enough.
CREATE OR REPLACE FUNCTION udl_catalog_listing(data jsonb) RETURNS SETOF product_listing
LANGUAGE sql STABLE ROWS 1 AS $$
    SELECT data ->> 'name', data ->> 'urlKey', data ->> 'sku',
           udl_number(data #>> '{priceRange,min,amount}'), udl_number(data #>> '{priceRange,max,amount}'),
           data @> '{"availableForSale": true}',
           udl_time(data ->> 'createdAt'), NULL::timestamptz, NULL::timestamptz,
           jsonb_build_object('type', data -> 'type', 'availableForSale', data @> '{"availableForSale": true}',
                              '_onlyIn', nullif(data ->> 'visibility', 'both'),
                              '_varies', jsonb_path_query_array(data, '$.options[*] ? (@.filterable == true).code'))
           || coalesce(attributes.facets, '{}'),
           jsonb_build_object('sources', jsonb_path_query_array(data, '$.externalIds[*].source')::text)
           || coalesce(attributes.sort_keys, '{}'),
           attributes.words,
           coalesce(data ->> 'plainText',
                    regexp_replace(left(concat_ws(' ', data ->> 'shortDescription', data ->> 'description'), 200000),
                                   '<[a-zA-Z/!][^<>]*>|&#?[a-zA-Z0-9]+;', ' ', 'g'))
    FROM (
        SELECT jsonb_object_agg('attribute:' || (a ->> 'code'), jsonb_path_query_array(a, '$.values[*].value'))
                   FILTER (WHERE a @> '{"filterable": true}') AS facets,
               jsonb_object_agg('sort:' || (a ->> 'code'), a #> '{values,0,label}') FILTER (WHERE a @> '{"sortable": true}') AS sort_keys,
               string_agg((SELECT string_agg(v ->> 'label', ' ') FROM jsonb_array_elements('[]' || (a -> 'values')) v), ' ')
                   FILTER (WHERE a @> '{"searchable": true}' OR a @> '{"kind": "configurable"}') AS words
        FROM jsonb_array_elements('[]' || coalesce(data -> 'attributes', '[]') || coalesce(data -> 'options', '[]')) a
        WHERE a ->> 'code' IS NOT NULL
    ) attributes
$$;
-- +goose StatementEnd

DROP VIEW searchable_products;
TRUNCATE product_text, search_words;

ALTER TABLE product_index
    -- The option values of which no variant can be bought, packed.
    ADD sold_out bytea NOT NULL DEFAULT '',
    -- Equal for products whose variants have the same options and availability.
    ADD shape bigint NOT NULL DEFAULT 0;
ALTER TABLE product_text DROP words, ADD sold_out bytea NOT NULL, ADD shape bigint NOT NULL, ADD codes text COLLATE "C" NOT NULL, ADD words tsvector NOT NULL;
CREATE INDEX product_text_words ON product_text USING gin (words);

-- Postgres drops the join from a search that reads none of p's columns.
CREATE VIEW searchable_products AS
SELECT x.*, p.created_at, p.updated_at, p.published_at, p.min_price, p.max_price, p.sort_title, p.title, p.handle, p.sku
FROM product_text x LEFT JOIN product_index p USING (num);

DROP TABLE variant_index;

-- Shopify's variants, and the children of the catalogue's listed products.
CREATE TABLE variant_index (
    -- The created_seq of a Shopify variant, or of a child's parent.
    num              bigint NOT NULL,
    available        boolean NOT NULL,
    product          text COLLATE "C",
    -- {"<facet>": value}
    options          jsonb NOT NULL,
    price            numeric,
    compare_at_price numeric,
    quantity         numeric,
    position         numeric,
    type             text COLLATE "C" NOT NULL,
    source           text COLLATE "C" NOT NULL,
    scope            text COLLATE "C" NOT NULL,
    id               text COLLATE "C" NOT NULL,
    sku              text COLLATE "C",
    barcode          text COLLATE "C",
    title            text COLLATE "C",
    -- Its option values as a shopper reads them.
    labels           text
);

CREATE INDEX variant_index_num ON variant_index (num);
CREATE INDEX variant_index_product ON variant_index (product);

DROP FUNCTION udl_product_indexer;

-- +goose StatementBegin
-- The statement that renews variant_index for some rows of nodes. It selects the products whose own rows must follow.
-- It is returned as text because only a trigger function can read its transition table.
CREATE FUNCTION udl_variant_indexer(node_rows text) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT format($sql$
        WITH parents AS MATERIALIZED (
            SELECT created_seq AS num, id, listed, data -> 'variants' AS variants, data @> '{"availableForSale": true}' AS available,
                   jsonb_path_query_array(data, '$.options[*] ? (@.filterable == true).code') AS filterable
            FROM %1$s n WHERE type = 'CatalogProduct'
        ), wanted AS MATERIALIZED (
            SELECT created_seq AS num, data @> '{"availableForSale": true}' AS available,
                   source || ':ShopifyProduct::' || left(substr(data #>> '{product,shopifyId}', length('gid://shopify/') + 1), 256) AS product,
                   coalesce(chosen.options, '{}') AS options,
                   udl_number(data #>> '{price,amount}') AS price, udl_number(data #>> '{compareAtPrice,amount}') AS compare_at_price,
                   udl_number(data ->> 'inventoryQuantity') AS quantity, udl_number(data ->> 'position') AS position,
                   type, source, scope, id, data ->> 'sku' AS sku, data ->> 'barcode' AS barcode, data ->> 'title' AS title, chosen.labels
            FROM %1$s n
            CROSS JOIN LATERAL (
                SELECT jsonb_object_agg('option:' || (o ->> 'name'), o ->> 'value') AS options, string_agg(o ->> 'value', ' ') AS labels
                FROM jsonb_array_elements('[]' || (data -> 'selectedOptions')) o WHERE o ->> 'name' IS NOT NULL) chosen
            WHERE type = 'ShopifyProductVariant' AND listed
            UNION ALL
            SELECT p.num, p.available AND child.data @> '{"availableForSale": true}', p.id, coalesce(chosen.options, '{}'),
                   udl_number(child.data #>> '{price,final,amount}'), NULL, NULL, link.position,
                   child.type, child.source, child.scope, child.id, child.data ->> 'sku', NULL, NULL, chosen.labels
            FROM parents p
            CROSS JOIN LATERAL jsonb_array_elements('[]' || p.variants) WITH ORDINALITY link (variant, position)
            CROSS JOIN LATERAL (SELECT * FROM nodes WHERE id = link.variant #>> '{product,_ref}' OFFSET 0) child
            CROSS JOIN LATERAL (
                SELECT jsonb_object_agg('attribute:' || (o ->> 'code'), o ->> 'value') FILTER (WHERE p.filterable ? (o ->> 'code')) AS options,
                       string_agg(o ->> 'label', ' ') AS labels
                FROM jsonb_array_elements('[]' || (link.variant -> 'optionValues')) o) chosen
            WHERE p.listed
        ), replaced AS (
            DELETE FROM variant_index
            WHERE num = ANY(ARRAY(SELECT created_seq FROM %1$s n WHERE type IN ('ShopifyProductVariant', 'CatalogProduct')))
            RETURNING product, available, options, sku, barcode
        ), added AS (
            INSERT INTO variant_index SELECT * FROM wanted RETURNING product, available, options, sku, barcode
        )
        SELECT ARRAY(SELECT product FROM ((TABLE replaced EXCEPT TABLE added) UNION ALL (TABLE added EXCEPT TABLE replaced)) differing
                     EXCEPT SELECT id FROM %1$s n)
    $sql$, node_rows)
$$;

-- The statement that indexes the products of type $1 among some rows of nodes. Their variants are indexed first.
CREATE FUNCTION udl_product_indexer(node_rows text, mapping text) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT format($sql$
        WITH listings AS MATERIALIZED (
            SELECT n.num, n.id, n.type, n.source, n.scope, l.*, offered.*
            -- The empty path unpacks a large document once instead of once a key.
            FROM (SELECT created_seq AS num, id, type, source, scope, data #> '{}' AS data
                  FROM %s n WHERE type = $1 AND listed OFFSET 0) n
            CROSS JOIN LATERAL %I(n.data) l
            CROSS JOIN LATERAL (
                SELECT bool_or(v.available) AS variant_available, bool_or(NOT v.available) AS variant_sold_out,
                       array_agg(v.options) AS variant_options, array_agg(v.available) AS variant_availabilities,
                       string_agg(nullif(concat_ws(E'\n', v.sku, v.barcode), ''), E'\n' ORDER BY v.position) AS variant_codes
                FROM variant_index v WHERE v.product = n.id) offered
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
            INSERT INTO product_index
            SELECT num, created_at, updated_at, published_at, available, type, source, scope, id,
                   min_price, max_price, facets, packed, udl_fold(left(title, 256)), title, handle, sku, sold_out, shape
            FROM products
            ON CONFLICT (num) DO UPDATE
            SET (created_at, updated_at, published_at, available, min_price, max_price, facets, packed, sort_title, title, handle, sku, sold_out, shape)
              = (excluded.created_at, excluded.updated_at, excluded.published_at, excluded.available, excluded.min_price, excluded.max_price,
                 excluded.facets, excluded.packed, excluded.sort_title, excluded.title, excluded.handle, excluded.sku, excluded.sold_out, excluded.shape)
        ), with_fields AS (
            INSERT INTO product_fields AS stored SELECT num, coalesce(fields, '{}') FROM listings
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
                WHERE d.digest IS DISTINCT FROM (SELECT t.digest FROM product_text t WHERE t.num = l.num)
                OFFSET 0
            ) changed
        ), searchable AS (
            INSERT INTO product_text SELECT * FROM texts
            ON CONFLICT (num) DO UPDATE
            SET (digest, available, facets, packed, title_words, label_words, sold_out, shape, codes, words)
              = (excluded.digest, excluded.available, excluded.facets, excluded.packed, excluded.title_words, excluded.label_words,
                 excluded.sold_out, excluded.shape, excluded.codes, excluded.words)
        )
        INSERT INTO search_words
        SELECT word FROM (SELECT DISTINCT unnest(tsvector_to_array(words)) COLLATE "C" AS word FROM texts OFFSET 0) used
        WHERE length(word) >= 3 AND word >= 'a'
        ON CONFLICT DO NOTHING
    $sql$, node_rows, mapping)
$$;

-- Indexes the products that did not change themselves, but whose variants did.
CREATE FUNCTION udl_index_parents(ids text[]) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT SET jit TO 'off' SET gin_pending_list_limit TO '256kB' AS $$
DECLARE
    product product_mappings;
BEGIN
    FOR product IN SELECT * FROM product_mappings WHERE type IN (SELECT type FROM nodes WHERE id = ANY(ids)) LOOP
        IF product.type = 'CatalogProduct' THEN
            EXECUTE udl_variant_indexer('(SELECT * FROM nodes WHERE id = ANY($1))') USING ids;
        END IF;
        EXECUTE udl_product_indexer('(SELECT * FROM nodes WHERE id = ANY($2))', product.mapping) USING product.type, ids;
    END LOOP;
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
    RETURN NULL;
END $$;

DO $$
DECLARE
    product product_mappings;
BEGIN
    SET LOCAL jit = off;
    SET LOCAL work_mem = '64MB';
    EXECUTE udl_variant_indexer('nodes');
    ANALYZE variant_index;
    FOR product IN SELECT * FROM product_mappings LOOP
        PERFORM udl_index_products_of(product.type, product.mapping);
    END LOOP;
    PERFORM gin_clean_pending_list('product_text_words'), gin_clean_pending_list('product_index_facets');
    ANALYZE product_index, product_text, search_words;
END $$;
-- +goose StatementEnd
