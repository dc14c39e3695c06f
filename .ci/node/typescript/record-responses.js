// Prints a TypeScript module that assigns the server's responses to the generated types. Usage: record-responses.js URL
import { readFileSync } from "node:fs";
import { buildSchema, getNamedType, isLeafType, isRequiredArgument } from "graphql";

const schema = buildSchema(readFileSync("base.graphql", "utf8"));

// Selects every field that needs no argument, down to a depth.
function everything(type, depth) {
  const selections = ["__typename"];
  for (const field of Object.values(type.getFields())) {
    const child = getNamedType(field.type);
    if (field.args.some(isRequiredArgument)) continue;
    if (isLeafType(child)) selections.push(field.name);
    else if (depth > 0) selections.push(`${field.name} ${everything(child, depth - 1)}`);
  }
  return `{ ${selections.join(" ")} }`;
}

async function ask(query) {
  const reply = await fetch(process.argv[2], {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ query }),
  });
  const { data, errors } = await reply.json();
  if (errors) throw new Error(`${query}: ${JSON.stringify(errors)}`);
  return data;
}

let assignments = 0;
function assign(type, value) {
  console.log(`export const response${++assignments}: udl.${type} = ${JSON.stringify(value, null, 1)};`);
}

async function assignList(type, field, nodeType) {
  const { nodes } = await ask(`{ nodes: ${field} { ... on ${nodeType} ${everything(schema.getType(nodeType), 1)} } }`);
  if (nodes.length === 0) throw new Error(`${field} is empty`);
  assign(`${type}[]`, nodes);
}

console.log('import type * as udl from "./udl/index.js";');
for (const field of Object.values(schema.getQueryType().getFields())) {
  if (!/^(all|search)(Shopify|Contentful)/.test(field.name)) continue;
  const size = field.name.startsWith("all") ? "limit: 2" : "first: 2";
  assign("Query", await ask(`{ ${field.name}(${size}) ${everything(getNamedType(field.type), 2)} }`));
}
await assignList("ContentfulProductStory", 'allContentfulEntries(locale: "de-DE")', "ContentfulEntry");
await assignList("ContentfulContentType", 'allNodes(type: "ContentfulContentType")', "ContentfulContentType");
const pushed = { Review: "Review", CareGuide: "CareGuide", "care-guide": "CareGuide2", Money: "Money2", Array: "Array2", class: "Class" };
for (const [nodeType, name] of Object.entries(pushed)) {
  await assignList(name, `allNodes(type: "${nodeType}")`, "PushedNode");
}
