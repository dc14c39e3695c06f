import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

export const siteUrl = process.env.SITE_URL;
export const udlUrl = process.env.UDL_URL;
const asAdmin = { Authorization: `Bearer ${process.env.UDL_ADMIN_TOKEN}` };

// Long enough for a busy machine, and well short of the ten minutes after which a page refreshes without a webhook.
export const patience = 180_000;

export async function eventually(what, check) {
  const deadline = Date.now() + patience;
  while (!(await check())) {
    assert.ok(Date.now() < deadline, `gave up waiting for ${what}`);
    await sleep(200);
  }
}

// A connection kept open could be closed by the server just as it is used again.
export function send(url, { headers, ...options } = {}) {
  return fetch(url, { ...options, headers: { ...headers, Connection: "close" } });
}

export async function ask(query) {
  const headers = { "Content-Type": "application/json" };
  const response = await send(`${udlUrl}/graphql`, { method: "POST", headers, body: JSON.stringify({ query }) });
  const { data, errors } = await response.json();
  assert.equal(errors, undefined);
  return data;
}

export function webhooksDelivered() {
  return eventually("UDL to deliver its webhooks", async () => {
    const { targets } = await (await send(`${udlUrl}/admin/outbound`, { headers: asAdmin })).json();
    return targets[0].state === "idle";
  });
}

/** Edits the simulated shop, and returns once UDL has the price and has called the site. */
export async function setPrice(sku, price) {
  const response = await send(`${udlUrl}/demo/price`, { method: "POST", headers: asAdmin, body: new URLSearchParams({ sku, price }) });
  assert.equal(response.status, 204);
  await eventually("the price to reach UDL", async () => {
    const { shopifyProductVariant } = await ask(`{ shopifyProductVariant(sku: "${sku}") { price { amount } } }`);
    return shopifyProductVariant.price.amount === price;
  });
  await webhooksDelivered();
}
