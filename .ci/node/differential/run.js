// Compares the server's answers to random queries with an independent executor's. Usage: run.js URL [QUERIES] [SEED]
import assert from "node:assert/strict";
import { buildClientSchema, getIntrospectionQuery } from "graphql";
import { choicesFor } from "./choices.js";
import { contextsOf, inContext } from "./context.js";
import { oracle } from "./oracle.js";
import { randomQuery, seeded } from "./queries.js";

const [url, count = 1000, firstSeed = 1] = process.argv.slice(2);

async function ask(request) {
  const reply = await fetch(`${url}/graphql`, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(request) });
  return reply.json();
}

const schema = buildClientSchema((await ask({ query: getIntrospectionQuery() })).data);
const { updated } = await (await fetch(`${url}/_sync`)).json();
const nodes = updated.map(({ internal: { id, owner, type, scope = "", contentDigest }, ...data }) => ({ contentDigest, id, source: owner, type, scope, data }));
// The default context is asked for without the directive.
const readings = contextsOf(nodes).map((context) => ({
  directive: context.country.default && context.locale.default ? "" : `@inContext(country: ${context.country.code}, language: "${context.locale.code}")`,
  expectedFor: oracle(schema, inContext(nodes, context), context.locale.code),
}));
if (readings.length === 0) readings.push({ directive: "", expectedFor: oracle(schema, nodes) });
const choices = choicesFor(nodes);
const failures = ({ errors = [] }) => errors.map(({ path, extensions }) => `${path?.join(".")} ${extensions?.code}`);

let withErrors = 0;
let bytes = 0;
for (let seed = Number(firstSeed); seed < Number(firstSeed) + Number(count); seed++) {
  const { directive, expectedFor } = readings[seed % readings.length];
  const request = randomQuery(schema, choices, seeded(seed), directive);
  const [got, expected] = [await ask(request), expectedFor(request)];
  try {
    // As text, so that the order of keys counts.
    assert.equal(JSON.stringify(got.data, null, 1), JSON.stringify(expected.data, null, 1));
    // graphql-js gives up on an object at its first null, where the server goes on, so the server may list more.
    if (failures(got).length < 100) assert.deepEqual(failures(expected).filter((failure) => !failures(got).includes(failure)), []);
    assert.equal(failures(got).length > 0, failures(expected).length > 0);
  } catch (difference) {
    console.error(`seed ${seed}: ${request.query}\n${JSON.stringify(request.variables)}\n${JSON.stringify([got.errors, expected.errors])}`);
    throw difference;
  }
  withErrors += got.errors ? 1 : 0;
  bytes += JSON.stringify(got).length;
}
assert(withErrors > 0 && withErrors < count / 2, `${withErrors} answers had errors, so the queries test too little`);
console.log(`${count} random queries in ${readings.length} contexts agree with graphql-js: ${withErrors} with errors, ${Math.round(bytes / 1024)} KB in all.`);
