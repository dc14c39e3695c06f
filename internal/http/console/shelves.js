// A shelf is one list that the product browser can show: a Shopify source or a store view.
import { get, query } from "./api.js";

const pageSize = 24;

const paging = "totalCount pageInfo { hasNextPage endCursor }";

const money = (price) => (price ? `${price.amount} ${price.currencyCode}` : "");

const range = (min, max) => (min?.amount === max?.amount ? money(min) : `${min.amount}–${money(max)}`);

export async function listShelves() {
  const { sources, remote } = await get("status");
  const shops = sources.filter((source) => source.type === "shopify" && source.state !== "disabled").map((source) => shopifyShelf(source.name));
  // The catalogue refuses to answer until its sources have synced, and the shops need not wait for it.
  const { storeViews } = await query("{ storeViews { code } }").catch(() => ({ storeViews: [] }));
  return [...shops, ...storeViews.map((view) => catalogShelf(view.code)), ...(remote ? [shopifyShelf()] : [])];
}

function shopifyShelf(source) {
  return {
    name: source ?? "Shopify",
    async search(text, after) {
      const { found } = await query(`query ($source: String, $text: String, $after: String) {
        found: searchShopifyProducts(source: $source, text: $text, first: ${pageSize}, after: $after) { ${paging} nodes {
          id title handle availableForSale featuredImage { url }
          priceRange { minVariantPrice { amount currencyCode } maxVariantPrice { amount currencyCode } }
        } } }`, { source, text, after });
      const products = found.nodes.map((node) => ({
        id: node.id, title: node.title, key: node.handle, available: node.availableForSale, image: node.featuredImage?.url,
        price: range(node.priceRange?.minVariantPrice, node.priceRange?.maxVariantPrice),
        historySearch: { product: node.handle, source: node.id.split(":")[0] },
      }));
      return { ...found, products };
    },
    async details({ id }) {
      const { shopifyProduct } = await query(`query ($id: String) { shopifyProduct(id: $id) {
        variants { title sku availableForSale inventoryQuantity price { amount currencyCode } } } }`, { id });
      const rows = (shopifyProduct?.variants ?? []).map((variant) => [
        variant.title, variant.sku, money(variant.price), variant.inventoryQuantity ?? (variant.availableForSale ? "available" : "sold out"),
      ]);
      return { headings: ["Variant", "SKU", "Price", "Stock"], rows };
    },
  };
}

function catalogShelf(storeView) {
  return {
    name: `Store view ${storeView}`,
    async search(text, after) {
      const { found } = await query(`query ($storeView: String, $text: String, $after: String) {
        found: searchCatalogProducts(storeView: $storeView, text: $text, first: ${pageSize}, after: $after) { ${paging} nodes {
          name sku urlKey availableForSale image { url } priceRange { min { amount currencyCode } max { amount currencyCode } }
        } } }`, { storeView, text, after });
      const products = found.nodes.map((node) => ({
        title: node.name ?? node.sku, key: node.sku, available: node.availableForSale, image: node.image?.url,
        price: range(node.priceRange?.min, node.priceRange?.max),
        historySearch: { product: node.sku ?? node.urlKey ?? "", source: "catalog", scope: storeView },
      }));
      return { ...found, products };
    },
    async details({ key }) {
      const { origins } = await get(`origins?${new URLSearchParams({ storeView, sku: key ?? "" })}`);
      const rows = origins.map(({ field, value, source, shadows }) => [
        field, shadows ? `${source}, over ${shadows.join(", ")}` : source, (typeof value === "string" ? value : JSON.stringify(value)).slice(0, 160),
      ]);
      return { headings: ["Field", "Set by", "Value"], rows };
    },
  };
}
