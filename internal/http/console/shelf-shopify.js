import { query } from "./api.js";
import { money, moneyFields, moneyRange, reducedFrom } from "./prices.js";

/** @import { Shelf, Tile } from "./types.js" */

const tileFields = `id title handle availableForSale featuredImage { url }
  priceRange { min: minVariantPrice ${moneyFields} max: maxVariantPrice ${moneyFields} }`;

/** @param {string} variables */
const queryInContext = (variables) => `query (${variables}, $country: CountryCode, $language: LanguageCode) @inContext(country: $country, language: $language)`;

/** @param {any} node @returns {Tile} */
const tileOf = (node) => ({
  address: { id: node.id }, title: node.title, available: node.availableForSale, image: node.featuredImage?.url, price: moneyRange(node.priceRange),
});

/** @param {string} [source] A follower names none, and reads all of its remote's shops. @returns {Shelf} */
export const shopifyShelf = (source) => ({
  id: source ?? "Shopify",
  name: source ?? "Shopify",
  async markets(signal) {
    // A list that the source does not report is an error, so each is asked for only if it has a member.
    const { known } = await query(`query ($source: String) { known: shopifyLocalization(source: $source) { country { name } language { name } } }`, { source }, signal);
    const { markets } = await query(`query ($source: String, $countries: Boolean!, $languages: Boolean!) { markets: shopifyLocalization(source: $source) {
      countries @include(if: $countries) { isoCode name currencyCode default } languages @include(if: $languages) { locale name primary }
    } }`, { source, countries: known.country !== null, languages: known.language !== null }, signal);
    return { countries: [], languages: [], ...markets };
  },
  async search({ q, country, language }, page, signal) {
    const { found } = await query(`${queryInContext("$source: String, $q: String, $first: Int, $offset: Int")} {
      found: searchShopifyProducts(source: $source, text: $q, first: $first, offset: $offset) { totalCount exactCount nodes { ${tileFields} } }
    }`, { source, q, country, language, ...page }, signal);
    return { ...found, tiles: found.nodes.map(tileOf) };
  },
  async product({ id, country, language }, signal) {
    const { node } = await query(`${queryInContext("$id: String")} { node: shopifyProduct(id: $id) { ${tileFields} vendor productType
      variants { id title sku availableForSale inventoryQuantity price ${moneyFields} compareAtPrice ${moneyFields} }
    } }`, { id, country, language }, signal);
    if (!node) return null;
    // History and origins know a product by its untranslated handle.
    const original = language ? (await query("query ($id: String) { node: shopifyProduct(id: $id) { handle } }", { id }, signal)).node : null;
    const { handle } = original ?? node;
    return {
      ...tileOf(node),
      facts: [["Handle", node.handle], ["Vendor", node.vendor], ["Type", node.productType]],
      variants: node.variants.map((/** @type {any} */ variant) => ({
        key: variant.id, name: variant.title, sku: variant.sku, available: variant.availableForSale, quantity: variant.inventoryQuantity,
        price: money(variant.price), reducedFrom: reducedFrom(variant.price, variant.compareAtPrice),
      })),
      labels: new Map(),
      historySearch: { product: handle, source: node.id.split(":")[0] },
      originsSearch: { source, handle, storeView: language },
    };
  },
});
