import { here, linkTo } from "./address.js";
import { SignInError, session } from "./api.js";
import { deliveries, delivery } from "./deliveries.js";
import { importing } from "./import.js";
import { follow, live } from "./live.js";
import { overview } from "./overview.js";
import { clock, empty, note } from "./parts.js";
import { product } from "./product.js";
import { products } from "./products.js";
import { h, render } from "./render.js";

/** @import { Page } from "./types.js" */

const tabs = { overview: "Overview", products: "Products", deliveries: "Deliveries", import: "Import" };
/** @type {Map<string, Page<any>>} */
const pages = new Map(Object.entries({ overview, products, product, deliveries, delivery, import: importing }));
const openPage = () => pages.get(address.page) ?? overview;

// The location changes before the event that tells of it, so views use the address that their data was asked for.
let address = here();
let signInProblem = "";
let tokenHasWorked = false;
/** @type {Map<string, number>} How far each address was scrolled when it was left. */
const scrolled = new Map();
/** @type {string | undefined} The address that was just left, until the new page has been drawn. */
let cameFrom;

function open(keepData = false) {
  // The fragment never reaches a server or its logs, and a token in it is dropped from the history at once.
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (linked) {
    session.open(linked);
    history.replaceState(null, "", linkTo("overview"));
  }
  address = here();
  const [page, { params }] = [openPage(), address];
  follow(session.token === null ? undefined : (signal) => page.load(params, signal), keepData);
}

function draw() {
  if (live.error instanceof SignInError) {
    signInProblem = tokenHasWorked ? "The admin token has changed. Enter the new one." : "That is not the admin token.";
    tokenHasWorked = false;
    session.close();
    return open();
  }
  const [page, signedIn, loaded] = [openPage(), session.token !== null, live.data !== undefined];
  tokenHasWorked ||= loaded;
  document.title = `${page.tab} · UDL console`;
  render(document.body, [
    h("header", {}, h("strong.brand", {}, "UDL"), signedIn && navigation(page.tab)),
    signedIn
      ? h("main", { key: address.page, class: live.stale && "stale", "aria-busy": live.behind }, loaded ? viewOf(page) : empty("Loading…"))
      : signInForm(),
    h("p.outage", { role: "alert" }, signedIn && live.stale && outage(loaded)),
  ]);
  if (loaded && cameFrom !== undefined) arrive();
}

/** A view that fails must not leave its last drawing standing as if it were live. @param {Page<unknown>} page */
function viewOf(page) {
  try {
    return page.view(live.data, address.params);
  } catch (error) {
    reportError(error);
    return note("bad", `This page cannot be drawn. If the server was upgraded, reload it. ${error}`);
  }
}

/** Going back returns to the link that was followed. Any other arrival starts at the heading. */
function arrive() {
  const link = [...document.querySelectorAll("main a")].find((link) => link.getAttribute("href") === cameFrom);
  const start = (scrolled.has(location.hash) && link) || document.querySelector("h1");
  if (start instanceof HTMLElement) start.focus({ preventScroll: true });
  scrollTo(0, start === link ? scrolled.get(location.hash) ?? 0 : 0);
  cameFrom = undefined;
}

/** @param {string} current */
function navigation(current) {
  const [tone, text] = live.stale ? ["bad", "Not live"] : live.data === undefined ? ["plain", "Loading"] : ["good", "Live"];
  return [
    h("nav", {}, Object.entries(tabs).map(([name, label]) => h("a", { href: linkTo(name), "aria-current": label === current && "page" }, label))),
    h(`span.pulse.${tone}`, {}, text),
    h("button", { onclick: signOut }, "Sign out"),
  ];
}

/** @param {boolean} loaded */
const outage = (loaded) => [
  h("b", {}, live.error?.message ?? "Waiting for the server."),
  loaded && ` This page shows what was true at ${clock(live.since)}.`,
  " It will update by itself.",
];

function signInForm() {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  function onsubmit(event) {
    event.preventDefault();
    session.open(String(new FormData(event.target).get("token")));
    open();
  }
  return h("form.card.sign-in", { onsubmit },
    h("h1", {}, "Sign in"),
    signInProblem && h("div", { role: "alert" }, note("bad", signInProblem)),
    h("label.field", {}, h("span", {}, "Admin token"), h("input", { name: "token", type: "password", autocomplete: "current-password", required: true })),
    h("button.primary", {}, "Sign in"),
  );
}

/** Reloading also drops a chosen file and the results of actions. */
function signOut() {
  session.close();
  location.reload();
}

history.scrollRestoration = "manual";
addEventListener("hashchange", (event) => {
  cameFrom = new URL(event.oldURL).hash;
  scrolled.set(cameFrom, scrollY);
  open();
});
addEventListener("amend", () => open(true));
addEventListener("redraw", draw);
open();
