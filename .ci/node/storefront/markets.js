import assert from "node:assert/strict";
import { merchantFeed, readXml } from "./feeds.js";
import { heading, hydrated, link, lists, looksRight, numberOf, open, shownPrice, titles } from "./pages.js";
import { ask, eventually, send, setPrice, siteUrl } from "./servers.js";

const inGermany = "@inContext(country: DE, language: DE)";
const markets = { "": "en-US", "/de-us": "de-US", "/de-de": "de-DE", "/en-de": "en-DE", "/de-ca": "de-CA", "/en-ca": "en-CA" };
const contextOf = (locale) => `@inContext(language: ${locale.toUpperCase().replace("-", ", country: ")})`;

async function productsIn(context) {
  const { allShopifyProducts } = await ask(`query ${context} {
    allShopifyProducts { id handle title variants { shopifyId sku availableForSale price { amount } } }
  }`);
  return allShopifyProducts;
}

/** A product with a translated handle, as the US and Germany have it, and one that Germany lacks. */
async function samples() {
  const [home, abroad] = await Promise.all([productsIn(""), productsIn(inGermany)]);
  const twinOf = (product) => abroad.find(({ id }) => id === product.id);
  const english = home.findLast((product) => twinOf(product) && twinOf(product).handle !== product.handle && product.variants.length > 1);
  return { english, german: twinOf(english), notInGermany: home.find((product) => !twinOf(product)) };
}

async function switchTo(page, country, language) {
  await hydrated(page);
  await page.locator(".market-switch > button").click();
  await page.locator("select[name=country]").selectOption(country);
  await page.locator("select[name=language]").selectOption(language);
  await looksRight(page, "switch", false);
  await page.locator("#markets button").click();
}

export async function switchMarket(page) {
  const { english, german } = await samples();
  const query = `?variant=${numberOf(english.variants.at(-1))}`;
  await open(page, `/products/${english.handle}${query}`);

  await switchTo(page, "DE", "DE");
  await page.waitForURL(`${siteUrl}/de-de/products/${encodeURIComponent(german.handle)}${query}`);
  await heading(page, german.title).waitFor();
  assert.equal(await page.locator("html").getAttribute("lang"), "de-DE");
  assert.equal(await shownPrice(page).getAttribute("value"), german.variants.at(-1).price.amount);
  assert.match(await shownPrice(page).textContent(), /^[\d.]+,\d\d\s€$/);
  await looksRight(page, "german-product");

  await switchTo(page, "US", "EN");
  await page.waitForURL(`${siteUrl}/products/${english.handle}${query}`);
}

export async function staysInItsMarket(page) {
  const { german } = await samples();
  await open(page, "/de-de");
  await looksRight(page, "german-home");
  await page.getByLabel("Produkte suchen").fill(german.title);
  await page.getByLabel("Produkte suchen").press("Enter");
  await lists(page, `text: ${JSON.stringify(german.title)}`, inGermany);
  await page.getByLabel("Sortieren nach").selectOption("price-asc");
  await page.waitForURL(/\/de-de\/products\?.*sort=price-asc/);
  const hrefs = await page.locator("a[href^='/']").evaluateAll((links) => links.map((each) => each.getAttribute("href")));
  assert.deepEqual(hrefs.filter((href) => !/^\/de-de($|[/?])/.test(href)), []);
  await looksRight(page, "german-search", false);

  // The switch follows a page that was reached without loading the layout again.
  await titles(page).getByText(german.title, { exact: true }).click();
  await heading(page, german.title).waitFor();
  await switchTo(page, "DE", "EN");
  await page.waitForURL(/\/en-de\/products\/.+/);
  assert.match(await shownPrice(page).textContent(), /^€/);
}

export async function localizedAddresses(page) {
  const { english, german, notInGermany } = await samples();
  const germanPath = `/de-de/products/${encodeURIComponent(german.handle)}`;
  const answers = {
    [`/de-de/products/${english.handle}?variant=1`]: `307 ${germanPath}?variant=1`,
    [`/de-de/products/${notInGermany.handle}`]: "404",
    "/it-it/products": "404",
    "/switch?country=XX&path=//elsewhere.example/%25": "307 /",
    "/switch?country=CA&language=EN&path=/products&q=tee&max=5": "307 /en-ca/products?q=tee",
    "/switch?path=//elsewhere.example": "307 /elsewhere.example",
  };
  for (const [path, expected] of Object.entries(answers)) assert.equal(await answerTo(path), expected, path);

  const alternates = async (path) => {
    await page.goto(path);
    await page.locator("link[rel=canonical]").waitFor({ state: "attached" });
    return Object.fromEntries(await page.locator("link[hreflang]").evaluateAll((links) => links.map((each) => [each.hreflang, each.href])));
  };
  const everywhere = await alternates(germanPath);
  assert.equal(everywhere["de-DE"], siteUrl + germanPath);
  assert.equal(everywhere["x-default"], `${siteUrl}/products/${english.handle}`);
  assert.deepEqual(Object.keys(await alternates(`/products/${notInGermany.handle}`)).sort(), ["de-CA", "de-US", "en-CA", "en-US", "x-default"]);
}

/** A status, and where it leads if it is a redirect. */
export async function answerTo(path) {
  const response = await send(siteUrl + path, { redirect: "manual" });
  await response.arrayBuffer();
  return `${response.status} ${response.headers.get("location") ?? ""}`.trim();
}

export async function translatedPageRefreshes(page) {
  const { german } = await samples();
  const [variant] = german.variants;
  const shown = async () => {
    await page.goto(`/de-de/products/${encodeURIComponent(german.handle)}?variant=${numberOf(variant)}`);
    return shownPrice(page).getAttribute("value");
  };
  assert.equal(await shown(), variant.price.amount);

  await setPrice(variant.sku, "777.00");

  const { shopifyProductVariant } = await ask(`query ${inGermany} { shopifyProductVariant(sku: "${variant.sku}") { price { amount } } }`);
  assert.notEqual(shopifyProductVariant.price.amount, variant.price.amount);
  await eventually("the new price in euros", async () => (await shown()) === shopifyProductVariant.price.amount);
}

export async function feedForEachCountry(page) {
  for (const prefix of ["/de-de", "/en-ca"]) await merchantFeed(page, prefix, contextOf(markets[prefix]));
}

/** Every address in the site's sitemaps, with its alternates by hreflang. */
export async function readSitemaps(page) {
  assert.ok((await (await send(`${siteUrl}/robots.txt`)).text()).includes(`Sitemap: ${siteUrl}/sitemap.xml`));
  const urls = new Map();
  for (const [file] of await readXml(page, "/sitemap.xml", "sitemap")) {
    for (const [loc, ...links] of await readXml(page, file.text, "url")) urls.set(loc.text, Object.fromEntries(links.map(({ hreflang, href }) => [hreflang, href])));
  }
  return urls;
}

export async function sitemapWithAlternates(page) {
  const urls = await readSitemaps(page);
  for (const [prefix, locale] of Object.entries(markets)) {
    const folder = `${siteUrl}${prefix}/products/`;
    const expected = (await productsIn(contextOf(locale))).map(({ handle }) => folder + encodeURIComponent(handle));
    assert.deepEqual([...urls.keys()].filter((url) => url.startsWith(folder)).sort(), expected.sort(), locale);
  }
  for (const [url, alternates] of urls) {
    assert.ok(Object.values(alternates).includes(url), `${url} names itself`);
    for (const other of Object.values(alternates)) assert.deepEqual(urls.get(other), alternates, `${other} answers ${url}`);
  }
  const german = [...urls.keys()].filter((url) => url.startsWith(`${siteUrl}/de-de`) && !url.includes("/products/"));
  for (const folder of ["collections", "pages", "policies", "blogs"]) assert.ok(german.some((url) => url.includes(`/${folder}/`)), folder);
  for (const url of german) assert.equal(await answerTo(url.slice(siteUrl.length)), "200", url);
}

export async function oneMarketShop(page) {
  await open(page, "/");
  assert.equal(await page.locator(".market-switch, link[hreflang]").count(), 0);
  await link(page.getByRole("navigation", { name: "Main" }), "Shop all").click();
  await lists(page, "first: 24");
  await titles(page).last().click();
  await link(page, "Buy now").waitFor();
  assert.equal(await answerTo("/de-de"), "404");
  assert.equal(await answerTo("/pages/about"), "404");

  const urls = await readSitemaps(page);
  for (const { handle } of await productsIn("")) assert.deepEqual(urls.get(`${siteUrl}/products/${encodeURIComponent(handle)}`), {}, handle);
}
