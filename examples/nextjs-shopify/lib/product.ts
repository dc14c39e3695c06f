import type { ResultOf } from "gql.tada";
import { ImageFields, MoneyFields, ProductCardFields } from "./fragments";
import { graphql } from "./graphql";
import type { Market } from "./paths";
import { query } from "./udl";

// One query reads Shopify and the pushed reviews, and a change to either sends the product's tag.
const ProductPage = graphql(
  `
    query ProductPage($handle: String!) {
      shopifyProduct(handle: $handle) {
        __typename handle alternates { locale handle }
        id
        title
        vendor
        productType
        description
        descriptionHtml
        status
        seo { title description }
        images { ...ImageFields }
        options { name values }
        variants {
          shopifyId
          sku
          availableForSale
          price { ...MoneyFields }
          compareAtPrice { ...MoneyFields }
          unitPrice { ...MoneyFields }
          unitPriceMeasurement { referenceValue referenceUnit }
          selectedOptions { name value }
          image { ...ImageFields }
        }
        pairsWith: metafield(namespace: "custom", key: "pairs_with") {
          references {
            __typename
            ... on ShopifyProduct { status ...ProductCardFields }
          }
        }
        reviews: related(type: "PushedNode") {
          __typename
          ... on PushedNode {
            id
            nodeType
            rating: float(field: "rating")
            title: string(field: "title")
            body: string(field: "body")
            date: string(field: "date")
          }
        }
      }
    }
  `,
  [ImageFields, MoneyFields, ProductCardFields],
);

export type Product = NonNullable<ResultOf<typeof ProductPage>["shopifyProduct"]>;
export type Variant = Product["variants"][number];
export type Review = Extract<Product["reviews"][number], { __typename: "PushedNode" }>;

export async function getProduct(market: Market, handle: string): Promise<Product | null> {
  const data = await query(market, ProductPage, { handle }, [`ShopifyProduct:${handle}`]);
  return data.shopifyProduct;
}
