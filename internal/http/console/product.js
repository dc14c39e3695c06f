import { linkTo, searchOf } from "./address.js";
import { Refusal, get, orRefusal } from "./api.js";
import { historyCard } from "./history.js";
import { badge, card, count, empty, facts, note, shownValue, table, title } from "./parts.js";
import { picture } from "./products.js";
import { h } from "./render.js";
import { findShelf, marketChoices, shelfChoice } from "./shelves.js";

/** @import { Params } from "./address.js" */
/** @import { Shelving } from "./shelves.js" */
/** @import { History, Origin, Page, Product, Shelf, Variant } from "./types.js" */

/** @typedef {Product & {history: History | Refusal, origins?: {origins: Origin[]} | Refusal}} Details */

/** @type {Page<Shelving & {details: Details | Refusal}>} */
export const product = {
  tab: "Products",
  async load(params, signal) {
    const shelving = await findShelf(params, signal);
    const { shelf, following } = shelving;
    return { ...shelving, details: shelf instanceof Refusal ? shelf : await orRefusal(loadDetails(shelf, following, params, signal)) };
  },
  view({ shelves, shelf, markets, details }, params) {
    const list = { ...params, id: "", sku: "" };
    const views = shelves.filter((other) => other.storeView);
    return [
      h("div.toolbar", {},
        h("a.back.grow", { href: linkTo("products", list) }, params.q ? `Results for “${params.q}”` : "All products"),
        params.sku && views.length > 1 && !(shelf instanceof Refusal) && shelfChoice("Store view", views, params.shelf ?? shelf.id),
        marketChoices(markets, params),
      ),
      details instanceof Refusal ? [title("No product to show"), note("busy", details.message)] : [
        h("div.card.summary", {}, picture(details), h("div.stack", {},
          title(details.title),
          h("p.price", {}, details.price, " ", !details.available && badge("sold out")),
          facts(details.facts.filter(([, value]) => value)),
        )),
        card("Prices and stock", null, table(["Variant*", "SKU", "Price", "Stock"], details.variants.map((variant) => variantRow(variant, list)))),
        details.origins && card("Which source set each field", null,
          details.origins instanceof Refusal ? empty(details.origins.message) : originTable(details.origins.origins, details.labels)),
        historyCard(details.history, params.country && "The chart has the prices of the shop's own country."),
      ],
    ];
  },
};

/** @param {Shelf} shelf @param {boolean} following @param {Params} params @param {AbortSignal} signal @returns {Promise<Details>} */
async function loadDetails(shelf, following, params, signal) {
  const found = await shelf.product(params, signal);
  if (!found) throw new Refusal(`It has been deleted, or is not published${params.country ? " in this country" : ""}.`, null);
  const [history, origins] = await Promise.all([
    orRefusal(get(`history?${searchOf(found.historySearch)}`, signal)),
    // A follower holds the result of overrides, and not who set them.
    following ? undefined : orRefusal(get(`origins?${searchOf(found.originsSearch)}`, signal)),
  ]);
  return { ...found, history, origins };
}

/** @param {Variant} variant @param {Params} list */
const variantRow = ({ key, name, sku, price, reducedFrom, available, quantity, address }, list) => ({
  key,
  cells: [
    address ? h("a", { href: linkTo("product", { ...list, ...address }) }, name || sku) : name,
    sku,
    [h("span.unbroken", {}, price), reducedFrom && h("small", {}, h("s", {}, reducedFrom))],
    available ? (typeof quantity === "number" ? count(quantity) : "available") : badge("sold out"),
  ],
});

/** @param {Origin[]} origins @param {Map<string, string>} labels */
const originTable = (origins, labels) => table(["Field", "Set by", "Value*"], origins.map(({ field, value, source, shadows }) => {
  const label = labels.get(field);
  return {
    key: field,
    cells: [
      h("code", {}, field),
      shadows ? [badge(source, "info"), h("small", {}, `over ${shadows.join(", ")}`)] : source,
      label && label !== String(value)
        ? [h("span.value", {}, label), h("details", {}, h("summary.muted", {}, "As sent"), h("pre", {}, JSON.stringify(value, null, 2)))]
        : shownValue(value),
    ],
  };
}));
