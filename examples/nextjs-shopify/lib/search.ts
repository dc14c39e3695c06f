import type { ResultOf } from "gql.tada";
import { ProductCardFields } from "./fragments";
import { graphql } from "./graphql";
import { chosenValues, optionPrefix, sorts, type SearchState } from "./search-state";
import { query } from "./udl";

export const pageSize = 24;

const Search = graphql(
  `
    query Search($text: String, $collection: String, $filter: ShopifyProductFilter, $sort: [ShopifyProductSort!], $first: Int, $offset: Int) {
      searchShopifyProducts(text: $text, collection: $collection, filter: $filter, sort: $sort, first: $first, offset: $offset) {
        totalCount
        nodes { ...ProductCardFields }
        facets {
          name
          values(limit: 50) { value count }
        }
      }
    }
  `,
  [ProductCardFields],
);
export type Facet = ResultOf<typeof Search>["searchShopifyProducts"]["facets"][number];

/** Searches one collection, or the whole shop. */
export async function searchProducts(state: SearchState, collection?: string, first = pageSize) {
  const { keys } = sorts[state.sort];
  const variables = {
    text: state.text || null,
    collection,
    filter: filterFor(state),
    sort: keys && [...keys],
    first,
    offset: (state.page - 1) * first,
  };
  const data = await query(Search, variables, [collection ? `ShopifyCollection:${collection}` : "ShopifyProduct"]);
  return data.searchShopifyProducts;
}

function filterFor(state: SearchState) {
  const facets = new Set(state.choices.map((choice) => choice.facet));
  const anyOf = (facet: string) => (facets.has(facet) ? { in: chosenValues(state, facet) } : null);
  return {
    vendor: anyOf("vendor"),
    productType: anyOf("productType"),
    availableForSale: facets.has("availableForSale") ? { eq: true } : null,
    price: { gte: state.min || null, lte: state.max || null },
    options: [...facets]
      .filter((facet) => facet.startsWith(optionPrefix))
      .map((facet) => ({ name: facet.slice(optionPrefix.length), value: anyOf(facet) })),
  };
}
