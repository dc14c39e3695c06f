import type { ResultOf } from "gql.tada";
import { notFound } from "next/navigation";
import { cache } from "react";
import { ImageFields, MoneyFields, ProductCardFields } from "./fragments";
import { graphql } from "./graphql";
import { query } from "./udl";

// One query reads Shopify, Contentful and the pushed reviews, and a change to any of them sends the product's tag.
const ProductPage = graphql(
  `
    query ProductPage($handle: String!, $locale: String) {
      shopifyProduct(handle: $handle) {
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
          selectedOptions { name value }
          image { ...ImageFields }
        }
        pairsWith: metafield(namespace: "custom", key: "pairs_with") {
          references {
            __typename
            ... on ShopifyProduct { status ...ProductCardFields }
          }
        }
        stories: related(type: "productStory", locale: $locale, limit: 1) {
          __typename
          ... on ContentfulEntry {
            locale
            title: string(field: "title")
            summary: string(field: "summary")
            body: value(field: "body")
            embedded: references(field: "body") {
              __typename
              ... on ContentfulAsset { contentfulId url title mimeType }
            }
            image: reference(field: "image") {
              __typename
              ... on ContentfulAsset { url title }
            }
          }
        }
        reviews: related(type: "Review") {
          __typename
          ... on PushedNode {
            id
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
export type StoryEntry = Extract<Product["stories"][number], { __typename: "ContentfulEntry" }>;
export type Review = Extract<Product["reviews"][number], { __typename: "PushedNode" }>;

export const getProduct = cache(async (handle: string): Promise<Product> => {
  const data = await query(ProductPage, { handle, locale: process.env.CONTENT_LOCALE || null }, [`ShopifyProduct:${handle}`]);
  return data.shopifyProduct ?? notFound();
});
