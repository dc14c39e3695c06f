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
    const { markets } = await query(`query ($source: String) { markets: shopifyLocalization(source: $source) {
      countries { isoCode name currencyCode default } languages { locale name primary }
    } }`, { source }, signal);
    return markets;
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
