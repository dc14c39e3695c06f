// The checks on the demo's generated shop, which sells in several countries and languages.
import assert from "node:assert/strict";
import { heading, inspect, openTab, region } from "./screens.js";

/** @import { Screens } from "./screens.js" */
/** @import { Udl } from "./servers.js" */

/** @param {Udl} demo @param {string} context @returns {Promise<{id: string, title: string, handle: string, variants: any[]}[]>} */
async function productsIn(demo, context) {
  const query = `query @inContext(${context}) { allShopifyProducts { id title handle variants { sku price { amount } } } }`;
  return (await demo.post("/graphql", { query })).data.allShopifyProducts;
}

/** @param {Screens} screens @param {Udl} demo */
export async function countryAndLanguage({ both }, demo) {
  const [home, german] = [await productsIn(demo, "country: US"), await productsIn(demo, "country: DE, language: DE")];
  const translated = german.find((product) => home.every((original) => original.handle !== product.handle));
  const unsold = home.find((original) => german.every((product) => product.id !== original.id));
  assert.ok(translated && unsold);
  await demo.setPrice(unsold.variants[0].sku, "7.00");

  await both(async (page) => {
    await page.goto(`${demo.url}/#token=${demo.token}`);
    await openTab(page, "Products");
    await page.getByText(`${home.length} found`).waitFor();
    await page.getByLabel("Country").selectOption("Germany (EUR)");
    await page.getByLabel("Language").selectOption("German");
    await page.getByText(`${german.length} found`).waitFor();
    await page.getByLabel("Search products").fill(translated.title);
    await inspect(page, "markets");
    await page.locator(`.tile[href$="${encodeURIComponent(translated.id)}"]`, { hasText: translated.title }).click();
    await heading(page, translated.title).waitFor();
    await page.reload();
    await region(page, "Prices and stock").getByText(`${translated.variants[0].price.amount} EUR`).first().waitFor();
    await region(page, "History").getByText("No change is recorded.").waitFor();
    await page.getByRole("row", { name: `name shop ${translated.title}` }).waitFor();
    await inspect(page, "translated");

    await page.goto(`${demo.url}/#product?${new URLSearchParams({ id: unsold.id, country: "DE" })}`);
    await page.getByText("not published in this country").waitFor();
    await page.getByLabel("Country").selectOption("United States (USD)");
    await region(page, "Prices and stock").getByText("7.00 USD", { exact: true }).waitFor();
    await region(page, "History").getByRole("row", { name: /webhook .* price: .* → 7.00 USD/ }).waitFor();
  });
}
