import assert from "node:assert/strict";
import { checkbox, facet, heading, hydrated, link, lists, looksRight, open, titles, withFilters } from "./pages.js";
import { ask, eventually, send, siteUrl } from "./servers.js";

export async function browse(page) {
  await open(page, "/");
  await titles(page).first().waitFor();
  await looksRight(page, "home");
  await link(page, "See all").first().click();
  await heading(page, "Collections").waitFor();
  assert.equal(await page.getByText("Next Season").count(), 0, "an unpublished collection is not shown");
  await page.getByRole("main").getByRole("link", { name: /Featured/ }).click();
  await lists(page, 'collection: "featured"');
  await looksRight(page, "collection");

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

export async function backAfterTheRating(page) {
  const { allShopifyProducts } = await ask(`{
    allShopifyProducts { handle title metafield(namespace: "custom", key: "pairs_with") { references { id } } }
  }`);
  const product = allShopifyProducts.find(({ metafield }) => metafield?.references.length > 0);
  await open(page, `/products/${product.handle}`);
  await page.locator(".details .rating").click();
  await page.waitForURL("**#reviews");
  const companion = await titles(page).first().textContent();
  await titles(page).first().click();
  await heading(page, companion).waitFor();

  await page.goBack();
  await heading(page, product.title).waitFor();
  await page.goForward();
  await heading(page, companion).waitFor();
}

export async function awkwardAddresses() {
  const statuses = {
    "/products/no-such-product": 404,
    "/collections/next-season": 404,
    "/no/such/page": 404,
    "/xx-yy/products": 404,
    "/default/products": 404,
    "/products/%E0%A4%A": 400,
    "/collections/%": 400,
    "/products/%25": 404,
    "/products/a%00b": 400,
    "/products?q=%E0%A4%A": 200,
    "/products?page=99999999999&sort=constructor&min=cheap&max=-1": 200,
    "/products?min=1e-9&max=1e11&all=option:&all=tags&all=option:Nothing": 200,
    "/products?option:=&option:Nothing=x&availableForSale=maybe&q=%00&vendor=%00": 200,
    [`/products?${Array.from({ length: 250 }, (_, n) => `option:${n}=x&all=option:a${n}`).join("&")}`]: 200,
    [`/products?q=${"a+".repeat(600)}`]: 200,
  };
  for (const [path, status] of Object.entries(statuses)) assert.equal((await send(siteUrl + path)).status, status, path);
}

export async function textStaysText(page) {
  const title = "<script>window.ran = true</script><img src=x onerror=window.ran=true>";
  await open(page, "/products");
  await withFilters(page, async (filters) => checkbox(await facet(filters, "Brand"), "<b>A & B</b>").click());
  await lists(page, 'filter: {vendor: {eq: "<b>A & B</b>"}}');
  await titles(page).click();
  await heading(page, title).waitFor();
  await page.reload();
  await hydrated(page);
  await heading(page, title).waitFor();
  assert.equal(await page.evaluate(() => window.ran), undefined);
  const markup = (await page.locator(".description").innerHTML()).replaceAll("<!-- -->", "");
  assert.equal(markup, "<p>Safe <b>words</b> here <a href=\"/products\">there</a></p>");
  assert.equal(await page.getByRole("main").getByRole("group").count(), 0, "a product with one variant has no picker");
  await looksRight(page, "plain-product");
}
