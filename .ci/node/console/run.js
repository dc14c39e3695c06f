// Usage: run.js FOLDER, which holds the program udl.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { chromium } from "playwright-core";
import * as catalog from "./catalog.js";
import * as markets from "./markets.js";
import * as outages from "./outages.js";
import { openScreens } from "./screens.js";
import { Udl, startTarget, stopAll } from "./servers.js";
import * as shop from "./shop.js";

const [work] = process.argv.slice(2);
const [demo, own, magento, abroad] = await Promise.all(["demo", "own", "magento", "abroad"].map((name) => Udl.prepare(work, name)));
const target = await startTarget();
await writeFile(`${demo.folder}/products.csv`, shop.products);

const browser = await chromium.launch({ executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim() });
try {
  const screens = await openScreens(browser);
  /** @template {unknown[]} T @param {(s: typeof screens, ...args: T) => Promise<void>} steps @param {T} args */
  async function check(steps, ...args) {
    const began = Date.now();
    await steps(screens, ...args).catch(async (error) => {
      await screens.inTurn(async (page) => console.error(`${page.url()} shows:\n${await page.locator("body").innerText()}\n`));
      throw error;
    });
    assert.deepEqual(screens.errors, []);
    console.log(`ok ${steps.name} (${Math.round((Date.now() - began) / 1000)} s)`);
  }

  await Promise.all([demo.startDemo("--csv", "products.csv", "--webhook", target.url), magento.startDemo("--magento"), abroad.startDemo("--products", "25")]);
  await check(catalog.configurableProduct, magento);
  await check(catalog.importedFile, magento);
  await check(markets.countryAndLanguage, abroad);
  await Promise.all([magento.stop(), abroad.stop()]);

  await check(shop.signingIn, demo);
  await check(shop.stateInTheAddress);
  await check(shop.textStaysText);
  await check(shop.livePrices, demo);
  await check(shop.overriddenFromASheet, demo);
  await check(shop.syncsRunOnce);
  await check(shop.timingsAndPins, demo);
  await check(shop.failingTargetAndReplay, demo, target);

  await check(outages.frozenServerAndFirstSync, demo, own);
  await check(outages.alerts, own);
  await check(outages.restartWithAnotherToken, own);
} finally {
  await browser.close();
  await stopAll();
}
