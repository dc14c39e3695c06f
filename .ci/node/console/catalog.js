// The checks on the demo's Magento shop, whose source cms overrides descriptions.
import assert from "node:assert/strict";
import { button, chooseFile, heading, inspect, openTab, region } from "./screens.js";

/** @import { Screens } from "./screens.js" */
/** @import { Udl } from "./servers.js" */

const sku = "dune-shirt-21";

/** @param {Screens} screens @param {Udl} magento */
export async function configurableProduct({ both }, magento) {
  await both(async (page) => {
    await page.goto(`${magento.url}/#token=${magento.token}`);
    await openTab(page, "Products");
    assert.equal(await page.getByLabel("Catalogue").inputValue(), "view:default");
    await page.getByLabel("Search products").fill(sku);
    await page.locator(`.tile[href$="sku=${sku}"]`).click();
    await page.getByRole("row", { name: /^Blue \/ S dune-shirt-21-11-21 [\d.]+ EUR/ }).waitFor();
    await page.getByRole("row", { name: "options magento Colour: Blue, Red Size: S, M, L" }).waitFor();
    await page.getByRole("row", { name: "attributes.material magento Cotton, Wool" }).waitFor();
    await inspect(page, "configurable");
    await page.getByLabel("Store view").selectOption("view:de");
    await page.reload();
    await page.getByRole("link", { name: "Blau / S" }).waitFor();
  });
}

/** @param {Screens} screens @param {Udl} magento */
export async function importedFile({ inTurn }, magento) {
  const stored = async () => (await magento.post("/graphql", { query: `{ catalogProduct(sku: "${sku}") { description } }` })).data.catalogProduct.description;
  await inTurn(async (page, turn) => {
    const description = `<b>Take ${turn}.</b> ${"A long text. ".repeat(20)}The end.`;
    const before = await stored();
    await openTab(page, "Import");
    await chooseFile(page, 'SKU;Description\n"unclosed');
    await button(page, "Preview").click();
    await page.getByText("nothing was imported").waitFor();

    await chooseFile(page, `SKU;Description;Qty;Margin\n${sku};${description};;4\nother;Text;many;5\n`);
    await button(page, "Preview").click();
    await page.getByText("Nothing is written yet: 1 to apply, 0 unchanged, 1 rejected.").waitFor();
    await region(page, "What would change").getByText(description).waitFor();
    await region(page, "Rejected rows").getByRole("row", { name: /^3 .*Qty/ }).waitFor();
    await page.getByText(/columns were not stored.*Margin/).waitFor();
    await inspect(page, "import");

    // Another choice withdraws the preview, and with it the means to confirm.
    await page.getByLabel("The file is complete").check();
    await region(page, "What would change").waitFor({ state: "detached" });
    assert.ok(await button(page, "Confirm import").isDisabled());
    await page.getByLabel("The file is complete").uncheck();
    await button(page, "Preview").click();
    await region(page, "What would change").waitFor();
    assert.equal(await stored(), before);

    await button(page, "Confirm import").dblclick();
    await page.getByText("Imported: 1 applied, 0 unchanged, 1 rejected.").waitFor();
    assert.equal(await stored(), description);

    await page.goto(`${magento.url}/#product?sku=${sku}`);
    await heading(page, "Dune Shirt").waitFor();
    await page.getByRole("row", { name: `description cms over magento ${description}` }).waitFor();
    await inspect(page, "override");
  });
}
