// Saves the schema of the server at UDL_URL, so that the queries are checked against what will answer them.
import { writeFile } from "node:fs/promises";
import nextEnv from "@next/env";
import { buildClientSchema, getIntrospectionQuery, printSchema } from "graphql";

nextEnv.loadEnvConfig(process.cwd());
const { UDL_URL, UDL_READ_TOKEN } = process.env;
const endpoint = `${(UDL_URL || "http://127.0.0.1:4000").replace(/\/+$/, "")}/graphql`;

try {
  const response = await fetch(endpoint, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(UDL_READ_TOKEN && { Authorization: `Bearer ${UDL_READ_TOKEN}` }) },
    body: JSON.stringify({ query: getIntrospectionQuery() }),
  });
  if (!response.ok) throw new Error(`status ${response.status}`);
  const { data } = await response.json();
  await writeFile("schema.graphql", printSchema(buildClientSchema(data)));
} catch (error) {
  console.error(`Could not read the schema from ${endpoint}: ${error.cause?.message || error.message}`);
  console.error("Start `udl demo`, or set UDL_URL and UDL_READ_TOKEN in .env.local.");
  process.exit(1);
}
