// What the steps share: finding things on a page, and waiting for it.
import assert from "node:assert/strict";
import { ask, eventually } from "./servers.js";

export const titles = (page) => page.locator("main .card:not(.collection) h3");
export const link = (page, name) => page.getByRole("link", { name, exact: true });
export const heading = (page, name) => page.getByRole("heading", { name, exact: true, level: 1 });
export const shownPrice = (page) => page.locator(".details .price data").first();
export const numberOf = ({ shopifyId }) => shopifyId.split("/").at(-1);
export const onPhone = (page) => page.viewportSize().width < 800;

/** Waits until React has taken the page over, since a click before that may do nothing. */
export async function hydrated(page) {
  await page.locator("next-route-announcer").waitFor({ state: "attached" });
  await page.waitForFunction(() => Object.keys(document.querySelector("main").lastElementChild).some((key) => key.startsWith("__reactProps")));
}

export async function open(page, path) {
  await page.goto(path);
  await hydrated(page);
}

/** Waits until the page lists what UDL finds with these arguments, in the same order. */
export async function lists(page, searchArguments, context = "") {
  const { found } = await ask(`query ${context} { found: searchShopifyProducts(${searchArguments}) { totalCount nodes { title } } }`);
  assert.ok(found.nodes.length > 0, `UDL finds something for ${searchArguments}`);
  const expected = found.nodes.map((product) => product.title).join();
  await eventually(`the products of ${searchArguments}`, async () => (await titles(page).allTextContents()).join() === expected);
  await page.locator('.listing[aria-busy="false"]').getByRole("status").getByText(new RegExp(`^${found.totalCount} `)).waitFor();
}

/** Lets `use` work the filters, which on a phone are in a drawer. */
export async function withFilters(page, use) {
  const filters = page.locator("#filters");
  if (onPhone(page)) await page.getByRole("button", { name: "Filter", exact: true }).click();
  await use(filters);
  if (onPhone(page)) await filters.locator("> button").click();
}

/** A facet's group, opened. */
export async function facet(filters, name) {
  const group = filters.getByRole("group", { name, exact: true });
  if (!(await group.evaluate((details) => details.open))) await group.locator("summary").click();
  return group;
}

export const checkbox = (within, value) => within.getByRole("checkbox").and(within.locator(`[value=${JSON.stringify(value)}]`));

/** Checks that the page does not scroll sideways, and keeps a picture of it if SCREENSHOTS names a folder. */
export async function looksRight(page, name, fullPage = true) {
  const [width, culprits] = await page.evaluate(() => [
    document.documentElement.scrollWidth,
    [...document.body.querySelectorAll("*")]
      .filter((element) => element.getBoundingClientRect().left + element.scrollWidth > document.documentElement.clientWidth + 1)
      .slice(-5).map((element) => element.outerHTML.slice(0, 200)),
  ]);
  assert.ok(width <= page.viewportSize().width, `the ${name} page is ${width}px wide. These reach past the screen:\n${culprits.join("\n")}`);
  if (!process.env.SCREENSHOTS) return;
  await page.evaluate(() => Promise.allSettled([...document.images].map((image) => Object.assign(image, { loading: "eager" }).decode())));
  await page.screenshot({ path: `${process.env.SCREENSHOTS}/storefront-${onPhone(page) ? "phone-" : ""}${name}.png`, fullPage });
}

/** The same page in a browser that runs none of the site's scripts. */
export async function withoutScripts(page, use) {
  await page.route("**/_next/**/*.js*", (route) => route.abort());
  await use();
  await page.unrouteAll();
}
