import { SignInError, session } from "./api.js";
import { deliveries } from "./deliveries.js";
import { notify, show } from "./dom.js";
import { overview } from "./overview.js";
import { products } from "./products.js";

const refreshMilliseconds = 1500;
const main = document.querySelector("main");
const signIn = document.getElementById("sign-in");

// A live page is rendered again and again. The others keep themselves up to date.
const pages = {
  overview: { render: overview, live: true },
  products: { render: products, live: false },
  deliveries: { render: deliveries, live: true },
};

let visit = 0;

function route() {
  // The fragment never reaches a server or its logs, and is dropped from the history at once.
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (linked) {
    session.open(linked);
    history.replaceState(null, "", "#overview");
  }
  const name = Object.keys(pages).find((name) => `#${name}` === location.hash) ?? "overview";
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  document.querySelector("nav").hidden = !session.token;
  signIn.hidden = Boolean(session.token);
  main.replaceChildren();
  notify("");
  visit++;
  if (session.token) keepShowing(pages[name], visit);
}

async function keepShowing(page, thisVisit) {
  let failed = false;
  do {
    try {
      const sections = await page.render();
      if (visit !== thisVisit) return;
      show(main, sections);
      if (failed) notify("");
      failed = false;
    } catch (error) {
      if (visit !== thisVisit) return;
      if (error instanceof SignInError) signOut();
      notify(error.message);
      failed = true;
    }
    // No frame is drawn in a background tab, so it asks the server nothing.
    await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), refreshMilliseconds));
  } while (visit === thisVisit && (page.live || failed));
}

function signOut() {
  session.close();
  route();
}

signIn.onsubmit = (event) => {
  event.preventDefault();
  session.open(document.getElementById("token").value.trim());
  signIn.reset();
  route();
};
document.getElementById("sign-out").onclick = signOut;
addEventListener("hashchange", route);
route();
