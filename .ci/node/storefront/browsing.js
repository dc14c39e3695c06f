import assert from "node:assert/strict";
import { ask, eventually, send, siteUrl } from "./servers.js";

const titles = (page) => page.getByRole("list", { name: "Products" }).getByRole("heading");
const link = (page, name) => page.getByRole("link", { name, exact: true });
const heading = (page, name) => page.getByRole("heading", { name, exact: true, level: 1 });

/** Loads a page and waits until React has taken it over, since a click before that may do nothing. */
async function open(page, path) {
  await page.goto(path);
  await page.locator("next-route-announcer").waitFor({ state: "attached" });
  await page.waitForFunction(() => Object.keys(document.querySelector("[name=q]")).some((key) => key.startsWith("__reactProps")));
}

/** Waits until the page lists what UDL finds with these arguments, in the same order. */
async function lists(page, searchArguments) {
  const { found } = await ask(`{ found: searchShopifyProducts(${searchArguments}) { totalCount nodes { title } } }`);
  assert.ok(found.nodes.length > 0, `UDL finds something for ${searchArguments}`);
  const expected = found.nodes.map((product) => product.title).join();
  await eventually(`the products of ${searchArguments}`, async () => (await titles(page).allTextContents()).join() === expected);
  await page.getByRole("status").getByText(new RegExp(`^${found.totalCount} products?$`)).waitFor();
}

async function keep(page, name, fullPage = true) {
  if (!process.env.SCREENSHOTS) return;
  await page.evaluate(() => Promise.all([...document.images].map((image) => Object.assign(image, { loading: "eager" }).decode())));
  await page.screenshot({ path: `${process.env.SCREENSHOTS}/storefront-${name}.png`, fullPage });
}

export async function browse(page) {
  await open(page, "/");
  await titles(page).first().waitFor();
  await keep(page, "home");
  await link(page, "Collections").click();
  await heading(page, "Collections").waitFor();
  assert.equal(await page.getByText("Next Season").count(), 0, "an unpublished collection is not shown");
  await page.getByRole("link", { name: /Featured/ }).click();
  await lists(page, 'collection: "featured"');
  await keep(page, "collection");

  const title = await titles(page).first().textContent();
  await titles(page).first().click();
  await heading(page, title).waitFor();
  const story = page.getByRole("region", { name: "The story" });
  await story.getByText(title).waitFor();
  assert.equal(await story.locator("p").count(), 2, "the summary and the rich text");
  await story.getByRole("img").scrollIntoViewIfNeeded();
  await eventually("the story's picture", () => story.getByRole("img").evaluate((image) => image.naturalWidth > 0));
  assert.ok((await page.getByRole("region", { name: "Reviews" }).getByRole("article").count()) >= 2);
}

export async function filter(page) {
  await open(page, "/products");
  await lists(page, "first: 24");
  await link(page, "Next").click();
  await lists(page, "offset: 24");

  const filters = page.getByRole("complementary", { name: "Filters" });
  await filters.getByRole("link", { name: "Kiln & Loom" }).click();
  await lists(page, 'filter: {vendor: {eq: "Kiln & Loom"}}');
  await filters.getByRole("link", { name: "Northfold" }).click();
  const vendors = 'vendor: {in: ["Kiln & Loom", "Northfold"]}';
  await lists(page, `filter: {${vendors}}`);

  await page.getByText("Sort", { exact: true }).click();
  await link(page, "Price, high to low").click();
  const dearestFirst = "sort: [{field: PRICE, order: DESC}]";
  await lists(page, `filter: {${vendors}}, ${dearestFirst}`);
  await page.getByLabel("Highest price").fill("90");
  await page.getByRole("button", { name: "Set" }).click();
  await link(page, "Remove Up to 90").waitFor();
  await lists(page, `filter: {${vendors}, price: {lte: 90}}, ${dearestFirst}`);
  await keep(page, "filtered");

  await link(page, "Clear all").click();
  await lists(page, dearestFirst);
  await filters.getByText("Color", { exact: true }).click();
  await filters.getByRole("link", { name: "Navy" }).click();
  await lists(page, `filter: {options: [{name: "Color", value: {eq: "Navy"}}]}, ${dearestFirst}`);
}

export async function search(page) {
  await open(page, "/products?q=zzzzzz");
  await page.getByRole("heading", { name: "Nothing matches" }).waitFor();
  await page.getByLabel("Search products").fill("hoodei");
  await page.getByLabel("Search products").press("Enter");
  await lists(page, 'text: "hoodie"');
}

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

  for (const { name, value } of wanted.selectedOptions) {
    const button = page.getByRole("group", { name }).getByRole("button", { name: value, exact: true });
    await button.click();
    await button.and(page.getByRole("button", { pressed: true })).waitFor();
  }
  await page.getByText(wanted.sku).waitFor();
  assert.equal(await page.locator(".details data").getAttribute("value"), wanted.price.amount);
  assert.equal(await page.locator(".gallery > img").getAttribute("src"), wanted.image.url);
  const number = wanted.shopifyId.split("/").at(-1);
  assert.equal(await link(page, "Buy now").getAttribute("href"), `https://shop.example.com/cart/${number}:1`);

  await page.waitForURL(`**/products/${handle}?variant=${number}`);
  await page.reload();
  await page.getByText(wanted.sku).waitFor();
  await keep(page, "product");
}

export async function onAPhone(page) {
  const width = 375;
  const fits = async (name) => {
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width, `the ${name} page fits a phone`);
    await keep(page, `phone-${name}`);
  };
  await page.setViewportSize({ width, height: 740 });
  await open(page, "/");
  await fits("home");

  await open(page, "/products");
  await page.getByRole("button", { name: "Filter" }).click();
  await page.getByRole("complementary").getByRole("link", { name: "Bottles" }).click();
  await lists(page, 'filter: {productType: {eq: "Bottles"}}');
  await keep(page, "phone-filters", false);
  await page.getByRole("button", { name: /^Show \d+ products/ }).click();
  await fits("listing");

  await titles(page).first().click();
  await page.getByRole("region", { name: "Reviews" }).waitFor();
  await fits("product");
}

export async function awkwardAddresses() {
  const statuses = {
    "/products/no-such-product": 404,
    "/collections/next-season": 404,
    "/products?page=99999999999&sort=constructor&min=cheap&max=-1": 200,
    "/products?option:=&option:Nothing=x&availableForSale=maybe&q=%00&vendor=%00": 200,
    [`/products?q=${"a+".repeat(600)}`]: 200,
  };
  for (const [path, status] of Object.entries(statuses)) assert.equal((await send(siteUrl + path)).status, status, path);
}

export async function textStaysText(page) {
  const title = "<script>window.ran = true</script><img src=x onerror=window.ran=true>";
  await open(page, "/products");
  await page.getByRole("complementary").getByRole("link", { name: "<b>A & B</b>" }).click();
  await lists(page, 'filter: {vendor: {eq: "<b>A & B</b>"}}');
  await titles(page).click();
  await heading(page, title).waitFor();
  await page.reload();
  await heading(page, title).waitFor();
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.equal(await page.locator(".description").innerHTML(), "<p>Safe <b>words</b></p>");
  assert.equal(await page.getByRole("group").count(), 0, "a product with one variant has no picker");
  await keep(page, "plain-product");
}
