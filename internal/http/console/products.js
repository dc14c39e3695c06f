import { badge, count, empty, h, notify, table } from "./dom.js";
import { history } from "./history.js";
import { listShelves } from "./shelves.js";

const typingPause = 150;

export async function products() {
  const shelves = await listShelves();
  if (shelves.length === 0) return [h("section.card", {}, empty("No source has products yet."))];

  const text = h("input", { type: "search", placeholder: "Search by title, SKU or vendor", ariaLabel: "Search products" });
  const choice = h("select", { ariaLabel: "Catalogue", hidden: shelves.length === 1 }, shelves.map((shelf) => h("option", {}, shelf.name)));
  const total = h("span.muted", { role: "status" });
  const grid = h("div.grid", {});
  const more = h("button.quiet", { hidden: true }, "Show more");
  const dialog = h("dialog", {});
  let latest = 0;

  async function search(after) {
    const mine = ++latest;
    const shelf = shelves[choice.selectedIndex];
    try {
      const found = await shelf.search(text.value, after);
      if (mine !== latest) return;
      if (!after) grid.replaceChildren();
      grid.append(...found.products.map((product) => tile(product, () => openDetails(dialog, shelf, product))));
      total.textContent = `${count(found.totalCount)} found`;
      Object.assign(more, { hidden: !found.pageInfo.hasNextPage, onclick: () => search(found.pageInfo.endCursor) });
      notify("");
    } catch (error) {
      notify(error.message);
    }
  }

  let timer;
  text.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => search(), typingPause);
  };
  choice.onchange = () => search();
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  await search();
  return [h("div.toolbar", {}, text, choice, total), grid, more, dialog];
}

function tile(product, onclick) {
  return h("button.card.tile", { onclick },
    product.image ? h("img", { src: product.image, alt: "", loading: "lazy" }) : h("span.no-image", {}, "No picture"),
    h("b", {}, product.title),
    h("span.muted", {}, product.price, !product.available && badge("sold out", "plain")),
  );
}

async function openDetails(dialog, shelf, product) {
  const body = await Promise.all([
    shelf.details(product).then(({ headings, rows }) => table(headings, rows)),
    history(product.historySearch),
  ].map((part) => part.catch((error) => empty(error.message))));
  dialog.replaceChildren(h("div", {},
    h("div.heading", {}, h("h2", {}, product.title), h("span.muted", {}, product.key), h("button.quiet", { onclick: () => dialog.close() }, "Close")),
    body,
  ));
  dialog.showModal();
}
