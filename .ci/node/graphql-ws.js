// Arguments: the server's URL, its read token and its admin token. It needs a push source named reviews.
import assert from "node:assert/strict";
import { on } from "node:events";
import { createClient } from "graphql-ws";
import WebSocket from "ws";

const [url, readToken, adminToken] = process.argv.slice(2);
const socketURL = url.replace("http", "ws");
setTimeout(() => assert.fail("no event within two minutes"), 120_000).unref();

async function push(operation) {
  const response = await fetch(`${url}/_webhooks/reviews/sync`, {
    method: "POST",
    headers: { authorization: `Bearer ${adminToken}`, "content-type": "application/json" },
    body: JSON.stringify({ operation, nodeId: "1", nodeType: "Review", data: { rating: 5 } }),
  });
  assert.equal(response.status, 202, await response.text());
}

function connect(token) {
  return createClient({ url: `${socketURL}/graphql`, webSocketImpl: WebSocket, connectionParams: { token }, retryAttempts: 0 });
}

const feed = new WebSocket(`${socketURL}/ws`, ["udl", `udl.token.${Buffer.from(readToken).toString("base64url")}`]);
const frames = on(feed, "message");
const nextFrame = async () => JSON.parse((await frames.next()).value[0]);
assert.equal((await nextFrame()).type, "connected");

const { cursor } = await (await fetch(`${url}/_sync`, { headers: { authorization: `Bearer ${readToken}` } })).json();
const query = `subscription ($after: String) { nodeChanged(types: ["Review"], after: $after) { event nodeType node { id } } }`;
const client = connect(readToken);
const events = client.iterate({ query, variables: { after: cursor } });

for (const [operation, event] of [["upsert", "node:created"], ["delete", "node:deleted"]]) {
  await push(operation);
  const frame = await nextFrame();
  assert.equal(frame.type, event);
  const node = frame.data && { id: frame.nodeId };
  assert.deepEqual((await events.next()).value, { data: { nodeChanged: { event, nodeType: "Review", node } } });
}
await events.return();
await client.dispose();
feed.close();

await assert.rejects(connect("wrong").iterate({ query }).next(), (closed) => closed.code === 4403);
console.log("graphql-ws received its subscription, and /ws its frames");
