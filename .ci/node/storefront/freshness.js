import assert from "node:assert/strict";
import { createHmac, randomBytes } from "node:crypto";
import { heading, titles } from "./pages.js";
import { ask, eventually, send, setPrice, siteUrl } from "./servers.js";
import { duringOutage, holdAnswer, queriesFor } from "./site.js";

const pathOf = (product) => `/products/${encodeURIComponent(product.handle)}`;

const isCached = async (path) => (await queriesFor(path)).length === 0;
const cached = (path) => eventually(`${path} to be cached`, () => isCached(path));

async function shows(page, path, price) {
  await page.goto(path);
  return (await page.locator(`data[value="${price}"]`).count()) > 0;
}

/** The first outage finds nothing cached and stops the layout. The second stops only the page. */
export async function outageIsNotKept(page) {
  for (const path of ["/products", "/products?q=peg"]) {
    await duringOutage(async () => {
      await page.goto(path);
      await heading(page, "The shop is not answering").waitFor();
    });
    await page.getByRole("button", { name: "Try again" }).click();
    await titles(page).first().waitFor();
  }
}

export async function priceEditArrives(page) {
  const { allShopifyProducts } = await ask(`{
    allShopifyProducts(filter: {availableForSale: {eq: true}}, sort: [{field: CREATED_AT}], limit: 5) {
      handle collections { handle } variants { sku availableForSale }
    }
  }`);
  // A product pairs only with older ones, so the bystander's page does not show the edited one.
  const [bystander, edited] = [allShopifyProducts[0], allShopifyProducts[4]];
  const lists = ["/products?sort=price-asc", `/collections/${edited.collections[0].handle}?sort=price-asc`];
  await cached(pathOf(bystander));
  await cached(pathOf(edited));
  for (const path of [pathOf(edited), ...lists]) assert.equal(await shows(page, path, "1.23"), false);

  await setPrice(edited.variants.find((variant) => variant.availableForSale).sku, "1.23");

  for (const path of [pathOf(edited), ...lists]) await eventually(`the new price on ${path}`, () => shows(page, path, "1.23"));
  assert.ok(await isCached(pathOf(bystander)), "another product's page stays cached");
}

export async function editDuringRenderArrives(page) {
  const { allShopifyProducts } = await ask(`{
    allShopifyProducts(filter: {availableForSale: {eq: true}}, sort: [{field: CREATED_AT}], offset: 9, limit: 1) { handle variants { sku availableForSale } }
  }`);
  const [product] = allShopifyProducts;
  const held = holdAnswer("query ProductPage");
  const slowVisit = queriesFor(pathOf(product));
  const release = await Promise.race([held, slowVisit.then(() => assert.fail("the page was cached already"))]);

  // UDL has answered with the old price, and the site hears of the new one before it gets that answer.
  await setPrice(product.variants.find((variant) => variant.availableForSale).sku, "2.34");
  release();
  await slowVisit;

  await eventually("the new price", () => shows(page, pathOf(product), "2.34"));
}

export async function awkwardHandlesRefresh(page) {
  for (const sku of ["CUP", "LONG"]) {
    const { shopifyProductVariant } = await ask(`{ shopifyProductVariant(sku: "${sku}") { product { handle } } }`);
    const path = pathOf(shopifyProductVariant.product);
    assert.match(shopifyProductVariant.product.handle, /^(湯呑み|.{248})$/);
    await cached(path);
    await setPrice(sku, "45.67");
    await eventually(`the new price of ${sku}`, () => shows(page, path, "45.67"));
  }
}

export async function onlySignedCallsCount() {
  const { allShopifyProducts } = await ask("{ allShopifyProducts(limit: 1) { handle } }");
  const path = pathOf(allShopifyProducts[0]);
  const body = JSON.stringify({ tags: ["udl"] });
  const key = Buffer.from(process.env.UDL_WEBHOOK_SECRET.slice("whsec_".length), "base64");
  const signed = (signingKey, signedBody, secondsAgo = 0) => {
    const timestamp = String(Math.floor(Date.now() / 1000) - secondsAgo);
    const signature = createHmac("sha256", signingKey).update(`msg_1.${timestamp}.${signedBody}`).digest("base64");
    return { "webhook-id": "msg_1", "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
  };
  const call = async (headers) => (await send(`${siteUrl}/api/revalidate`, { method: "POST", headers, body })).status;
  await cached(path);

  assert.equal(await call({}), 401, "no signature");
  assert.equal(await call(signed(randomBytes(32), body)), 401, "another secret");
  assert.equal(await call(signed(key, "{}")), 401, "another body");
  assert.equal(await call(signed(key, body, 3600)), 401, "an hour old");
  assert.ok(await isCached(path), "a refused call drops nothing");

  assert.equal(await call(signed(key, body)), 204);
  await eventually("the udl tag to drop the page", async () => !(await isCached(path)));
}
