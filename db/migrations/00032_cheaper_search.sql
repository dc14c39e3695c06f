-- Searches and indexing do less work, and the index learns elided articles, trade marks and the variants of Arabic script.
-- The last statements rebuild the words from nodes.

-- +goose Up

SELECT udl_lock_numbering();

TRUNCATE product_text, edition_text;
DROP INDEX product_text_words, edition_text_words;

ALTER TABLE product_text
    SET (toast_tuple_target = 1000),
    ALTER words SET STORAGE EXTERNAL,
    ALTER facets SET STORAGE MAIN, ALTER packed SET STORAGE MAIN, ALTER sold_out SET STORAGE MAIN, ALTER id SET STORAGE MAIN,
    ALTER title_words SET STORAGE MAIN, ALTER label_words SET STORAGE MAIN, ALTER codes SET STORAGE MAIN,
    -- A search visits the row of each match and never reads its words, so those are kept out of line and the rows stay in memory.
    -- Postgres moves a value out only if the row is over 2 kB. This takes it there, and is then compressed to a few bytes.
    ADD padding text GENERATED ALWAYS AS (repeat(' ', 1100)) STORED;

ALTER TABLE edition_text
    SET (toast_tuple_target = 1000),
    ALTER words SET STORAGE EXTERNAL,
    ALTER facets SET STORAGE MAIN, ALTER packed SET STORAGE MAIN, ALTER sold_out SET STORAGE MAIN, ALTER id SET STORAGE MAIN,
    ALTER title_words SET STORAGE MAIN, ALTER label_words SET STORAGE MAIN, ALTER codes SET STORAGE MAIN,
    ADD padding text GENERATED ALWAYS AS (repeat(' ', 1100)) STORED;

DROP VIEW searchable_products;

-- Postgres drops the join from a search that reads none of p's columns.
CREATE VIEW searchable_products AS
SELECT x.*, p.created_at, p.updated_at, p.published_at, p.min_price, p.max_price, p.sort_title, p.title, p.handle, p.sku
FROM product_text x LEFT JOIN product_index p USING (num);

-- A search in a language reads both tables as one, so the column that only this one has must stay the last.
ALTER TABLE edition_text DROP locale, ADD locale text COLLATE "C" NOT NULL GENERATED ALWAYS AS (split_part(scope, ' ', 1)) STORED;

-- A search in the primary language, which has few editions or none, need not visit the other languages' matches.
CREATE INDEX edition_text_locale ON edition_text (locale);

-- The facets of a whole catalogue are counted from this index alone. An entry holds only so many values.
CREATE INDEX product_index_few_facets ON product_index (type, scope) INCLUDE (source, available, facets, packed, sold_out) WHERE cardinality(facets) <= 120;
CREATE INDEX product_index_many_facets ON product_index (type, scope) WHERE cardinality(facets) > 120;

CREATE TYPE edition_document AS (created_seq bigint, id text, type text, source text, scope text, listed boolean, data jsonb);

DROP FUNCTION udl_unhyphenated;

-- These read no table and run for each row. They would inherit force_custom_plan from their callers, and be planned every time.
ALTER FUNCTION udl_patch SET plan_cache_mode TO 'force_generic_plan';
ALTER FUNCTION udl_option_wording SET plan_cache_mode TO 'force_generic_plan';

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION udl_fold_unicode(value text) RETURNS text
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
    IF octet_length(folded) = length(folded) THEN
        RETURN folded;
    END IF;
    -- One replace for each capital that occurs is much faster than translating the whole text.
    LOOP
        capital := substring(folded FROM '[' || capitals || ']');
        EXIT WHEN capital IS NULL;
        folded := replace(folded, capital, translate(capital, capitals, small));
    END LOOP;
    folded := replace(replace(replace(replace(replace(folded, 'ø', 'o'), 'ł', 'l'), 'đ', 'd'), 'ð', 'd'), 'ħ', 'h');
    RETURN replace(replace(replace(replace(replace(folded, 'ı', 'i'), 'ς', 'σ'), 'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe');
END $$;

-- The folded words of a text, with one space or more before and after each. Postgres's own parser would keep "S/M" and "-001" whole.
CREATE FUNCTION udl_loose_words(value text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path FROM CURRENT AS $$
DECLARE
    letters CONSTANT text := 'a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u2d00-\u2d7f\u3040-\ud7ff\U00020000-\U0003ffff';
    punctuation CONSTANT text := '[\u0589\u05be\u05c3\u060c\u061b\u061f\u06d4\u0964\u0965\u0f0b-\u0f14\u104a\u104b\u1361-\u1368\u17d4-\u17da\u30fb]';
    -- The scripts without spaces. A Han or Yi sign is a word. Thai, Lao, Burmese, Khmer, the Tai scripts, Balinese,
    -- Javanese and kana have too few signs for that, so "abc" becomes "a ab bc c".
    signs CONSTANT text := '[\u3400-\u9fff\ua000-\ua4cf\U00020000-\U0003ffff]';
    paired CONSTANT text := '[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1950-\u19df\u1a00-\u1aaf\u1b00-\u1b7f\u3040-\u30ff\ua980-\ua9ff\uaa60-\uaadf]';
    -- French, Italian and Catalan join these to the next word, as in "huile d'olive".
    elided CONSTANT text := '(?<![a-z0-9])([ld]|un|qu|[dn]ell|d?all|sull)''(?=[aeiouyh])';
    -- Folding would spell the trade mark as two more letters of its word.
    folded text COLLATE "C" := replace(replace(coalesce(value, ''), '™', ' '), '’', '''');
BEGIN
    folded := ' ' || udl_fold(folded) || ' ';
    IF folded LIKE ANY('{%l''%,%d''%,%un''%,%qu''%}') THEN
        folded := regexp_replace(folded, elided, '', 'g');
    END IF;
    folded := replace(folded, '''', '');
    IF octet_length(folded) <> length(folded) AND folded ~ '[\u0589-\u1fff\u3040-\U0003ffff]' THEN
        folded := regexp_replace(folded, punctuation, ' ', 'g');
        folded := regexp_replace(folded, signs || '|' || paired || '+', ' \& ', 'g');
        folded := regexp_replace(folded, paired, '\& \&', 'g');
        -- Arabic and Persian keyboards differ in two letters, and each has digits of its own.
        IF folded ~ '[\u0649\u0660-\u0669\u06a9\u06cc\u06f0-\u06f9]' THEN
            folded := translate(folded,
                U&'\0649\06cc\06a9\0660\0661\0662\0663\0664\0665\0666\0667\0668\0669\06f0\06f1\06f2\06f3\06f4\06f5\06f6\06f7\06f8\06f9',
                U&'\064a\064a\0643' || '01234567890123456789');
        END IF;
    END IF;
    -- Every match of a pattern is slow, so the common punctuation goes first and a lone space is not matched.
    folded := replace(replace(replace(folded, '. ', ' '), ', ', ' '), '-', ' ');
    RETURN regexp_replace(regexp_replace(folded, '[0-9]+', ' \& ', 'g'), '[^ 0-9' || letters || ']+', ' ', 'g');
END $$;

-- The same with single spaces, so that a phrase can be found in it. Indexing and searching both use it.
CREATE OR REPLACE FUNCTION udl_words(value text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ' ' || coalesce(nullif(array_to_string(array_remove(string_to_array(udl_loose_words(value), ' '), ''), ' '), '') || ' ', '');

-- The words that have a hyphen or an apostrophe, without it, so that "goretex" finds Gore-Tex and "loreal" L'Oréal.
CREATE FUNCTION udl_joined_words(value text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET plan_cache_mode TO 'force_generic_plan' AS $$
DECLARE
    marked text COLLATE "C" := replace(value, '’', '''');
BEGIN
    IF marked NOT LIKE ALL('{%-%,%''%}') THEN
        RETURN NULL;
    END IF;
    RETURN (SELECT replace(replace(string_agg(word, ' '), '-', ''), '''', '')
            FROM (SELECT unnest(string_to_array(marked, ' ')) AS word) split WHERE word LIKE '%_-_%' OR word LIKE '%_''__%');
END $$;

CREATE OR REPLACE FUNCTION udl_varint(value bigint) RETURNS bytea
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    bytes bytea := '';
BEGIN
    WHILE value > 127 LOOP
        bytes := bytes || set_byte('\x00', 0, (value & 127)::int + 128);
        value := value >> 7;
    END LOOP;
    RETURN bytes || set_byte('\x00', 0, value::int);
END $$;

-- Each word of udl_loose_words once. Those over 200 bytes are left out, and it takes 51 letters to make one.
CREATE FUNCTION udl_word_set(words text) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT array_to_tsvector(CASE WHEN words COLLATE "C" !~ '[^ ]{51}' THEN array_remove(string_to_array(words, ' '), '')
        ELSE ARRAY(SELECT word FROM unnest(string_to_array(words, ' ')) word WHERE octet_length(word) BETWEEN 1 AND 200) END)
$$;

CREATE OR REPLACE FUNCTION udl_product_indexer(node_rows text, mapping text, tables text DEFAULT 'product', variants text DEFAULT 'variant_index') RETURNS text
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
            INSERT INTO %3$s_index AS stored
            SELECT num, created_at, updated_at, published_at, available, type, source, scope, id,
                   min_price, max_price, facets, packed, udl_fold(left(title, 256)), title, handle, sku, sold_out, shape
            FROM products
            ON CONFLICT (num) DO UPDATE
            SET (created_at, updated_at, published_at, available, min_price, max_price, facets, packed, sort_title, title, handle, sku, sold_out, shape)
              = (excluded.created_at, excluded.updated_at, excluded.published_at, excluded.available, excluded.min_price, excluded.max_price,
                 excluded.facets, excluded.packed, excluded.sort_title, excluded.title, excluded.handle, excluded.sku, excluded.sold_out, excluded.shape)
            WHERE stored *<> excluded
        ), with_fields AS (
            INSERT INTO %3$s_fields AS stored SELECT num, coalesce(fields, '{}') FROM listings
            ON CONFLICT (num) DO UPDATE SET fields = excluded.fields WHERE stored.fields <> excluded.fields
        ), texts AS MATERIALIZED (
            SELECT num, digest, available, type, source, scope, id, facets, packed, title_words, label_words, sold_out, shape, bare_codes,
                   udl_word_set(title_words || label_words || other_words) AS words
            FROM (
                -- The cuts keep the words inside the megabyte that a tsvector holds.
                SELECT l.*, d.*, udl_words(left(l.title, 1000)) AS title_words,
                       udl_words(left(concat_ws(' ', l.labels, udl_joined_words(concat_ws(' ', l.title, l.labels))), 20000)) AS label_words,
                       udl_loose_words(concat_ws(' ', l.codes, d.bare_codes, left(concat_ws(' ', l.body, udl_joined_words(l.body)), 40000))) AS other_words
                FROM products l
                CROSS JOIN LATERAL (
                    SELECT md5(ROW(l.title, l.codes, l.labels, l.body, l.available, l.packed, l.sold_out, l.shape)::text)::uuid AS digest,
                           udl_codes(l.codes) AS bare_codes
                    OFFSET 0) d
                WHERE d.digest IS DISTINCT FROM (SELECT t.digest FROM %3$s_text t WHERE t.num = l.num)
                OFFSET 0
            ) changed
        ), searchable AS (
            INSERT INTO %3$s_text AS stored SELECT * FROM texts
            ON CONFLICT (num) DO UPDATE
            SET (digest, available, facets, packed, title_words, label_words, sold_out, shape, codes, words)
              = (excluded.digest, excluded.available, excluded.facets, excluded.packed, excluded.title_words, excluded.label_words,
                 excluded.sold_out, excluded.shape, excluded.codes,
                 -- Keeping the stored value itself lets a change of stock leave the words and their index alone.
                 CASE WHEN stored.words = excluded.words THEN stored.words ELSE excluded.words END)
        )
        INSERT INTO search_words
        SELECT word FROM (SELECT DISTINCT unnest(tsvector_to_array(words)) COLLATE "C" AS word FROM texts OFFSET 0) used
        WHERE length(word) >= 3 AND word >= 'a'
        ON CONFLICT DO NOTHING
    $sql$, node_rows, mapping, tables, variants)
$$;

-- A Shopify product, or a patch of one, without the large fields that udl_shopify_listing does not read. Each step of a patch copies the document.
CREATE FUNCTION udl_without_bulk(data jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN jsonb_typeof(data) = 'object' THEN data - '{descriptionHtml,featuredImage,images,media,seo,skus,variants}'::text[] ELSE data END;

CREATE OR REPLACE FUNCTION udl_editions_of(ids text[])
RETURNS TABLE (created_seq bigint, id text, type text, source text, scope text, listed boolean, data jsonb)
LANGUAGE sql STABLE AS $$
    SELECT -(t.created_seq * 256 + part.number), p.id, p.type, p.source, part.scope, true,
           edition.data || jsonb_build_object('_wording', udl_option_wording(p.data -> 'options', edition.data -> 'options'))
    FROM (SELECT DISTINCT unnest(ids) COLLATE "C") wanted (id)
    CROSS JOIN LATERAL (SELECT id, type, source, udl_without_bulk(data) AS data FROM nodes WHERE id = wanted.id AND type = 'ShopifyProduct' AND listed OFFSET 0) p
    CROSS JOIN LATERAL (
        SELECT created_seq, scope, data, udl_patch(p.data, udl_without_bulk(data -> 'patch')) AS general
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
    CROSS JOIN LATERAL (SELECT udl_json_object(udl_patch(t.general, udl_without_bulk(part.patch))) AS data OFFSET 0) edition
$$;

CREATE OR REPLACE FUNCTION udl_index_editions(ids text[]) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT SET jit TO 'off' SET enable_seqscan TO 'off' SET plan_cache_mode TO 'force_custom_plan' AS $$
DECLARE
    editions edition_document[];
    outdated bigint[];
BEGIN
    -- A follower stores a whole shop in one statement, whose editions no array could hold.
    IF cardinality(ids) NOT BETWEEN 1 AND 500 THEN
        PERFORM udl_index_editions(ids[start:start + 499]) FROM generate_series(1, cardinality(ids), 500) start;
        RETURN;
    END IF;
    editions := ARRAY(SELECT ROW(e.*)::edition_document FROM udl_editions_of(ids) e);
    -- The indexer never changes a row's scope, so an edition whose countries have changed starts afresh.
    outdated := ARRAY(SELECT num FROM (
        SELECT num, scope FROM product_editions WHERE id = ANY(ids)
        EXCEPT SELECT e.created_seq, e.scope FROM unnest(editions) e) gone);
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
    SELECT e.created_seq, e.id, e.source, e.scope, nullif(e.data -> '_wording', 'null') FROM unnest(editions) e
    ON CONFLICT (num) DO UPDATE SET wording = excluded.wording WHERE stored.wording IS DISTINCT FROM excluded.wording;
    EXECUTE udl_product_indexer('(SELECT * FROM unnest($2))', 'udl_shopify_listing', 'edition',
        $sql$(SELECT product, available, sku, barcode, position,
                     coalesce(udl_worded_options(options, nullif(n.data -> '_wording', 'null')), options) AS options FROM variant_index)$sql$)
    USING 'ShopifyProduct', editions;
END $$;

CREATE OR REPLACE FUNCTION udl_index_changes() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT SET jit TO 'off' SET work_mem TO '64MB' SET gin_pending_list_limit TO '256kB'
SET enable_seqscan TO 'off' AS $$
DECLARE
    owns boolean := pg_has_role((SELECT relowner FROM pg_class WHERE oid = 'product_text'::regclass), 'USAGE');
    large boolean := owns AND EXISTS (SELECT FROM new_rows OFFSET 500);
    -- No search reads a source before the end of its first sync, when its profile is written.
    unread boolean := large AND NOT EXISTS (
        SELECT source FROM new_rows EXCEPT SELECT source FROM nodes WHERE type = 'UdlSource' AND data @> '{"ready": false}');
    product product_mappings;
    parents text[];
BEGIN
    IF unread THEN
        SET LOCAL gin_pending_list_limit = '4MB';
    ELSIF large THEN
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
    END LOOP;
    PERFORM udl_index_parents(parents || ARRAY(
        SELECT jsonb_path_query(data, '$.parents[*]._ref') #>> '{}' FROM new_rows WHERE type = 'CatalogProduct'
        EXCEPT SELECT id FROM new_rows));
    PERFORM udl_index_overlays(ARRAY(SELECT id FROM new_rows WHERE type IN ('ShopifyPrices', 'ShopifyExclusion')));
    IF udl_has_editions() THEN
        PERFORM udl_index_editions(parents || ARRAY(
            SELECT id FROM new_rows WHERE type = 'ShopifyProduct'
            UNION SELECT udl_overlay_owner(id) FROM new_rows WHERE type = 'ShopifyTranslation'));
    END IF;
    IF large AND NOT unread OR owns AND EXISTS (SELECT FROM new_rows WHERE type = 'UdlSource') THEN
        PERFORM gin_clean_pending_list(gin) FROM unnest('{product_text_words,product_index_facets,edition_text_words,edition_index_facets}'::regclass[]) gin;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

SET LOCAL jit = off;
SET LOCAL work_mem = '64MB';
SELECT udl_index_products_of(type, mapping) FROM (TABLE product_mappings ORDER BY type) mapped;
SELECT udl_index_editions(ARRAY(SELECT DISTINCT id FROM product_editions));
RESET jit;
RESET work_mem;

CREATE INDEX product_text_words ON product_text USING gin (words);
CREATE INDEX edition_text_words ON edition_text USING gin (words);
ANALYZE product_text, edition_text;
