// Prints what GraphQL Code Generator makes of schema.graphql and one operation, with its default settings.
import { readFileSync } from "node:fs";
import { codegen } from "@graphql-codegen/core";
import * as operations from "@graphql-codegen/typescript-operations";
import { parse } from "graphql";

const document = parse(`
  query Stories($filter: ContentfulProductStoryFilter, $sort: [ContentfulProductStorySort!]) {
    allContentfulProductStory(filter: $filter, sort: $sort) {
      title
      next { title }
      body { html references { __typename ... on ContentfulAsset { url } } }
    }
  }
`);
console.log(await codegen({
  filename: "operations.ts",
  schema: parse(readFileSync("schema.graphql", "utf8")),
  documents: [{ document }],
  config: {},
  plugins: [{ operations: {} }],
  pluginMap: { operations },
}));
