import type { ResultOf } from "gql.tada";
import { graphql } from "./graphql";

export const ImageFields = graphql(`
  fragment ImageFields on ShopifyImage {
    url
    altText
  }
`);
export type Image = ResultOf<typeof ImageFields>;

export const MoneyFields = graphql(`
  fragment MoneyFields on Money {
    amount
    currencyCode
  }
`);
export type Money = ResultOf<typeof MoneyFields>;

export const ProductCardFields = graphql(
  `
    fragment ProductCardFields on ShopifyProduct {
      id
      handle
      title
      vendor
      availableForSale
      featuredImage { ...ImageFields }
      variants {
        price { ...MoneyFields }
        compareAtPrice { ...MoneyFields }
      }
    }
  `,
  [ImageFields, MoneyFields],
);
export type ProductCardData = ResultOf<typeof ProductCardFields>;

/** The variant that a search matched, which its product's card then shows. */
export const VariantCardFields = graphql(
  `
    fragment VariantCardFields on ShopifyProductVariant {
      shopifyId
      title
      availableForSale
      image { ...ImageFields }
      price { ...MoneyFields }
      compareAtPrice { ...MoneyFields }
    }
  `,
  [ImageFields, MoneyFields],
);
export type Hit = { product: ProductCardData; variant?: ResultOf<typeof VariantCardFields> | null };
