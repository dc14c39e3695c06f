// The checks of what the console says when things go wrong. `own` is a second server, which mirrors the demo's simulated shop.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { button, heading, inspect, openTab, region, signIn } from "./screens.js";

/** @import { Screens } from "./screens.js" */
/** @import { Udl } from "./servers.js" */

/** @param {Udl} own @param {string} token */
async function serveWith(own, token) {
  own.token = token;
  await writeFile(`${own.folder}/.env`, `CONSOLE_TOKEN=${token}\n`);
  await own.start("/health", "serve");
}

/**
 * Stopping the demo freezes both its console and the shop that the second server is waiting for.
 * @param {Screens} screens @param {Udl} demo @param {Udl} own
 */
export async function frozenServerAndFirstSync({ both }, demo, own) {
  const [, demoShop] = (await readFile(`${demo.folder}/.udl-demo/udl-demo/udl.yaml`, "utf8")).split("\n  shop:\n");
  const shop = Object.fromEntries(["store_domain", "api_url", "client_id", "client_secret", "publication"]
    .map((name) => [name, demoShop.match(new RegExp(`^ +${name}: "?([^"\n]*)`, "m"))?.[1]]));
  await writeFile(`${own.folder}/udl.yaml`, JSON.stringify({
    database_url: "private", admin_token: "${CONSOLE_TOKEN}", shutdown_delay: "0s", sources: { shop: { type: "shopify", ...shop }, pim: { type: "catalog" } },
  }));
  await both(async (page) => {
    await openTab(page, "Overview");
    await heading(page, "Everything is fresh").waitFor();
  });

  demo.process?.kill("SIGSTOP");
  await Promise.all([serveWith(own, "the-first-admin-token"), both(async (page) => {
    await heading(page, "Freshness is unknown").waitFor();
    await page.getByRole("alert").getByText("This page shows what was true at").waitFor();
    await inspect(page, "frozen");
  })]);
  await both(async (page) => {
    await page.goto(`${own.url}/#token=${own.token}`);
    await heading(page, /^(Not served yet|Needs attention): shop/).waitFor();
    assert.doesNotMatch(page.url(), /token/);
    await openTab(page, "Products");
    await page.getByText(/first sync/).waitFor();
  });
  demo.process?.kill("SIGCONT");
  await both((page) => page.getByText("28 found").waitFor());
}

/** @param {Screens} screens @param {Udl} own */
export async function alerts({ both }, own) {
  const lockHolder = own.spawn("psql");
  lockHolder.stdin.write("BEGIN; UPDATE nodes SET data = data WHERE false;\n");
  await both(async (page) => {
    await openTab(page, "Overview");
    await region(page, "shop").getByText(/writes are held up by Postgres process \d+ \(psql/).waitFor();
    await heading(page, /^Needs attention/).waitFor();
    await inspect(page, "blocked");
  });
  lockHolder.stdin.end();
  await both((page) => heading(page, "Everything is fresh").waitFor());

  await own.post("/import/pim/products", ["a", "b"].map((sku) => ({ id: sku, sku, name: sku, modifiedAt: "2026-01-01T00:00:00Z" })));
  await own.post("/import/pim/products", { id: "a", deleted: true, modifiedAt: "2026-01-02T00:00:00Z" });
  await both(async (page) => {
    await region(page, "pim").getByText(/of 2 products.*1 went/).waitFor();
    await heading(page, "Needs attention: pim").waitFor();
  });
}

/** @param {Screens} screens @param {Udl} own */
export async function restartWithAnotherToken({ both }, own) {
  await both(async (page) => {
    await page.goto(`${own.url}/#products?q=mug`);
    await page.getByText("1 found").waitFor();
  });
  await own.stop();
  await both((page) => page.getByRole("alert").getByText("The server does not answer.").waitFor());
  await serveWith(own, own.token);
  await both((page) => page.getByText("Live", { exact: true }).waitFor());

  await own.stop();
  await serveWith(own, "the-second-admin-token");
  await both(async (page) => {
    await page.getByText("The admin token has changed.").waitFor();
    await signIn(page, own.token);
    await page.getByText("1 found").waitFor();
    await button(page, "Sign out").click();
    await page.getByLabel("Admin token").waitFor();
    assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  });
}
