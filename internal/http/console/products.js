import { amend, linkTo } from "./address.js";
import { Refusal, orRefusal } from "./api.js";
import { badge, count, empty, note, title } from "./parts.js";
import { h } from "./render.js";
import { findShelf, marketChoices, shelfChoice } from "./shelves.js";

/** @import { Params } from "./address.js" */
/** @import { Shelving } from "./shelves.js" */
/** @import { Found, Page, Tile } from "./types.js" */

const pageSize = 24;

/** @param {Params} params */
const pageNumber = ({ page }) => Math.max(Math.floor(Number(page)) || 1, 1);

/** @type {Page<Shelving & {found: Found | Refusal, place: Params}>} */
export const products = {
  tab: "Products",
  async load(params, signal) {
    const shelving = await findShelf(params, signal);
    const { shelf } = shelving;
    if (shelf instanceof Refusal) return { ...shelving, found: shelf, place: params };
    const found = await orRefusal(shelf.search(params, { first: pageSize, offset: (pageNumber(params) - 1) * pageSize }, signal));
    return { ...shelving, found, place: { ...params, shelf: shelf.id } };
  },
  view({ shelves, markets, found, place }, params) {
    /** @param {{target: HTMLInputElement}} event */
    const oninput = ({ target }) => amend({ q: target.value, page: "" });
    return [
      title("Products"),
      h("div.toolbar", {},
        h("label.field.grow", {}, h("span", {}, "Search products"), h("input", { type: "search", placeholder: "Title, SKU or vendor", value: params.q ?? "", oninput })),
        shelves.some((shelf) => shelf.id !== place.shelf) && shelfChoice("Catalogue", shelves, params.shelf ?? place.shelf ?? ""),
        marketChoices(markets, params),
      ),
      found instanceof Refusal ? note("busy", found.message) : results(found, place),
    ];
  },
};

/** @param {Found} found @param {Params} place The address that was searched, with its shelf named. */
function results({ totalCount, exactCount, tiles }, place) {
  const [page, last] = [pageNumber(place), Math.max(Math.ceil(totalCount / pageSize), 1)];
  /** @param {string} label @param {number} to */
  const turn = (label, to) => h("a.button", { href: linkTo("products", { ...place, page: String(to) }) }, label);
  return [
    h("p.muted", { role: "status" }, `${count(totalCount)} found`, exactCount < totalCount && `, ${count(exactCount)} with every word`),
    tiles.length > 0 ? h("div.grid", {}, tiles.map((product) => tile(product, place))) : empty("No product to show."),
    (last > 1 || page > 1) && h("nav.pages", { "aria-label": "Pages" },
      page > 1 && turn("Previous", Math.min(page - 1, last)), h("span.muted", {}, `Page ${count(page)} of ${count(last)}`), page < last && turn("Next", page + 1)),
  ];
}

/** @param {Tile} product */
export const picture = ({ image }) => (image ? h("img.picture", { src: image, alt: "", loading: "lazy" }) : h("span.picture", { "aria-hidden": true }, "No picture"));

/** @param {Tile} product @param {Params} place */
function tile(product, place) {
  const href = linkTo("product", { ...place, ...product.address });
  return h("a.card.tile", { key: JSON.stringify(product.address), href },
    picture(product), h("b", {}, product.title), h("span.muted", {}, product.price, " ", !product.available && badge("sold out")));
}
