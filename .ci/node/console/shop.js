// The checks on the demo's Shopify shop. Each begins where the one before has ended.
import assert from "node:assert/strict";
import { button, chooseFile, heading, inspect, nextRefresh, openTab, region, signIn } from "./screens.js";

/** @import { Screens } from "./screens.js" */
/** @import { Udl, startTarget } from "./servers.js" */

const markup = "<script>window.ran = true</script><img src=x onerror=window.ran=true>";

export const products = [
  "Handle,Title,Vendor,Published,Option1 Name,Option1 Value,Variant SKU,Variant Price",
  "mug,Enamel Mug,Acme,true,Title,Default Title,MUG-1,12.00",
  `odd,${markup},Acme,true,Title,Default Title,ODD-1,1.00`,
  ...Array.from({ length: 26 }, (_, i) => `plate-${i},Plate ${i},Acme,true,Title,Default Title,PLATE-${i},5.00`),
].join("\n");

/** @param {Screens} screens @param {Udl} demo */
export async function signingIn({ both }, demo) {
  await both(async (page) => {
    await page.goto(`${demo.url}/#products?q=plate`);
    await signIn(page, "“wrong” ключ");
    await page.getByText("That is not the admin token.").waitFor();
    await inspect(page, "sign-in");
    await signIn(page, ` “${demo.token}”`);
    await page.getByText("26 found").waitFor();
  });
}

/** @param {Screens} screens */
export async function stateInTheAddress({ both }) {
  await both(async (page) => {
    await inspect(page, "products");
    await page.getByRole("link", { name: "Next" }).click();
    await page.getByText("Page 2 of 2").waitFor();
    await page.reload();
    await page.getByText("Page 2 of 2").waitFor();
    assert.equal(await page.locator(".tile").count(), 2);

    await page.getByLabel("Search products").clear();
    await page.keyboard.type("enamle");
    await page.getByText(/^1 found/).waitFor();
    await page.getByRole("link", { name: "Enamel Mug" }).click();
    await heading(page, "Enamel Mug").waitFor();
    await page.reload();
    await heading(page, "Enamel Mug").waitFor();
    await page.goBack();
    await page.getByText(/^1 found/).waitFor();
    assert.equal(await page.getByLabel("Search products").inputValue(), "enamle");

    await page.getByRole("link", { name: "Enamel Mug" }).click();
    await heading(page, "Enamel Mug").waitFor();
    await page.goBack();
    await page.locator(".tile:focus").waitFor();
  });
}

/** @param {Screens} screens */
export async function textStaysText({ both }) {
  await both(async (page) => {
    await page.getByLabel("Search products").fill("ODD-1");
    await page.getByRole("link", { name: markup }).click();
    await heading(page, markup).waitFor();
    await inspect(page, "markup");
    await page.evaluate((name) => (location.hash = `#products?shelf=${encodeURIComponent(name)}`), markup);
    await page.getByText(`There is no shop or store view “${markup}”`).waitFor();
    assert.equal(await page.evaluate("window.ran"), undefined);
  });
}

/** @param {Screens} screens @param {Udl} demo */
export async function livePrices({ both }, demo) {
  await both(async (page) => {
    await page.goto(`${demo.url}/#products?q=mug`);
    await page.getByRole("link", { name: "Enamel Mug 12.00 USD" }).focus();
  });
  await demo.setPrice("MUG-1", "9.90");
  await both(async (page) => {
    await page.getByRole("link", { name: "Enamel Mug 9.90 USD" }).waitFor();
    await page.keyboard.press("Enter");
    await region(page, "Prices and stock").getByText("9.90 USD").waitFor();
  });
  await demo.setPrice("MUG-1", "14.50");
  await both(async (page) => {
    await region(page, "Prices and stock").getByText("14.50 USD").waitFor();
    await page.getByRole("row", { name: "webhook MUG-1 price: 12.00 USD → 9.90 USD" }).waitFor();
    await page.getByRole("img", { name: "Price (USD), between 9.9 and 14.5" }).waitFor();
    await inspect(page, "history");
  });
}

/** @param {Screens} screens @param {Udl} demo */
export async function overriddenFromASheet({ desktop, phone }, demo) {
  await phone.getByRole("row", { name: "name shop Enamel Mug" }).waitFor();
  await desktop.goto(`${demo.url}/#import?source=supplier`);
  await chooseFile(desktop, "Article,Description\nMUG-1,Fired twice.\n");
  await button(desktop, "Preview").click();
  await region(desktop, "What would change").getByText("Fired twice.").waitFor();
  await button(desktop, "Confirm import").click();
  await desktop.getByText("Imported: 1 applied").waitFor();
  await phone.getByRole("row", { name: /^description supplier .*Fired twice\./ }).waitFor();
  await inspect(phone, "shop-origins");
}

/** @param {Screens} screens */
export async function syncsRunOnce({ both, inTurn }) {
  await both((page) => openTab(page, "Overview"));
  await inTurn(async (page, turn) => {
    const [label, result] = [["Full resync", "Synced in full"], ["Sync changes", "Synced changes"]][turn];
    let requests = 0;
    page.on("request", (request) => request.url().includes("/sources/shop/sync") && requests++);
    await region(page, "shop").getByRole("button", { name: label }).dblclick();
    await region(page, "shop").getByText(result).waitFor();
    assert.equal(requests, 1);
    assert.equal(await page.locator(":focus").innerText(), label);
  });
}

/** @param {Screens} screens @param {Udl} demo */
export async function timingsAndPins({ both }, demo) {
  await demo.post("/graphql", { query: "{ allShopifyProducts(limit: 1) { title } }" }, { "X-UDL-Pin": "build-7" });
  await both(async (page) => {
    await heading(page, "Everything is fresh").waitFor();
    await region(page, "Pinned builds").getByRole("row", { name: /^build-7 [\d,]+ \d+ (s|min) in \d+ min$/ }).waitFor();
    for (const name of ["From webhook to readable", "Polls", "Full syncs"]) await page.getByRole("img", { name }).locator("circle").first().waitFor();
    await inspect(page, "overview");
    await page.getByLabel("Period").selectOption("Last day");
    await page.reload();
    await page.getByText("the slowest in 24 minutes").waitFor();
  });
}

/** @param {Screens} screens @param {Udl} demo @param {Awaited<ReturnType<typeof startTarget>>} target */
export async function failingTargetAndReplay({ both, inTurn, desktop, phone }, demo, target) {
  target.status = 503;
  await demo.setPrice("MUG-1", "15.00");
  await both(async (page) => {
    await heading(page, "Needs attention: trigger[0]").waitFor();
    await page.getByRole("link", { name: "See its calls" }).click();
    await region(page, "trigger[0]").getByText("the target answered 503").waitFor();
    await inspect(page, "deliveries");
  });

  // The retries add rows, and the one under the pointer must stay there.
  const newest = desktop.getByRole("link", { name: /^Call/ }).first();
  await newest.hover();
  // A row may have come while the pointer was on its way, so the one under it need not be the newest.
  const aimedAt = await desktop.locator("tbody a:hover").innerText();
  const [id, newestId] = [aimedAt, await newest.innerText()].map((text) => Number(text.replace("Call ", "")));
  await phone.getByRole("link", { name: `Call ${newestId + 1}`, exact: true }).waitFor();
  await nextRefresh(desktop, "/admin/outbound");
  assert.equal(await newest.innerText(), `Call ${newestId}`);
  await desktop.mouse.down();
  await desktop.mouse.up();
  await phone.getByRole("link", { name: aimedAt, exact: true }).tap();
  await both((page) => heading(page, aimedAt).waitFor());

  /** @returns {Promise<{replay: boolean, webhookId: string}[]>} */
  const replays = async () => (await demo.admin("/admin/outbound")).deliveries.filter((/** @type {any} */ call) => call.replay);
  await inTurn(async (page, turn) => {
    target.status = [503, 204][turn];
    await button(page, "Replay").dblclick();
    await page.getByText(["which failed: the target answered 503", "The target answered 204."][turn]).waitFor();
    assert.equal((await replays()).length, turn + 1);
    await inspect(page, "call");
  });
  assert.doesNotMatch(await region(phone, "trigger[0]").innerText(), /failing/);
  assert.equal((await replays())[0].webhookId, (await demo.admin(`/admin/outbound/deliveries/${id}`)).webhookId);
}
