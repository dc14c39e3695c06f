-- name: LocalDocuments :many
-- Some nodes of one shop, less those that the country hides, each with what its overlays say of the country and language.
SELECT n.id, n.type, n.source, n.scope, n.digest, n.data, coalesce(product.id, '')::text AS product,
       (CASE WHEN @hides::boolean THEN udl_is_hidden(n.id, @country::text) ELSE false END)::boolean AS hidden,
       -- Products and variants name other products only in their metafields.
       (CASE WHEN (@hides::boolean OR @priced::boolean) AND (product.id IS NULL OR n.data @? '$.metafields[*].references[*]')
             THEN udl_unsold(n.refs || t.refs, @country::text, @priced::boolean) ELSE '{}' END)::text[] AS hidden_refs,
       coalesce(n.data -> 'translations' -> sqlc.arg(locale)::text, t.data)::jsonb AS translation,
       -- A variant gets its own prices alone, since its product may have thousands.
       (SELECT CASE WHEN n.id = product.id THEN c.prices
                    ELSE c.prices || jsonb_build_object('variants', jsonb_build_object(
                        split_part(n.id, '/', 2), c.prices -> 'variants' -> split_part(n.id, '/', 2))) END
        FROM nodes p, LATERAL (SELECT p.data -> 'countries' -> sqlc.arg(country)::text AS prices) c
        WHERE p.id = udl_overlay_id(product.id, 'ShopifyPrices', '') AND @priced::boolean)::jsonb AS prices
FROM nodes n
CROSS JOIN LATERAL (
    SELECT CASE n.type WHEN 'ShopifyProduct' THEN n.id WHEN 'ShopifyProductVariant' THEN udl_variant_product(n.source, n.data) END AS id
    OFFSET 0) product
LEFT JOIN LATERAL (
    SELECT data, refs FROM nodes WHERE id = udl_overlay_id(n.id, 'ShopifyTranslation', @locale::text) AND @locale::text <> '' OFFSET 0) t ON true
WHERE n.id = ANY((SELECT @ids::text[])::text[]);

-- name: OptionWordings :many
SELECT p.id, udl_option_wording(o.original -> 'options', udl_translated(o.original, t.data, @country::text) -> 'options')::jsonb AS wording
FROM nodes p
CROSS JOIN LATERAL (SELECT data FROM nodes WHERE id = udl_overlay_id(p.id, 'ShopifyTranslation', @locale::text) OFFSET 0) t
CROSS JOIN LATERAL (SELECT jsonb_build_object('options', p.data -> 'options') AS original OFFSET 0) o
WHERE p.id = ANY((SELECT @ids::text[])::text[]);

-- name: WasNeverSold :one
-- Whether a product was stored, since a version, in the same transaction as an exclusion that has not changed since.
SELECT EXISTS (
    SELECT FROM nodes exclusion JOIN nodes product ON product.id = udl_overlay_owner(exclusion.id)
    WHERE exclusion.id = @exclusion_id AND exclusion.seq = exclusion.created_seq
      AND product.created_seq > @since AND product.seq = product.created_seq AND product.xmin = exclusion.xmin);
