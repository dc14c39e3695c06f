import assert from "node:assert/strict";
import { patience } from "./servers.js";

/** @import { Browser, Page } from "playwright-core" */

/** @typedef {Awaited<ReturnType<typeof openScreens>>} Screens */

/** A desktop and a phone, which each check runs on side by side. @param {Browser} browser */
export async function openScreens(browser) {
  /** @type {unknown[]} */
  const errors = [];
  const [desktop, phone] = await Promise.all([
    browser.newPage({ viewport: { width: 1200, height: 900 } }),
    browser.newPage({ viewport: { width: 360, height: 740 }, hasTouch: true }),
  ]);
  for (const page of [desktop, phone]) {
    page.setDefaultTimeout(patience);
    page.on("pageerror", (error) => errors.push(error));
    page.on("console", (message) => message.text().includes("Content Security Policy") && errors.push(message.text()));
  }
  return {
    desktop,
    phone,
    errors,
    /** @param {(page: Page) => Promise<unknown>} check */
    both: (check) => Promise.all([desktop, phone].map(check)),
    /** For a check that changes the server. @param {(page: Page, turn: number) => Promise<unknown>} check */
    async inTurn(check) {
      await check(desktop, 0);
      await check(phone, 1);
    },
  };
}

/** @param {Page} page @param {string} name */
export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** @param {Page} page @param {string} name */
export const region = (page, name) => page.getByRole("region", { name, exact: true });

/** @param {Page} page @param {string | RegExp} name */
export const heading = (page, name) => page.getByRole("heading", { name, level: 1 });

/** @param {Page} page @param {string} name */
export const openTab = (page, name) => page.getByRole("banner").getByRole("link", { name }).click();

/** @param {Page} page @param {string} token */
export async function signIn(page, token) {
  await page.getByLabel("Admin token").fill(token);
  await button(page, "Sign in").click();
}

/** @param {Page} page @param {string} text */
export const chooseFile = (page, text) => page.getByLabel("File", { exact: true }).setInputFiles({ name: "copy.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

/** Returns once the page has drawn an answer that it asked for after this call. @param {Page} page @param {string} path */
export async function nextRefresh(page, path) {
  await page.waitForRequest((request) => request.url().endsWith(path));
  await page.waitForRequest((request) => request.url().endsWith(path));
}

/** Checks that nothing is cut off or squeezed into a sliver, and keeps a picture. @param {Page} page @param {string} name */
export async function inspect(page, name) {
  const faults = await page.evaluate(() => [...document.querySelectorAll("header *, main *:not(svg *, option)")].flatMap((element) => {
    const box = element.getBoundingClientRect();
    const edge = element.parentElement?.closest(".card")?.getBoundingClientRect().right ?? document.documentElement.clientWidth;
    const squeezed = element.matches("td") && box.width < 90 && box.height > 100;
    return box.right > edge + 1 || squeezed ? [element.outerHTML.slice(0, 100)] : [];
  }));
  const width = page.viewportSize()?.width;
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/console-${name}-${width}.png`, fullPage: true });
  assert.deepEqual(faults, [], `${name} does not fit ${width} pixels`);
}
