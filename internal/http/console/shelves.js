// A shelf is one list that the product pages can show: a Shopify source or a store view.
import { Refusal, get, orRefusal, query } from "./api.js";
import { catalogShelf } from "./shelf-catalog.js";
import { shopifyShelf } from "./shelf-shopify.js";

/** @import { Params } from "./address.js" */
/** @import { Shelf, Source } from "./types.js" */

/**
 * Lists the shelves, and finds the one that the address names.
 * @param {Params} params
 * @param {AbortSignal} signal
 * @returns {Promise<{shelves: Shelf[], shelf: Shelf | Refusal}>}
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
  const missing = new Refusal(params.shelf ? `There is no shop or store view “${params.shelf}”.` : "No source has products yet.", null);
  return { shelves, shelf: shelf ?? (catalog instanceof Refusal ? catalog : missing) };
}
