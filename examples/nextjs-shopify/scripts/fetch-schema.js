// Saves the schema of the server at UDL_URL, so that the queries are checked against what will answer them.
import { writeFile } from "node:fs/promises";
import nextEnv from "@next/env";
import { buildClientSchema, extendSchema, getIntrospectionQuery, parse, printSchema } from "graphql";

nextEnv.loadEnvConfig(process.cwd());
const { UDL_URL, UDL_READ_TOKEN } = process.env;
const endpoint = `${(UDL_URL || "http://127.0.0.1:4000").replace(/\/+$/, "")}/graphql`;

// A shop without stories never runs lib/story.ts, but that file must still compile.
function standInStory(schema) {
  const field = "{ productStory(locale: String, limit: Int): [NoStory!]! }";
  return `
    type NoStory { locale: String!, title: String, summary: String, body: NoText, image: ContentfulAsset }
    type NoText { html: String! }
    ${schema.getType("LinkedContent") ? `extend type LinkedContent ${field}` : `type LinkedContent ${field} extend type ShopifyProduct { linked: LinkedContent! }`}`;
}

try {
  const response = await fetch(endpoint, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(UDL_READ_TOKEN && { Authorization: `Bearer ${UDL_READ_TOKEN}` }) },
    body: JSON.stringify({ query: getIntrospectionQuery() }),
  });
  if (!response.ok) throw new Error(`status ${response.status}`);
  const { data } = await response.json();
  const schema = buildClientSchema(data);
  const stories = Boolean(schema.getType("LinkedContent")?.getFields().productStory);
  await writeFile("served.json", JSON.stringify({ stories }));
  await writeFile("schema.graphql", printSchema(stories ? schema : extendSchema(schema, parse(standInStory(schema)))));
} catch (error) {
  console.error(`Could not read the schema from ${endpoint}: ${error.cause?.message || error.message}`);
  console.error("Start `udl demo`, or set UDL_URL and UDL_READ_TOKEN in .env.local.");
  process.exit(1);
}
