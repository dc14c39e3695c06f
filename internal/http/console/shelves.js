// A shelf is one list that the product pages can show: a Shopify source or a store view.
import { Refusal, get, orRefusal, query } from "./api.js";
import { choice } from "./parts.js";
import { catalogShelf } from "./shelf-catalog.js";
import { shopifyShelf } from "./shelf-shopify.js";

/** @import { Params } from "./address.js" */
/** @import { Markets, Shelf, Source } from "./types.js" */

/** @typedef {{following: boolean, shelves: Shelf[], shelf: Shelf | Refusal, markets?: Markets | Refusal}} Shelving */

/**
 * Lists the shelves, and finds the one that the address names, with its countries and languages.
 * @param {Params} params
 * @param {AbortSignal} signal
 * @returns {Promise<Shelving>}
 */
export async function findShelf(params, signal) {
  // The catalogue refuses to answer until its sources have synced, and the shops need not wait for it.
  /** @type {[{sources: Source[], following: boolean}, {storeViews: {code: string}[]} | Refusal]} */
  const [{ sources, following }, catalog] = await Promise.all([get("sources", signal), orRefusal(query("{ storeViews { code } }", {}, signal))]);
  const views = catalog instanceof Refusal ? [] : catalog.storeViews.map((view) => view.code);
  const shelves = [
    ...sources.filter((source) => source.type === "shopify" && source.state !== "disabled").map((source) => shopifyShelf(source.name)),
    ...views.sort((a, b) => Number(b === "default") - Number(a === "default")).map(catalogShelf),
    ...(following ? [shopifyShelf()] : []),
  ];
  const shelf = params.shelf ? shelves.find((shelf) => shelf.id === params.shelf) : shelves[0];
  if (shelf) return { following, shelves, shelf, markets: shelf.markets && await orRefusal(shelf.markets(signal)) };
  const missing = new Refusal(params.shelf ? `There is no shop or store view “${params.shelf}”.` : "No source has products yet.", null);
  return { following, shelves, shelf: catalog instanceof Refusal ? catalog : missing };
}

/** @param {string} label @param {Shelf[]} shelves @param {string} value */
export const shelfChoice = (label, shelves, value) =>
  choice({ label, param: "shelf", value, options: shelves.map(({ id, name }) => [id, name]), resets: ["page", "country", "language"] });

/**
 * The menus of a shop with several countries or languages. Its default is left out of the address.
 * @param {Shelving["markets"]} markets @param {Params} params
 */
export function marketChoices(markets, { country = "", language = "" }) {
  if (!markets || markets instanceof Refusal) return null;
  return [
    {
      label: "Country", param: "country", value: country,
      options: markets.countries.map((each) => [each.default && each.isoCode !== country ? "" : each.isoCode, `${each.name} (${each.currencyCode})`]),
    },
    {
      label: "Language", param: "language", value: language,
      options: markets.languages.map((each) => [each.primary && each.locale !== language ? "" : each.locale, each.name]),
    },
  ].map((menu) => (menu.options.length > 1 || menu.value) && choice({ ...menu, resets: ["page"] }));
}
