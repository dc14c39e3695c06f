import assert from "node:assert/strict";
import { checkbox, facet, heading, link, lists, looksRight, onPhone, open, shownPrice, titles, withFilters, withoutScripts } from "./pages.js";
import { ask, eventually } from "./servers.js";

const vendors = 'vendor: {in: ["Kiln & Loom", "Northfold"]}';
const dearestFirst = "sort: [{field: PRICE, order: DESC}]";
const valuesIn = (group) => group.getByRole("checkbox").evaluateAll((boxes) => boxes.map((box) => box.value));

export async function filter(page) {
  await open(page, "/products");
  await lists(page, "first: 24");
  await link(page, "Next").click();
  await lists(page, "offset: 24");

  await withFilters(page, async (filters) => {
    await checkbox(filters, "Kiln & Loom").click();
    await lists(page, 'filter: {vendor: {eq: "Kiln & Loom"}}');
    await checkbox(filters, "Northfold").click();
    await lists(page, `filter: {${vendors}}`);
    await looksRight(page, "filters", false);
  });
  await page.getByLabel("Sort by").selectOption("Price, high to low");
  await lists(page, `filter: {${vendors}}, ${dearestFirst}`);

  await withFilters(page, async (filters) => {
    const { found } = await ask(`{ found: searchShopifyProducts(filter: {${vendors}}) { priceRange { max } } }`);
    const highest = filters.getByLabel("Highest price");
    assert.equal(await highest.getAttribute("placeholder"), String(Math.ceil(found.priceRange.max)));
    await highest.fill("90");
    // On a phone, closing the drawer is enough.
    if (!onPhone(page)) await highest.press("Enter");
  });
  await link(page, "Remove Up to 90").waitFor();
  await lists(page, `filter: {${vendors}, price: {lte: 90}}, ${dearestFirst}`);
  await looksRight(page, "filtered");

  await link(page, "Clear all").click();
  await lists(page, dearestFirst);
  assert.equal(await page.getByLabel("Highest price").inputValue(), "");
  await page.goBack();
  await lists(page, `filter: {${vendors}, price: {lte: 90}}, ${dearestFirst}`);
  assert.equal(await page.getByLabel("Highest price").inputValue(), "90");
}

export async function quickChoicesAddUp(page) {
  await open(page, "/products?max=500");
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  await page.route("**/products?*", (route) => answered.then(() => route.continue()));

  await withFilters(page, async (filters) => {
    await checkbox(filters, "Kiln & Loom").click();
    await checkbox(filters, "Northfold").click();
  });
  await page.getByLabel("Sort by").selectOption("Price, high to low");
  await link(page, "Remove Up to 500").click();
  answer();

  await lists(page, `filter: {${vendors}}, ${dearestFirst}`);
  assert.equal(new URL(page.url()).search, "?vendor=Kiln+%26+Loom&vendor=Northfold&sort=price-desc");
}

export async function escapeCloses(page) {
  await open(page, "/products");
  const sort = page.getByLabel("Sort by");
  const isOpen = () => sort.evaluate((select) => select.matches(":open"));
  await sort.click();
  await eventually("the sort menu to open", isOpen);
  await page.keyboard.press("Escape");
  await eventually("the sort menu to close", async () => !(await isOpen()));
  if (!onPhone(page)) return;

  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await page.getByLabel("Lowest price").fill("40");
  await page.keyboard.press("Escape");
  await page.locator("#filters").waitFor({ state: "hidden" });
  await lists(page, "filter: {price: {gte: 40}}");
}

export async function filterWithoutScripts(page) {
  await withoutScripts(page, async () => {
    await page.goto("/products");
    if (onPhone(page)) await page.getByRole("button", { name: "Filter", exact: true }).click();
    await checkbox(page, "Northfold").click();
    await page.getByRole("button", { name: "Set" }).click();
    await page.waitForURL(/vendor=Northfold/);
    await lists(page, 'filter: {vendor: {eq: "Northfold"}}');
  });
}

export async function search(page) {
  await open(page, "/products?q=zzzzzz");
  await page.getByRole("heading", { name: "Nothing matches" }).waitFor();
  await page.getByLabel("Search products").fill("hoodei");
  await page.getByLabel("Search products").press("Enter");
  await lists(page, 'text: "hoodie"');
}

// The steps from here on use the shop in awkward-shop.js.

export async function partialMatchesStandApart(page) {
  await open(page, "/products?q=wool+hoodie");
  const close = page.getByRole("region", { name: "Close matches" });
  assert.deepEqual(await titles(page).allTextContents(), ["Wool Hoodie", "Wool Scarf"]);
  assert.deepEqual(await close.getByRole("heading", { level: 3 }).allTextContents(), ["Wool Scarf"]);
  await looksRight(page, "close-matches");
}

export async function oneVariantMustMatch(page) {
  await open(page, "/products");
  await withFilters(page, async (filters) => {
    const sizes = await facet(filters, "Size");
    assert.deepEqual(await valuesIn(sizes), ["S", "M", "L"]);
    await checkbox(sizes, "L").click();
  });
  await lists(page, 'filter: {options: [{name: "Size", value: {eq: "L"}}]}');
  const card = page.locator(".card");
  await card.getByText("Blue / L").waitFor();
  assert.equal(await card.locator("data").textContent(), "$150.00");
  await card.click();
  await heading(page, "Wool Hoodie").waitFor();
  assert.equal(await shownPrice(page).getAttribute("value"), "150.00");

  // The only S is sold out, although the hoodie is in stock in other sizes.
  await open(page, "/products?option:Size=S&availableForSale=true");
  await page.getByRole("heading", { name: "Nothing matches" }).waitFor();
}

export async function longFacets(page) {
  await open(page, "/products?q=scarf");
  await withFilters(page, async (filters) => {
    const colours = await facet(filters, "Shade");
    assert.equal((await valuesIn(colours)).length, 12);
    await link(colours, "Show all 193").click();
    await checkbox(colours, "Shade 180").click();
    assert.equal((await valuesIn(colours)).length, 193);
    await link(colours, "Show fewer").click();
    await eventually("the short list", async () => (await valuesIn(colours)).length === 13);
    assert.ok(await checkbox(colours, "Shade 180").isChecked());
  });
  await page.locator(".card").getByText("Shade 180").waitFor();

  await open(page, "/products?q=scarf&option:Size=XXL");
  await withFilters(page, async (filters) => checkbox(await facet(filters, "Size"), "XXL").click());
  await lists(page, 'text: "scarf"');
}
