import assert from "node:assert/strict";
import { answerTo } from "./markets.js";
import { heading, link, lists, looksRight, numberOf, open } from "./pages.js";
import { ask } from "./servers.js";

export async function menusAndPages(page) {
  const main = page.getByRole("navigation", { name: "Main" });
  const footer = page.getByRole("contentinfo");
  await open(page, "/");
  await main.getByRole("button", { name: "Shop" }).click();
  await looksRight(page, "menu", false);
  assert.equal(await main.getByText("Next Season").count(), 0, "a hidden collection has no item");
  await link(main, "Featured").click();
  await lists(page, 'collection: "featured"');
  await link(main, "Featured").waitFor({ state: "hidden" });

  await link(main, "Journal").click();
  await heading(page, "Journal").waitFor();
  await looksRight(page, "blog");
  await page.getByRole("link", { name: "How to wash wool" }).click();
  await heading(page, "How to wash wool").waitFor();
  await looksRight(page, "article");

  for (const title of ["Shipping and returns", "Refund policy"]) {
    await link(footer, title).click();
    await heading(page, title).waitFor();
    await page.getByRole("main").getByText("30 days").waitFor();
  }
  assert.equal(await footer.getByText("Wholesale").count(), 0, "a hidden page has no item");
}

export async function redirects() {
  const { shopifyPage } = await ask('query @inContext(language: DE) { shopifyPage(handle: "about") { handle } }');
  assert.notEqual(shopifyPage.handle, "about");
  const germanAbout = `/de-de/pages/${encodeURIComponent(shopifyPage.handle)}`;
  const answers = {
    "/pages/our-story": "308 /pages/about",
    "/news?from=letter": "308 /blogs/journal?from=letter",
    "/de-de/pages/our-story": "308 /de-de/pages/about",
    "/de-de/pages/about": `307 ${germanAbout}`,
    [`/de-de/switch?country=US&language=EN&path=${encodeURIComponent(germanAbout.slice("/de-de".length))}`]: "307 /pages/about",
    "/collections/all": "308 /products",
    "/search?q=tee": "308 /products?q=tee",
    "/pages/wholesale-terms": "404",
  };
  for (const [path, expected] of Object.entries(answers)) assert.equal(await answerTo(path), expected, path);
}

async function firstOnSale(productType) {
  const { allShopifyProducts } = await ask(`{
    allShopifyProducts(filter: {productType: {eq: "${productType}"}, availableForSale: {eq: true}}, limit: 1) {
      handle variants { shopifyId availableForSale } sellingPlanGroups { sellingPlans { shopifyId name } }
    }
  }`);
  return allShopifyProducts[0];
}

export async function sizeGuide(page) {
  await open(page, `/products/${(await firstOnSale("Tees")).handle}`);
  await page.getByText("Size guide").click();
  await page.getByRole("row", { name: "M 100" }).waitFor();
  await page.locator(".size-guide").getByText("under the arms", { exact: true }).waitFor();
  assert.ok((await page.getByRole("group", { name: "Color" }).locator(".swatch").count()) > 0);
  await looksRight(page, "size-guide");
}

export async function subscription(page) {
  const { handle, variants, sellingPlanGroups } = await firstOnSale("Candles");
  const variant = numberOf(variants.find(({ availableForSale }) => availableForSale));
  const plan = sellingPlanGroups[0].sellingPlans[1];
  const buys = (path) => link(page, "Buy now").and(page.locator(`[href="https://shop.example.com${path}"]`)).waitFor();
  await open(page, `/en-ca/products/${handle}`);
  await buys(`/cart/${variant}:1?country=CA`);
  assert.match(await page.locator(".unit-price").textContent(), /^\$[\d.]+ \/ (\d+ )?m?l$/);

  await page.getByRole("radio", { name: plan.name }).click();
  await buys(`/cart/add?id=${variant}&quantity=1&selling_plan=${numberOf(plan)}&country=CA`);
  await looksRight(page, "subscription");

  await open(page, `/de-ca/products/${handle}`);
  await page.locator(`[href="https://shop.example.com/de/cart/${variant}:1?country=CA"]`).waitFor();
}
