// Makes the feed's nodes into those of one country and language, by what the manual says of overlays.

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
export const isOverlay = ({ type }) => ["ShopifyPrices", "ShopifyExclusion", "ShopifyTranslation"].includes(type);

function patched(document, patch) {
  if (isObject(document) && isObject(patch)) {
    const changes = Object.entries(patch).filter(([key]) => key !== "_match");
    return { ...document, ...Object.fromEntries(changes.map(([key, value]) => [key, patched(document[key], value)])) };
  }
  if (!patch?.[0]?._match) return patch === undefined ? document : patch;
  const changeOf = (item) => patch.find(({ _match }) => Object.entries(_match).every(([key, value]) => item[key] === value));
  return document?.map((item) => patched(item, changeOf(item)));
}

const gidsIn = (value) => (value?._shopifyRef ? [value.shopifyId] : typeof value === "object" && value ? Object.values(value).flatMap(gidsIn) : []);

/** Removes the references to what is hidden, and the items that stood for it. */
function pruned(value, hidden) {
  const gone = (ref) => ref?._shopifyRef && hidden.has(ref.shopifyId);
  if (Array.isArray(value)) {
    const emptied = (item) => item.namespace && item.references?.length > 0 && item.references.every(gone);
    return value.filter((item) => !gone(item) && !(isObject(item) && (Object.values(item).some(gone) || emptied(item)))).map((item) => pruned(item, hidden));
  }
  if (!isObject(value)) return value;
  const left = Object.fromEntries(Object.entries(value).map(([key, member]) => [key, pruned(member, hidden)]));
  if (value.references?.some(gone)) left.value = left.references.length > 0 ? JSON.stringify(gidsIn(left.references)) : null;
  if ("productsCount" in left) left.productsCount = left.products.length;
  return left;
}

/** Lists each country of the shop with each of its languages. */
export function contextsOf(stored) {
  const shop = stored.find((node) => node.type === "UdlSource" && node.data.type === "shopify")?.data;
  return (shop?.countries ?? []).flatMap((country) => shop.locales.map((locale) => ({ country, locale, locales: shop.locales })));
}

export function inContext(stored, { country, locale, locales }) {
  const overlay = (type, scope, gid) =>
    stored.find((node) => node.type === type && node.scope === scope && node.id.endsWith(`:${gid.replace("gid://shopify/", "")}`))?.data;
  const base = stored.filter((node) => node.type.startsWith("Shopify") && !isOverlay(node));
  const original = (gid) => base.find(({ data }) => data.shopifyId === gid).data;

  const hidden = new Set();
  for (const { type, data } of base) {
    if (type === "ShopifyProduct" && overlay("ShopifyExclusion", "", data.shopifyId)?.countries.includes(country.code)) {
      [data.shopifyId, ...gidsIn(data.variants)].forEach((gid) => hidden.add(gid));
    }
  }
  const named = new Set(base.filter(({ data }) => !hidden.has(data.shopifyId)).flatMap(({ data }) => gidsIn(data)));
  base.filter(({ type, data }) => type === "ShopifyFile" && !named.has(data.shopifyId)).forEach(({ data }) => hidden.add(data.shopifyId));

  function translated(data) {
    const translation = data.translations?.[locale.code] ?? overlay("ShopifyTranslation", locale.code, data.shopifyId) ?? {};
    return patched(patched(data, translation.patch), translation.markets?.find((market) => market.countries.includes(country.code))?.patch);
  }

  function priced({ shopifyId, product }) {
    if (country.default) return {};
    const { currencyCode, variants } = overlay("ShopifyPrices", "", product.shopifyId).countries[country.code];
    const money = (name) => [name, variants[shopifyId.split("/").pop()][name]];
    return Object.fromEntries(["price", "compareAtPrice", "unitPrice"].map(money).map(([name, amount]) => [name, amount ? { amount, currencyCode } : null]));
  }

  function worded(variant) {
    const before = original(variant.product.shopifyId).options;
    const after = translated(original(variant.product.shopifyId)).options;
    const selectedOptions = variant.selectedOptions.map(({ name, value }) => {
      const at = before.findIndex((option) => option.name === name);
      return { name: after[at].name, value: after[at].values[before[at].values.indexOf(value)] };
    });
    return { selectedOptions, title: selectedOptions.map(({ value }) => value).join(" / ") };
  }

  function documentOf({ type, data }) {
    const own = { originalHandle: data.handle };
    own.alternates = locales.map(({ code }) => ({ locale: code, handle: overlay("ShopifyTranslation", code, data.shopifyId)?.handle ?? data.handle }));
    if (type === "ShopifyProductVariant") Object.assign(own, priced(data), worded(data));
    if (type === "ShopifyProduct" && !country.default) {
      const prices = gidsIn(data.variants).map((gid) => priced(original(gid)).price).sort((a, b) => a.amount - b.amount);
      own.priceRange = { minVariantPrice: prices[0], maxVariantPrice: prices.at(-1) };
    }
    return pruned({ ...translated(data), ...own }, hidden);
  }

  return stored
    .filter((node) => !isOverlay(node) && !hidden.has(node.data.shopifyId))
    .map((node) => (base.includes(node) ? { ...node, data: documentOf(node) } : node));
}
