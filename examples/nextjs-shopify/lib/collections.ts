import type { ResultOf } from "gql.tada";
import { ImageFields } from "./fragments";
import { graphql } from "./graphql";
import type { Market } from "./paths";
import { query } from "./udl";

const Collections = graphql(
  `
    query Collections($limit: Int) {
      allShopifyCollections(filter: { productsCount: { gt: 0 } }, limit: $limit) {
        id
        handle
        title
        productsCount
        image { ...ImageFields }
        products(limit: 1) { featuredImage { ...ImageFields } }
      }
    }
  `,
  [ImageFields],
);
export type CollectionTile = ResultOf<typeof Collections>["allShopifyCollections"][number];

export async function getCollections(market: Market, limit?: number) {
  const data = await query(market, Collections, { limit }, ["ShopifyCollection"]);
  return data.allShopifyCollections;
}

const Collection = graphql(`
  query Collection($handle: String!) {
    shopifyCollection(handle: $handle) {
      __typename handle alternates { locale handle }
      title
      description
      seo { title description }
    }
  }
`);

export async function getCollection(market: Market, handle: string) {
  const data = await query(market, Collection, { handle }, [`ShopifyCollection:${handle}`]);
  return data.shopifyCollection;
}
