// Usage: run.js generated|awkward, with SITE_URL, UDL_URL, UDL_ADMIN_TOKEN and UDL_WEBHOOK_SECRET set.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { chromium } from "playwright-core";
import { awkwardAddresses, browse, filter, onAPhone, pickVariant, search, textStaysText } from "./browsing.js";
import { awkwardHandlesRefresh, onlySignedCallsCount, priceEditArrives } from "./freshness.js";
import { eventually, patience, siteUrl, webhooksDelivered } from "./servers.js";

// Steps that watch the cache come first, while no page is old enough to refresh by itself.
const scenarios = {
  generated: [onlySignedCallsCount, priceEditArrives, browse, filter, search, pickVariant, onAPhone, awkwardAddresses],
  awkward: [awkwardHandlesRefresh, textStaysText],
};

await eventually("the site to start", () => fetch(`${siteUrl}/icon.svg`).then((response) => response.ok, () => false));
// The first sync's call drops every page, so it has to be over before any is expected to stay cached.
await webhooksDelivered();

const browser = await chromium.launch({ executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim() });
try {
  for (const step of scenarios[process.argv[2]]) {
    const page = await browser.newPage({ baseURL: siteUrl, viewport: { width: 1320, height: 900 } });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    page.setDefaultTimeout(patience);
    await step(page);
    assert.deepEqual(errors, []);
    await page.close();
    console.log(`storefront, ${step.name}: passed`);
  }
} finally {
  await browser.close();
}
