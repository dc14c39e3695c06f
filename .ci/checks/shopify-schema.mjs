// Run by shopify-schema.sh, in a folder with the schemas and the operations.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { buildClientSchema, NoDeprecatedCustomRule, parse, specifiedRules, validate } from "graphql";

const { version, operations } = JSON.parse(readFileSync("operations.json"));
const rules = [...specifiedRules, NoDeprecatedCustomRule];

for (const [api, texts] of Object.entries(operations)) {
  const introspection = JSON.parse(gunzipSync(readFileSync(`package/dist/data/${api}_${version}.json.gz`)));
  const schema = buildClientSchema(introspection.data ?? introspection, { assumeValid: true });
  let invalid = 0;
  for (const text of texts) {
    const errors = validate(schema, parse(text), rules);
    if (errors.length > 0) {
      invalid++;
      console.error(`${text}\n${errors.map((error) => `  ${error.message}`).join("\n")}`);
    }
  }
  console.log(`${api} ${version}: ${texts.length - invalid} of ${texts.length} operations are valid`);
  if (invalid > 0 || texts.length === 0) {
    process.exitCode = 1;
  }
}
