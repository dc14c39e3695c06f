// Usage: console.js shopify|catalog URL DEMO_OUTPUT
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const [scenario, url, demoOutput] = process.argv.slice(2);

async function signInLink() {
  for (let attempt = 0; attempt < 600; attempt++) {
    const link = (await readFile(demoOutput, "utf8")).match(/Console +(\S+)/)?.[1];
    if (link) return link;
    await sleep(200);
  }
  throw new Error("the demo printed no console link");
}

async function keep(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/console-${name}.png` });
}

async function shopify(page, link) {
  await page.goto(url);
  await page.getByLabel("Admin token").fill("wrong");
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByText("That is not the admin token.").waitFor();

  await page.getByLabel("Admin token").fill(link.split("#token=")[1]);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByText("Everything is fresh").waitFor();

  const shop = page.getByRole("region", { name: "shop" });
  const lastFullSync = shop.locator("dl > div", { hasText: "Last full sync" }).locator("time");
  const before = await lastFullSync.getAttribute("title");
  // The title has whole seconds.
  await sleep(1000);
  await shop.getByRole("button", { name: "Full resync" }).click();
  await lastFullSync.and(page.locator(`:not([title="${before}"])`)).waitFor();
  await shop.getByText("idle").waitFor();

  await page.getByRole("link", { name: "Products" }).click();
  await page.getByRole("button", { name: "<script>window.ran = true</script>" }).click();
  await page.getByRole("dialog").getByText("ODD-1").waitFor();
  assert.equal(await page.evaluate(() => window.ran), undefined);
  await keep(page, "variants");
  await page.getByRole("button", { name: "Close" }).click();

  await page.getByLabel("Search products").fill("enamle");
  await page.getByText("1 found").waitFor();

  const headers = { Authorization: `Bearer ${link.split("#token=")[1]}` };
  for (const price of ["9.90", "14.50"]) {
    assert.ok((await fetch(`${url}/demo/price`, { method: "POST", headers, body: new URLSearchParams({ sku: "MUG-1", price }) })).ok);
    const recorded = async () => (await (await fetch(`${url}/admin/history?product=mug`, { headers })).text()).includes(`→ ${price}`);
    for (let attempt = 0; attempt < 300 && !(await recorded()); attempt++) await sleep(200);
  }
  await page.getByRole("button", { name: "Enamel Mug" }).click();
  await page.getByRole("dialog").getByRole("row", { name: "webhook MUG-1 price: 12.00 USD → 9.90 USD" }).waitFor();
  await page.getByRole("img", { name: "Price (USD), between 9.9 and 14.5" }).waitFor();
  await keep(page, "history");
  await page.getByRole("button", { name: "Close" }).click();

  await page.getByRole("button", { name: "Sign out" }).click();
  await page.reload();
  await page.getByLabel("Admin token").waitFor();
}

async function catalog(page, link) {
  await page.setViewportSize({ width: 375, height: 740 });
  await page.goto(link);
  await page.getByText("Everything is fresh").waitFor();
  assert.doesNotMatch(page.url(), /token/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375, "the page fits a phone");
  await keep(page, "phone");

  await page.setViewportSize({ width: 1200, height: 800 });
  await page.getByRole("link", { name: "Products" }).click();
  await page.locator(".tile").first().click();
  await page.getByRole("dialog").getByRole("row", { name: /^name magento/ }).waitFor();
  await keep(page, "origins");
}

const browser = await chromium.launch({ executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim() });
try {
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(90_000);
  await { shopify, catalog }[scenario](page, await signInLink());
  assert.deepEqual(errors, []);
  console.log(`console, ${scenario}: passed`);
} finally {
  await browser.close();
}
