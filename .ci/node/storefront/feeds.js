import assert from "node:assert/strict";
import { numberOf } from "./pages.js";
import { ask, send, siteUrl } from "./servers.js";

/** The elements of one name in an XML document, read by the browser's strict parser. Each is a list of its children. */
export async function readXml(page, url, name) {
  const response = await send(new URL(url, siteUrl));
  assert.equal(response.status, 200, url);
  return page.evaluate(([xml, name]) => {
    const document = new DOMParser().parseFromString(xml, "application/xml");
    const fault = document.querySelector("parsererror");
    if (fault) throw new Error(fault.textContent);
    const read = (child) => ({ name: child.nodeName, text: child.textContent, ...Object.fromEntries([...child.attributes].map((each) => [each.name, each.value])) });
    return [...document.getElementsByTagName(name)].map((element) => [...element.children].map(read));
  }, [await response.text(), name]);
}

async function feedItems(page, prefix) {
  const items = await readXml(page, `${prefix}/google-merchant.xml`, "item");
  return items.map((children) => Object.fromEntries(children.map(({ name, text }) => [name.replace("g:", ""), text])));
}

/** The feed has each variant with a picture that UDL has in that context, once, at its price. */
export async function merchantFeed(page, prefix = "", context = "") {
  const { allShopifyProducts } = await ask(`query ${context} {
    allShopifyProducts {
      handle featuredImage { url }
      variants { shopifyId unitPriceMeasurement { quantityValue } availableForSale price { amount currencyCode } compareAtPrice { amount } }
    }
  }`);
  const expected = allShopifyProducts.filter((product) => product.featuredImage).flatMap(({ handle, variants }) =>
    variants.map((variant) => [
      `${siteUrl}${prefix}/products/${encodeURIComponent(handle)}?variant=${numberOf(variant)}`,
      `${variant.price.amount} ${variant.price.currencyCode}`,
      Number(variant.compareAtPrice?.amount) > Number(variant.price.amount),
      variant.availableForSale ? "in_stock" : "out_of_stock",
      variant.unitPriceMeasurement ? `${variant.unitPriceMeasurement.quantityValue}ml 1l` : "",
    ].join()),
  );
  const items = await feedItems(page, prefix);
  assert.ok(items.length > 100);
  const unitPricing = (item) => (item.unit_pricing_measure ? `${item.unit_pricing_measure} ${item.unit_pricing_base_measure}` : "");
  const summary = (item) => [item.link, item.sale_price ?? item.price, "sale_price" in item, item.availability, unitPricing(item)].join();
  assert.deepEqual(items.map(summary).sort(), expected.sort());
  assert.equal(new Set(items.map((item) => item.id)).size, items.length);
  for (const item of items) assert.ok(item.title && item.description && item.image_link, item.link);
}

export async function feedTextStaysText(page) {
  const items = await feedItems(page, "");
  const find = (handle) => items.find((item) => item.link.includes(`/products/${handle}?`));
  assert.equal(find("markup").title, "<script>window.ran = true</script><img src=x onerror=window.ran=true>");
  assert.equal(find("markup").brand, "<b>A & B</b>");
  assert.equal(find("control").title, `]]>&amp; ${"🧶".repeat(140)}`, "without the control character, and cut between characters");
  const { title, color, size, item_group_id } = find("hoodie");
  assert.deepEqual([title, color, size], ["Wool Hoodie - Red / S", "Red", "S"]);
  assert.match(item_group_id, /^\d+$/);
  assert.deepEqual([0, 1, 2, 3, 4].map((n) => find(`peg-${n}`).gtin), ["4006381333931", "036000291452", undefined, undefined, undefined]);
}
