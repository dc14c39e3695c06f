-- What lists filter, sort, search and count, in narrow rows. Statement triggers
-- keep them in the transaction that changes the node, on followers too. Rows
-- are keyed by the node's created_seq, which is unique and never changes.
-- A node with "listed": false has none.

-- +goose Up

-- +goose StatementBegin
-- NULL for anything but a number, so that junk cannot fail a write.
CREATE FUNCTION udl_number(value text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE WHEN length(value) <= 60 AND value COLLATE "C" ~ '^-?[0-9]+(\.[0-9]+)?$' THEN value::numeric END
$$;

-- NULL for anything but an RFC 3339 time. Catching a failed cast would cost a subtransaction a row.
CREATE FUNCTION udl_time(value text) RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN length(value) > 40 OR value COLLATE "C"
             !~ '^[1-9]\d{3}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?(Z|[+-](0\d|1[0-4]):[0-5]\d)$' THEN NULL
        WHEN substr(value, 9, 2)::int <= 28 THEN value::timestamptz
        WHEN substr(value, 9, 2)::int
             <= extract(day FROM (left(value, 8) || '01')::date + interval '1 month - 1 day') THEN value::timestamptz
    END
$$;

-- Seven bits a byte, the lowest first, with the top bit set in all but the last.
CREATE FUNCTION udl_varint(value bigint) RETURNS bytea
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT string_agg(set_byte('\x00', 0, (rest & 127)::int + CASE WHEN rest > 127 THEN 128 ELSE 0 END), '' ORDER BY shift)
    FROM generate_series(0, 28, 7) shift, LATERAL (SELECT value >> shift AS rest) shifted
    WHERE shift = 0 OR rest > 0
$$;

-- Lower case without accents.
CREATE FUNCTION udl_fold(value text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN octet_length(value) = length(value) THEN lower(value COLLATE "C")
        ELSE replace(replace(replace(translate(
                lower(regexp_replace(normalize(value, NFKD), '[\u0300-\u036f\u00ad]', '', 'g') COLLATE "default"),
                'øłđðħıς', 'olddhiσ'), 'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe') COLLATE "C"
    END
$$;

-- The folded words of a text, with a space before and after each. Indexing and
-- searching both use it. Postgres's own parser would keep "S/M" and "-001" whole.
CREATE FUNCTION udl_words(value text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path FROM CURRENT AS $$
DECLARE
    folded text COLLATE "C" := replace(udl_fold(coalesce(value, '')), '''', '');
BEGIN
    IF octet_length(folded) <> length(folded) THEN
        -- Chinese and Japanese put no spaces between words, so each sign is one.
        folded := regexp_replace(replace(folded, '’', ''), '[\u3040-\u30ff\u3400-\u9fff]', ' \& ', 'g');
    END IF;
    -- A lone space is not matched, since every match is slow.
    RETURN regexp_replace(' ' || folded || ' ',
        '[^0-9a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u3040-\ud7ff]{2,}|[^ 0-9a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u3040-\ud7ff]',
        ' ', 'g');
END $$;
-- +goose StatementEnd

-- What a mapping function makes of one product document. See udl_index_products_of.
CREATE TYPE product_listing AS (
    title        text,
    handle       text,
    sku          text,
    min_price    numeric,
    max_price    numeric,
    available    boolean,
    created_at   timestamptz,
    updated_at   timestamptz,
    published_at timestamptz,
    -- {"<name>": a value or a list of them}: filtered on and counted.
    facets       jsonb,
    -- {"<name>": value}: only filtered on.
    fields       jsonb,
    -- Searched besides the title and the SKU. Labels rank above the body.
    labels       text,
    body         text
);

CREATE TABLE product_mappings (
    type    text COLLATE "C" PRIMARY KEY,
    mapping text NOT NULL
);

-- Every facet value has a number, so that products are filtered and counted by numbers.
CREATE TABLE facet_values (
    id    integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name  text COLLATE "C" NOT NULL,
    value text COLLATE "C" NOT NULL,
    UNIQUE (name, value)
);

CREATE TABLE product_index (
    num          bigint PRIMARY KEY,
    created_at   timestamptz,
    updated_at   timestamptz,
    published_at timestamptz,
    available    boolean NOT NULL,
    type         text COLLATE "C" NOT NULL,
    source       text COLLATE "C" NOT NULL,
    scope        text COLLATE "C" NOT NULL,
    id           text COLLATE "C" NOT NULL UNIQUE,
    min_price    numeric,
    max_price    numeric,
    facets       integer[] NOT NULL,
    -- The same numbers as varints. Joining these is many times faster than unnesting arrays.
    packed       bytea NOT NULL,
    sort_title   text COLLATE "C",
    title        text COLLATE "C",
    handle       text COLLATE "C",
    sku          text COLLATE "C"
);

CREATE INDEX product_index_default_order ON product_index (type, scope, length(id), id);
CREATE INDEX product_index_facets ON product_index USING gin (facets);

CREATE TABLE product_fields (
    num    bigint PRIMARY KEY,
    fields jsonb NOT NULL
);

-- Apart from product_index, so that a new price does not index the text again. It repeats
-- what most searches need of that table, since the join would take half their time.
CREATE TABLE product_text (
    num         bigint PRIMARY KEY,
    digest      uuid NOT NULL,
    available   boolean NOT NULL,
    type        text COLLATE "C" NOT NULL,
    source      text COLLATE "C" NOT NULL,
    scope       text COLLATE "C" NOT NULL,
    id          text COLLATE "C" NOT NULL,
    facets      integer[] NOT NULL,
    packed      bytea NOT NULL,
    title_words text COLLATE "C" NOT NULL,
    label_words text COLLATE "C" NOT NULL,
    words       tsvector NOT NULL
)
-- With room on its page, a row whose words stay the same is replaced without touching their index.
WITH (fillfactor = 85);

CREATE INDEX product_text_words ON product_text USING gin (words);

-- Postgres drops the join from a search that reads none of p's columns.
CREATE VIEW searchable_products AS
SELECT x.*, p.created_at, p.updated_at, p.published_at, p.min_price, p.max_price, p.sort_title, p.title, p.handle, p.sku
FROM product_text x LEFT JOIN product_index p USING (num);

-- The words that a typo may have meant. One that no product has any more matches nothing.
CREATE TABLE search_words (
    word text COLLATE "C" PRIMARY KEY
);

CREATE INDEX search_words_reversed ON search_words (reverse(word));

CREATE TABLE variant_index (
    num              bigint PRIMARY KEY,
    available        boolean NOT NULL,
    product          text COLLATE "C",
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
    options          jsonb
);

CREATE INDEX variant_index_product ON variant_index (product);

-- +goose StatementBegin
-- The statement that indexes the products of type $1 among some rows of nodes.
-- It is returned as text because only a trigger function can read its transition table.
CREATE FUNCTION udl_product_indexer(node_rows text, mapping text) RETURNS text
LANGUAGE sql IMMUTABLE AS $function$
    SELECT format($sql$
        WITH listings AS MATERIALIZED (
            SELECT n.num, n.id, n.type, n.source, n.scope, l.*
            -- The empty path unpacks a large document once instead of once a key.
            FROM (SELECT created_seq AS num, id, type, source, scope, data #> '{}' AS data
                  FROM %I WHERE type = $1 AND listed OFFSET 0) n
            CROSS JOIN LATERAL %I(n.data) l
        ), pairs AS MATERIALIZED (
            SELECT l.num, left(f.key, 128) COLLATE "C" AS name, left(v.item #>> '{}', 512) COLLATE "C" AS value
            FROM listings l
            CROSS JOIN LATERAL jsonb_each(CASE WHEN jsonb_typeof(l.facets) = 'object' THEN l.facets END) f
            CROSS JOIN LATERAL (SELECT jsonb_array_elements('[]' || f.value) AS item) v
            WHERE jsonb_typeof(v.item) IN ('string', 'number', 'boolean')
        ), known AS MATERIALIZED (
            SELECT d.name, d.value, (SELECT v.id FROM facet_values v WHERE (v.name, v.value) = (d.name, d.value)) AS id
            FROM (SELECT DISTINCT name, value FROM pairs) d
        ), added AS (
            INSERT INTO facet_values (name, value) SELECT name, value FROM known WHERE id IS NULL
            RETURNING name, value, id
        ), numbered AS (
            SELECT num, array_agg(id) AS value_ids, string_agg(varint, '') AS packed
            FROM (
                SELECT DISTINCT p.num, v.id, v.varint
                FROM pairs p
                -- A full join can only be hashed or merged, however wrong the estimates are.
                FULL JOIN (SELECT *, udl_varint(id) AS varint
                           FROM (SELECT * FROM known WHERE id IS NOT NULL UNION ALL SELECT * FROM added) used OFFSET 0) v USING (name, value)
            ) product_values
            GROUP BY num
        ), products AS MATERIALIZED (
            SELECT num, id, type, source, scope, created_at, updated_at, published_at, min_price, max_price, title, handle, sku, labels, body,
                   coalesce(available, false) AS available, coalesce(n.value_ids, '{}') AS facets, coalesce(n.packed, '') AS packed
            FROM listings FULL JOIN numbered n USING (num)
        ), indexed AS (
            INSERT INTO product_index
            SELECT num, created_at, updated_at, published_at, available, type, source, scope, id,
                   min_price, max_price, facets, packed, udl_fold(left(title, 256)), title, handle, sku
            FROM products
            ON CONFLICT (num) DO UPDATE
            SET (created_at, updated_at, published_at, available, min_price, max_price, facets, packed, sort_title, title, handle, sku)
              = (excluded.created_at, excluded.updated_at, excluded.published_at, excluded.available, excluded.min_price,
                 excluded.max_price, excluded.facets, excluded.packed, excluded.sort_title, excluded.title, excluded.handle, excluded.sku)
        ), with_fields AS (
            INSERT INTO product_fields AS stored SELECT num, coalesce(fields, '{}') FROM listings
            ON CONFLICT (num) DO UPDATE SET fields = excluded.fields WHERE stored.fields <> excluded.fields
        ), texts AS MATERIALIZED (
            SELECT num, digest, available, type, source, scope, id, facets, packed, title_words, label_words, array_to_tsvector(ARRAY(
                       SELECT word FROM (SELECT DISTINCT unnest(string_to_array(title_words || label_words || body_words, ' ')) COLLATE "C" AS word) split
                       WHERE octet_length(word) BETWEEN 1 AND 200)) AS words
            FROM (
                -- The cuts keep the words inside the megabyte that a tsvector holds.
                SELECT l.*, d.digest, udl_words(left(concat_ws(' ', l.title, l.sku), 1000)) AS title_words,
                       udl_words(left(l.labels, 60000)) AS label_words, udl_words(left(l.body, 40000)) AS body_words
                FROM products l
                CROSS JOIN LATERAL (
                    SELECT md5(ROW(l.title, l.sku, l.labels, l.body, l.available, ARRAY(SELECT unnest(l.facets) ORDER BY 1))::text)::uuid AS digest
                    OFFSET 0) d
                WHERE d.digest IS DISTINCT FROM (SELECT t.digest FROM product_text t WHERE t.num = l.num)
                OFFSET 0
            ) changed
        ), searchable AS (
            INSERT INTO product_text SELECT * FROM texts
            ON CONFLICT (num) DO UPDATE
            SET (digest, available, facets, packed, title_words, label_words, words)
              = (excluded.digest, excluded.available, excluded.facets, excluded.packed, excluded.title_words, excluded.label_words, excluded.words)
        )
        INSERT INTO search_words
        SELECT word FROM (SELECT DISTINCT unnest(tsvector_to_array(words)) COLLATE "C" AS word FROM texts OFFSET 0) used
        WHERE length(word) >= 3 AND word !~ '[0-9]'
        ON CONFLICT DO NOTHING
    $sql$, node_rows, mapping)
$function$;

-- Makes a node type listable and searchable. The mapping is a function from a
-- document to one product_listing, and must not fail on junk.
CREATE FUNCTION udl_index_products_of(node_type text, mapping text) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM udl_lock_numbering();
    INSERT INTO product_mappings VALUES (node_type, mapping)
    ON CONFLICT (type) DO UPDATE SET mapping = excluded.mapping;
    EXECUTE udl_product_indexer('nodes', mapping) USING node_type;
END $$;

CREATE FUNCTION udl_unindex(nums bigint[]) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    IF cardinality(nums) > 0 THEN
        DELETE FROM product_index WHERE num = ANY(nums);
        DELETE FROM product_fields WHERE num = ANY(nums);
        DELETE FROM product_text WHERE num = ANY(nums);
        DELETE FROM variant_index WHERE num = ANY(nums);
    END IF;
END $$;

-- Every search scans the GIN pending lists, so they are kept short. A large
-- write is faster with long ones, which it then empties, as only their owner may.
CREATE FUNCTION udl_index_changes() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT SET jit = off SET work_mem = '64MB' SET gin_pending_list_limit = '256kB' AS $$
DECLARE
    types text[] := ARRAY(SELECT DISTINCT type FROM new_rows WHERE listed);
    large boolean := EXISTS (SELECT FROM new_rows OFFSET 500)
        AND pg_has_role((SELECT relowner FROM pg_class WHERE oid = 'product_text'::regclass), 'USAGE');
    product product_mappings;
BEGIN
    IF large THEN
        SET LOCAL gin_pending_list_limit = '32MB';
    END IF;
    IF TG_OP = 'UPDATE' THEN
        PERFORM udl_unindex(ARRAY(SELECT created_seq FROM new_rows WHERE NOT listed));
    END IF;
    FOR product IN SELECT * FROM product_mappings WHERE type = ANY(types) LOOP
        EXECUTE udl_product_indexer('new_rows', product.mapping) USING product.type;
        IF large THEN
            PERFORM gin_clean_pending_list('product_text_words'), gin_clean_pending_list('product_index_facets');
        END IF;
    END LOOP;
    IF 'ShopifyProductVariant' = ANY(types) THEN
        INSERT INTO variant_index
        SELECT created_seq, data @> '{"availableForSale": true}',
               source || ':ShopifyProduct::' || left(substr(data #>> '{product,shopifyId}', length('gid://shopify/') + 1), 256),
               udl_number(data #>> '{price,amount}'), udl_number(data #>> '{compareAtPrice,amount}'),
               udl_number(data ->> 'inventoryQuantity'), udl_number(data ->> 'position'),
               type, source, scope, id, data ->> 'sku', data ->> 'barcode', data ->> 'title',
               (SELECT jsonb_object_agg(o ->> 'name', o -> 'value')
                FROM jsonb_array_elements('[]' || (data -> 'selectedOptions')) o WHERE o ->> 'name' IS NOT NULL)
        FROM new_rows
        WHERE type = 'ShopifyProductVariant' AND listed
        ON CONFLICT (num) DO UPDATE
        SET (available, product, price, compare_at_price, quantity, position, sku, barcode, title, options)
          = (excluded.available, excluded.product, excluded.price, excluded.compare_at_price, excluded.quantity,
             excluded.position, excluded.sku, excluded.barcode, excluded.title, excluded.options);
    END IF;
    RETURN NULL;
END $$;

CREATE FUNCTION udl_unindex_deletes() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM udl_unindex(ARRAY(SELECT created_seq FROM old_rows));
    RETURN NULL;
END $$;

-- Whether a product has a word that begins so. Left alone, the planner would bet on an early hit in a scan of the table.
CREATE FUNCTION udl_word_is_used(word text, node_type text, sources text[], scopes text[]) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET enable_seqscan = off AS $$
DECLARE
    wanted tsquery := (quote_literal(word) || ':*')::tsquery;
BEGIN
    RETURN EXISTS (
        SELECT FROM product_text x
        WHERE x.words @@ wanted
          AND x.type = node_type AND (sources IS NULL OR x.source = ANY(sources)) AND (scopes IS NULL OR x.scope = ANY(scopes)));
END $$;

CREATE FUNCTION udl_shopify_listing(data jsonb) RETURNS SETOF product_listing
LANGUAGE sql STABLE ROWS 1 AS $$
    SELECT data ->> 'title', data ->> 'handle', NULL,
           udl_number(data #>> '{priceRange,minVariantPrice,amount}'),
           udl_number(data #>> '{priceRange,maxVariantPrice,amount}'),
           data @> '{"availableForSale": true}',
           udl_time(data ->> 'createdAt'), udl_time(data ->> 'updatedAt'), udl_time(data ->> 'publishedAt'),
           jsonb_build_object('vendor', data -> 'vendor', 'productType', data -> 'productType', 'tags', data -> 'tags',
                              'availableForSale', data @> '{"availableForSale": true}')
           || coalesce((SELECT jsonb_object_agg('option:' || (o ->> 'name'), o -> 'values')
                        FROM jsonb_array_elements('[]' || (data -> 'options')) o WHERE o ->> 'name' IS NOT NULL), '{}'),
           jsonb_build_object('status', data -> 'status')
           || coalesce((SELECT jsonb_object_agg(concat('metafield:', m ->> 'namespace', '.', m ->> 'key'), m -> 'value')
                        FROM jsonb_array_elements('[]' || (data -> 'metafields')) m), '{}'),
           concat_ws(' ', data ->> 'vendor', data ->> 'productType',
                     (SELECT string_agg(tag, ' ') FROM jsonb_array_elements_text('[]' || (data -> 'tags')) tag),
                     (SELECT string_agg(sku, ' ') FROM jsonb_array_elements_text('[]' || (data -> 'skus')) sku)),
           data ->> 'description'
$$;
-- +goose StatementEnd

CREATE TRIGGER index_inserts AFTER INSERT ON nodes REFERENCING NEW TABLE AS new_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_index_changes();
CREATE TRIGGER index_updates AFTER UPDATE ON nodes REFERENCING NEW TABLE AS new_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_index_changes();
CREATE TRIGGER unindex_deletes AFTER DELETE ON nodes REFERENCING OLD TABLE AS old_rows
    FOR EACH STATEMENT EXECUTE FUNCTION udl_unindex_deletes();

SELECT udl_index_products_of('ShopifyProduct', 'udl_shopify_listing');
