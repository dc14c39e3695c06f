// Pushes nodes whose names are awkward in TypeScript. Usage: push-odd-nodes.js URL ADMIN_TOKEN
const [url, token] = process.argv.slice(2);

const nodes = [
  ["care-guide", { "care-guide": "cold", 'a "b" */ \\': 1, "": null, new: [1, "x", { deep: true }], empty: [] }],
  ["care-guide", { "care-guide": null, "日本語": {}, new: [] }],
  ["CareGuide", {}],
  ["Money", { amount: 1 }],
  ["Array", { list: [[1, null]] }],
  ["class", { constructor: "x" }],
];
const messages = nodes.map(([nodeType, data], nodeId) => ({ operation: "upsert", nodeType, nodeId, data }));
const reply = await fetch(`${url}/_webhooks/reviews/sync`, {
  method: "POST",
  headers: { authorization: `Bearer ${token}` },
  body: JSON.stringify(messages),
});
if (reply.status !== 202) throw new Error(await reply.text());
