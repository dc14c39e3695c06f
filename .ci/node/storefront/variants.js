import assert from "node:assert/strict";
import { link, looksRight, numberOf, open, shownPrice, withoutScripts } from "./pages.js";
import { ask } from "./servers.js";

const choice = (page, name, pressed) => page.getByRole("main").getByRole("button", { name, exact: true, pressed });

export async function pickVariant(page) {
  const { allShopifyProducts } = await ask(`{
    allShopifyProducts(filter: {productType: {eq: "Tees"}, availableForSale: {eq: true}}, limit: 1) {
      handle
      variants { shopifyId sku availableForSale price { amount } image { url } selectedOptions { name value } }
    }
  }`);
  const [{ handle, variants }] = allShopifyProducts;
  const wanted = variants.findLast((variant) => variant.availableForSale);
  await open(page, `/products/${handle}`);
  assert.equal(await page.getByText(wanted.sku).count(), 0, "another variant is chosen at first");

  for (const { name, value } of wanted.selectedOptions) await page.getByRole("group", { name }).getByRole("button").getByText(value, { exact: true }).click();
  await page.getByText(wanted.sku).waitFor();
  assert.equal(await shownPrice(page).getAttribute("value"), wanted.price.amount);
  assert.equal(await page.locator(".gallery > img").getAttribute("src"), wanted.image.url);
  assert.equal((await link(page, "Buy now").getAttribute("href")).split("?")[0], `https://shop.example.com/cart/${numberOf(wanted)}:1`);
  await page.waitForURL(`**/products/${handle}?variant=${numberOf(wanted)}`);
  await looksRight(page, "product");

  await page.getByRole("navigation", { name: "Breadcrumb" }).getByRole("link").first().click();
  await page.getByLabel("Sort by").waitFor();
  await page.goBack();
  await page.getByText(wanted.sku).waitFor();
}

// The steps from here on use the hoodie in awkward-shop.js.

export async function theServerRendersTheVariant(page) {
  const { shopifyProductVariant } = await ask('{ shopifyProductVariant(sku: "BLUE-L") { shopifyId } }');
  await withoutScripts(page, async () => {
    for (const [query, price] of [["", "60.00"], [`?variant=${numberOf(shopifyProductVariant)}`, "150.00"], ["?variant=1", "60.00"]]) {
      await page.goto(`/products/hoodie${query}`);
      assert.equal(await shownPrice(page).getAttribute("value"), price, query);
    }
  });
}

export async function choicesAreMarkedNotChanged(page) {
  await open(page, "/products/hoodie");
  await choice(page, "M", true).waitFor();
  await choice(page, "S, Sold out", false).waitFor();

  await choice(page, "Blue, Not available").click();
  await page.getByText("Not made in Blue / M").waitFor();
  await page.reload();
  await choice(page, "M, Not available", true).waitFor();
  assert.equal(await link(page, "Buy now").count(), 0);
  assert.equal(await shownPrice(page).count(), 0);
  await looksRight(page, "not-made");

  await open(page, page.url());
  await choice(page, "L").click();
  await page.getByText("BLUE-L").waitFor();
  await choice(page, "Blue", true).waitFor();
}
