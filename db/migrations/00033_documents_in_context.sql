-- A free-form filter can name any part of a document. These functions give it the document that package local gives a reader.

-- +goose Up

-- +goose StatementBegin
-- The stored products and variants, among any ids, that a country does not sell: it excludes them or, if it has prices of its
-- own, has none for them. An empty country stands for a default one that is not known yet, and lacks what any country excludes.
CREATE FUNCTION udl_unsold(ids text[], in_country text, priced boolean) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN ARRAY(
        SELECT named FROM unnest(ids) named
        CROSS JOIN LATERAL (
            SELECT CASE split_part(named, ':', 2) WHEN 'ShopifyProduct' THEN named
                   WHEN 'ShopifyProductVariant' THEN (SELECT udl_variant_product(source, data) FROM nodes WHERE id = named COLLATE "C") END COLLATE "C" AS id
            OFFSET 0) owner
        WHERE owner.id IS NOT NULL AND (
            EXISTS (SELECT FROM product_exclusions WHERE product = owner.id AND in_country IN (country, '') OFFSET 0)
            OR priced AND NOT EXISTS (SELECT FROM product_prices WHERE product = owner.id AND country = in_country COLLATE "C" OFFSET 0)
                      AND EXISTS (SELECT FROM nodes WHERE id = owner.id OFFSET 0)));
END $$;

-- Whether a country hides a node: a product that it excludes, a variant of one, a file that only those refer to,
-- or a selling plan group that applies only to those, whose name may give them away.
CREATE OR REPLACE FUNCTION udl_is_hidden(node_id text, in_country text) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    CASE split_part(node_id, ':', 2)
    WHEN 'ShopifyProduct', 'ShopifyProductVariant' THEN
        RETURN udl_unsold(ARRAY[node_id], in_country, false) <> '{}';
    WHEN 'ShopifyTranslation' THEN
        RETURN udl_is_hidden(udl_overlay_owner(node_id), in_country);
    WHEN 'ShopifySellingPlanGroup' THEN
        RETURN (SELECT refs <> '{}' AND udl_unsold(refs, in_country, false) @> refs FROM nodes WHERE id = node_id COLLATE "C") IS TRUE;
    WHEN 'ShopifyFile' THEN
        RETURN (SELECT bool_and(udl_is_hidden(id, in_country)) FROM nodes
                WHERE refs @> ARRAY[node_id COLLATE "C"] AND type <> 'ShopifyFile') IS TRUE;
    ELSE
        RETURN false;
    END CASE;
END $$;

-- An object without its references to some gids. It is void if it has lost what it stands for, as a menu item without its product has.
CREATE FUNCTION udl_prune(object jsonb, gids text[], OUT pruned jsonb, OUT void boolean)
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    name text;
    member jsonb;
BEGIN
    pruned := object;
    void := false;
    FOR name, member IN SELECT * FROM jsonb_each(object) WHERE jsonb_typeof(value) IN ('object', 'array') LOOP
        IF jsonb_typeof(member) = 'array' THEN
            member := (
                SELECT coalesce(jsonb_agg(coalesce(rest.pruned, item) ORDER BY position), '[]')
                FROM jsonb_array_elements(member) WITH ORDINALITY items (item, position)
                LEFT JOIN LATERAL (SELECT * FROM udl_prune(item, gids) WHERE jsonb_typeof(item) = 'object' AND NOT item ? '_shopifyRef' OFFSET 0) rest ON true
                WHERE (rest.void OR item ? '_shopifyRef' AND item ->> 'shopifyId' = ANY(gids)) IS NOT TRUE);
        ELSIF member ? '_shopifyRef' AND member ->> 'shopifyId' = ANY(gids) THEN
            member := 'null';
            void := true;
        ELSE
            member := (udl_prune(member, gids)).pruned;
        END IF;
        pruned := pruned || jsonb_build_object(name, member);
    END LOOP;
    IF pruned -> 'references' <> object -> 'references' THEN
        void := pruned -> 'references' = '[]' AND object ? 'namespace';
        pruned := pruned || jsonb_build_object('value', (
            SELECT array_to_json(array_agg(target ->> 'shopifyId'))::text FROM jsonb_array_elements(udl_json_list(pruned -> 'references')) target));
    ELSIF jsonb_typeof(pruned -> 'products') = 'array' AND pruned ? 'productsCount' THEN
        pruned := pruned || jsonb_build_object('productsCount', jsonb_array_length(pruned -> 'products'));
    END IF;
END $$;

-- A document with a country's prices and a variant's translated options, and without the nodes that the country does not sell.
-- The prices are one country's entry in a ShopifyPrices node, and the wording is what udl_option_wording gives.
CREATE FUNCTION udl_localized(document jsonb, prices jsonb, wording jsonb, unsold text[]) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    currency jsonb := jsonb_build_object('currencyCode', prices -> 'currencyCode');
BEGIN
    IF prices IS NOT NULL AND document ? 'priceRange' THEN
        document := document || (
            SELECT jsonb_build_object('priceRange', jsonb_build_object(
                'minVariantPrice', currency || jsonb_build_object('amount', (array_agg(price ORDER BY udl_number(price)))[1]),
                'maxVariantPrice', currency || jsonb_build_object('amount', (array_agg(price ORDER BY udl_number(price) DESC NULLS LAST))[1])))
            FROM (SELECT value ->> 'price' AS price FROM jsonb_each(udl_json_object(prices -> 'variants'))) offered);
    ELSIF prices IS NOT NULL THEN
        document := document || (
            SELECT jsonb_object_agg(field, CASE WHEN amounts ? field THEN currency || jsonb_build_object('amount', amounts -> field) END)
            FROM unnest(ARRAY['price', 'compareAtPrice', 'unitPrice']) field,
                 (SELECT prices -> 'variants' -> split_part(document ->> 'shopifyId', '/', 5) AS amounts) own);
    END IF;
    IF wording IS NOT NULL THEN
        document := document || (
            SELECT jsonb_strip_nulls(jsonb_build_object(
                'selectedOptions', jsonb_agg(jsonb_build_object('name', name, 'value', value) ORDER BY position),
                'title', CASE WHEN bool_or(value <> choice ->> 'value') THEN string_agg(value, ' / ' ORDER BY position) END))
            FROM jsonb_array_elements(udl_json_list(document -> 'selectedOptions')) WITH ORDINALITY chosen (choice, position)
            LEFT JOIN jsonb_array_elements(wording) options (option) ON option ->> 0 = 'option:' || (choice ->> 'name')
            CROSS JOIN LATERAL (
                SELECT coalesce(substr(option ->> 1, length('option:') + 1), choice ->> 'name') AS name,
                       coalesce(option -> 2 ->> (choice ->> 'value'), choice ->> 'value') AS value) worded);
    END IF;
    IF unsold <> '{}' THEN
        document := (udl_prune(document, ARRAY(SELECT 'gid://shopify/' || split_part(id, ':', 4) FROM unnest(unsold) id))).pruned;
    END IF;
    RETURN document;
END $$;
-- +goose StatementEnd
