// graphql-js at its best: no database, no framework, references resolved in
// advance, and each query parsed and validated once. Version 17 executes faster than
// the 16 that PostGraphile needs.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buildSchema, executeSync, parse, validate } from "graphql17";

import { serve } from "./serve.js";

const read = (path) => readFileSync(path, "utf8");

function loadCatalogue(path) {
  const { products, collections } = JSON.parse(read(path));
  for (const product of products) {
    product.collections = [];
    product.featuredImage = product.images[0];
  }
  for (const collection of collections) {
    collection.products = collection.products.map((index) => products[index]);
    for (const product of collection.products) product.collections.push(collection);
  }
  const byHandle = (items) => new Map(items.map((item) => [item.handle, item]));
  const productsByHandle = byHandle(products);
  const collectionsByHandle = byHandle(collections);
  return {
    shopifyProduct: ({ handle }) => productsByHandle.get(handle),
    shopifyCollection: ({ handle }) => collectionsByHandle.get(handle),
    allShopifyProducts: products,
  };
}

await serve(() => {
  const schema = buildSchema(read(new URL("memory.graphql", import.meta.url)));
  const rootValue = loadCatalogue(process.env.CATALOGUE);
  const documents = new Map();

  function answer({ query, variables }) {
    let document = documents.get(query);
    if (!document) {
      document = parse(query);
      const errors = validate(schema, document);
      if (errors.length > 0) return { errors };
      documents.set(query, document);
    }
    return executeSync({ schema, document, rootValue, variableValues: variables });
  }

  return createServer((request, response) => {
    const chunks = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () => {
      response.setHeader("Content-Type", "application/json");
      response.end(JSON.stringify(answer(JSON.parse(Buffer.concat(chunks)))));
    });
  });
});
