// Usage: run.js SITE_FOLDER generated|awkward|limited [STEP...], with SITE_URL, UDL_URL, UDL_ADMIN_TOKEN and UDL_WEBHOOK_SECRET set.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { chromium } from "playwright-core";
import * as browsing from "./browsing.js";
import * as content from "./content.js";
import * as feeds from "./feeds.js";
import * as freshness from "./freshness.js";
import * as markets from "./markets.js";
import * as searching from "./searching.js";
import { patience, siteUrl, webhooksDelivered } from "./servers.js";
import { startSite } from "./site.js";
import * as variants from "./variants.js";

const screens = { desktop: { width: 1320, height: 900 }, phone: { width: 375, height: 740 } };

// Steps that watch the cache come first, while no result is old enough to refresh by itself.
const scenarios = {
  generated: {
    once: [
      freshness.onlySignedCallsCount, freshness.priceEditArrives, freshness.editDuringRenderArrives, markets.translatedPageRefreshes,
      browsing.awkwardAddresses, markets.localizedAddresses, content.redirects, feeds.merchantFeed, markets.feedForEachCountry, markets.sitemapWithAlternates,
    ],
    onEachScreen: [
      browsing.browse, browsing.backAfterTheRating, variants.pickVariant,
      searching.filter, searching.quickChoicesAddUp, searching.escapeCloses, searching.filterWithoutScripts, searching.search,
      markets.switchMarket, markets.staysInItsMarket, content.menusAndPages, content.sizeGuide, content.subscription,
    ],
  },
  awkward: {
    once: [freshness.awkwardHandlesRefresh, feeds.merchantFeed, feeds.feedTextStaysText, markets.oneMarketShop],
    onEachScreen: [
      browsing.textStaysText, variants.theServerRendersTheVariant, variants.choicesAreMarkedNotChanged,
      searching.partialMatchesStandApart, searching.oneVariantMustMatch, searching.longFacets,
    ],
  },
  // The awkward shop again, mirrored with a Storefront token, which has none of the optional scopes.
  limited: { once: [freshness.outageIsNotKept, markets.oneMarketShop, variants.choicesAreMarkedNotChanged], onEachScreen: [] },
};

const [folder, scenario, ...only] = process.argv.slice(2);
const { once, onEachScreen } = scenarios[scenario];
const runs = [...once.map((step) => [step, "desktop"]), ...onEachScreen.flatMap((step) => Object.keys(screens).map((screen) => [step, screen]))];

const stopSite = await startSite(folder);
// The first sync's call drops every result, so it has to be over before any is expected to stay cached.
await webhooksDelivered();

const browser = await chromium.launch({ executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim() });
try {
  for (const [step, screen] of runs.filter(([{ name }]) => only.length === 0 || only.includes(name))) {
    const page = await browser.newPage({ baseURL: siteUrl, viewport: screens[screen] });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    page.setDefaultTimeout(patience);
    await step(page);
    assert.deepEqual(errors, []);
    await page.close();
    console.log(`storefront, ${step.name} (${screen}): passed`);
  }
} finally {
  await browser.close();
  await stopSite();
}
