import { query } from "./api.js";
import { money, moneyFields, moneyRange, reducedFrom } from "./prices.js";

/** @import { Shelf, Tile, Variant } from "./types.js" */

const tileFields = `id name sku availableForSale image { url } priceRange { min ${moneyFields} max ${moneyFields} }`;
const offerFields = `id sku availableForSale stock { quantity } price { final ${moneyFields} regular ${moneyFields} }`;

/** A SKU finds the product in every store view, and an id in only one. @param {any} node @returns {Tile} */
const tileOf = (node) => ({
  address: node.sku ? { sku: node.sku } : { id: node.id },
  title: node.name ?? node.sku ?? node.id, available: node.availableForSale, image: node.image?.url, price: moneyRange(node.priceRange),
});

/** @param {string} name @param {any} node @returns {Variant} */
const variantOf = (name, { id, sku, availableForSale, stock, price }) => ({
  key: id, name, sku, available: availableForSale, quantity: stock?.quantity, price: money(price?.final), reducedFrom: reducedFrom(price?.final, price?.regular),
});

/** @param {{label: string}[]} values */
const labelsOf = (values) => values.map((value) => value.label);

/** The words for the fields that sources give as ids. @param {any} node @returns {Map<string, string>} */
const labelled = ({ attributes, options, categories }) => new Map([
  ...attributes.map((/** @type {any} */ { code, text }) => [`attributes.${code}`, text]),
  ["options", options.map((/** @type {any} */ { label, values }) => [label, labelsOf(values).join(", ")].filter(Boolean).join(": ")).join("\n")],
  ["categoryIds", labelsOf(categories).join(", ")],
]);

/** @param {string} storeView @returns {Shelf} */
export const catalogShelf = (storeView) => ({
  id: `view:${storeView}`,
  name: `Store view ${storeView}`,
  storeView,
  async search({ q }, page, signal) {
    const { found } = await query(`query ($storeView: String, $q: String, $first: Int, $offset: Int) {
      found: searchCatalogProducts(storeView: $storeView, text: $q, first: $first, offset: $offset) { totalCount exactCount nodes { ${tileFields} } }
    }`, { storeView, q, ...page }, signal);
    return { ...found, tiles: found.nodes.map(tileOf) };
  },
  async product({ id, sku }, signal) {
    const { node } = await query(`query ($storeView: String, $id: String, $sku: String) { node: catalogProduct(storeView: $storeView, id: $id, sku: $sku) {
      ${tileFields} ${offerFields} type urlKey attributes { code text } options { label values { label } } categories { label: name }
      variants { optionValues { label } product { ${offerFields} } }
    } }`, { storeView, id, sku }, signal);
    if (!node) return null;
    const tile = tileOf(node);
    return {
      ...tile,
      facts: [["SKU", node.sku], ["Type", node.type], ["URL key", node.urlKey]],
      variants: node.variants.length > 0
        ? node.variants.map((/** @type {any} */ { optionValues, product }) => ({ ...variantOf(labelsOf(optionValues).join(" / "), product), address: tileOf(product).address }))
        : [variantOf(tile.title, node)],
      labels: labelled(node),
      historySearch: { product: node.sku ?? node.urlKey, source: "catalog", scope: storeView },
      originsSearch: { storeView, sku: node.sku },
    };
  },
});
