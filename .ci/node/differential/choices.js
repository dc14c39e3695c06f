// The arguments that random queries use, taken from the stored nodes. Some name nothing, and some are refused.

import { isOverlay } from "./context.js";

/** Filters, sorts and searches are left out: their results are checked by the Go tests' own model. */
export function choicesFor(nodes) {
  const some = (type, pick) => {
    const all = nodes.filter((node) => !type || node.type === type);
    return all.filter((_, i) => i % Math.ceil(all.length / 12) === 0).map(pick);
  };
  const windows = [{}, { limit: 2 }, { limit: 2, offset: 1 }, { limit: 0 }, { limit: 3 }, { limit: 1 }, { limit: 1, offset: 2 }, { limit: -1 }];
  const short = windows.slice(1);
  const locales = [{}, { locale: "de-DE" }, { locale: "en-US" }];
  const paths = ["title", "sku", "image", "body", "rating", "author", "body.content.0.nodeType", "body.content.nodeType", "missing"];
  const metafields = nodes.flatMap((node) => node.data.metafields ?? []).slice(0, 12);
  const handles = (type) => [
    ...some(type, ({ data }) => data.handle),
    ...nodes.filter(({ id, data }) => data.handle && id.includes(":ShopifyTranslation:") && id.includes(`:${type.replace("Shopify", "")}/`)).slice(0, 6).map(({ data }) => data.handle),
  ].map((handle) => ({ handle }));
  const known = {
    node: [...some("", ({ id }) => ({ id })), { id: "nothing" }],
    shopifyProduct: [...handles("ShopifyProduct"), { handle: "nothing" }, {}],
    shopifyProductVariant: some("ShopifyProductVariant", ({ data }) => ({ shopifyId: data.shopifyId })),
    shopifyCollection: handles("ShopifyCollection"),
    shopifyPage: handles("ShopifyPage"),
    catalogProduct: some("CatalogProduct", ({ id }) => ({ id })),
    catalogCategory: some("CatalogCategory", ({ id }) => ({ id })),
    allShopifyProducts: short,
    allShopifyFiles: short,
    allShopifyMenus: short,
    allShopifyMetaobjects: short,
    allContentfulProductStory: short.flatMap((window) => locales.map((locale) => ({ ...window, ...locale }))),
    allNodes: ["Review", "ContentfulContentType", "CatalogAttribute"].map((type) => ({ type, limit: 3 })),
    products: short,
    related: [...locales, ...windows, { type: "Review" }, { type: "productStory" }, { type: "unknown" }],
    relatedCount: [...locales, { type: "Review" }],
    productStory: locales,
    metafield: [{ namespace: "no", key: "such" }, ...metafields.map(({ namespace, key }) => ({ namespace, key }))],
    attribute: ["color", "material", "none"].map((code) => ({ code })),
    children: [{}, { includeInMenu: true }, { includeInMenu: false }],
    links: [{}, { type: "related" }, { type: "upsell" }],
    variantsMatching: [{ options: [] }, ...nodes.flatMap(({ data }) => data.variants?.[0]?.optionValues ?? []).slice(0, 4)
      .map(({ code, value }) => ({ options: [{ code, value }] }))],
  };
  const hasShop = nodes.some((node) => node.type === "ShopifyProduct");
  // The server's digest of a document in context is of its own text. Typed metaobjects and menus' paths have Go tests.
  const leftOut = ["ShopifyMetaobject.typed", "ShopifyMenuItem.url", ...(nodes.some(isOverlay) ? ["NodeInternal.contentDigest"] : [])];
  return (parent, field) => {
    if (leftOut.includes(`${parent.name}.${field.name}`)) return [];
    if (!hasShop && /shopify/i.test(field.name)) return [];
    if (field.args.some((argument) => argument.name === "field")) return paths.map((path) => ({ field: path }));
    if (parent.name === "Query" || field.args.length > 0) return known[field.name] ?? (field.name === "image" ? [{}, { role: "thumbnail" }] : []);
    // A second renderer of rich text would only repeat the Go tests.
    return field.name === "html" ? [] : [{}];
  };
}
