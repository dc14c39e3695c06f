import type { ResultOf } from "gql.tada";
import { ProductCardFields, VariantCardFields } from "./fragments";
import { graphql } from "./graphql";
import type { Market } from "./paths";
import { chosenValues, fixedFacets, optionPrefix, sorts, type SearchState } from "./search-state";
import { query } from "./udl";

export const pageSize = 24;
const shortList = 12;
/** Shopify gives this option to a product that has no others. */
const placeholderOption = `${optionPrefix}Title`;

const Search = graphql(
  `
    query Search(
      $text: String, $collection: String, $filter: ShopifyProductFilter, $sort: [ShopifyProductSort!], $first: Int, $offset: Int,
      $shortList: Int, $whole: [String!], $anyWhole: Boolean!
    ) {
      searchShopifyProducts(text: $text, collection: $collection, filter: $filter, sort: $sort, first: $first, offset: $offset) {
        totalCount
        exactCount
        priceRange { min max }
        hits {
          product { ...ProductCardFields }
          variant { ...VariantCardFields }
        }
        facets { name totalValues values(limit: $shortList) { value count } }
        wholeFacets: facets(names: $whole) @include(if: $anyWhole) { name values { value count } }
      }
    }
  `,
  [ProductCardFields, VariantCardFields],
);
type Found = ResultOf<typeof Search>["searchShopifyProducts"];
export type Facet = Found["facets"][number];
export type PriceRange = Found["priceRange"];

/** Searches one collection, or the whole shop. */
export async function searchProducts(market: Market, state: SearchState, collection?: string, first = pageSize) {
  const keys = sorts[state.sort];
  // A ticked value may be anywhere in its facet, so such a facet is read whole too.
  const whole = [...new Set([...state.expanded, ...state.choices.map(({ facet }) => facet)])];
  const variables = {
    text: state.text || null,
    collection,
    filter: filterFor(state),
    sort: keys && [...keys],
    first,
    offset: (state.page - 1) * first,
    shortList,
    whole,
    anyWhole: whole.length > 0,
  };
  const data = await query(market, Search, variables, [collection ? `ShopifyCollection:${collection}` : "ShopifyProduct"]);
  const { totalCount, exactCount, priceRange, hits } = data.searchShopifyProducts;
  const exactOnPage = Math.max(exactCount - variables.offset, 0);
  return {
    totalCount,
    priceRange,
    exact: hits.slice(0, exactOnPage),
    partial: hits.slice(exactOnPage),
    facets: offeredFacets(data.searchShopifyProducts, state),
  };
}

/** UDL holds the options, the price and the stock against one variant, so "red, S, in stock" finds only that. */
function filterFor(state: SearchState) {
  const facets = new Set(state.choices.map((choice) => choice.facet));
  const anyOf = (facet: string) => (facets.has(facet) ? { in: chosenValues(state, facet) } : null);
  return {
    vendor: anyOf("vendor"),
    productType: anyOf("productType"),
    availableForSale: facets.has("availableForSale") ? { eq: true } : null,
    price: state.min || state.max ? { gte: state.min || null, lte: state.max || null } : null,
    options: [...facets]
      .filter((facet) => facet.startsWith(optionPrefix))
      .map((facet) => ({ name: facet.slice(optionPrefix.length), value: anyOf(facet) })),
  };
}

/** Each facet with its first values, or all of them if it is expanded. A ticked value is always among them. */
function offeredFacets({ facets, wholeFacets = [] }: Found, state: SearchState): Facet[] {
  const named = [...facets.map(({ name }) => name), ...state.choices.map(({ facet }) => facet)];
  const options = named.filter((name) => name.startsWith(optionPrefix) && name !== placeholderOption);

  return [...new Set([...fixedFacets, ...options])].map((name) => {
    const short = facets.find((facet) => facet.name === name);
    const known = (wholeFacets.find((facet) => facet.name === name) ?? short)?.values ?? [];
    const chosen = chosenValues(state, name);
    const listed = known.filter(({ value }, index) => index < shortList || state.expanded.includes(name) || chosen.includes(value));
    const unmatched = chosen.filter((value) => !known.some((each) => each.value === value)).map((value) => ({ value, count: 0 }));
    const offered = listed.filter(({ value }) => (name === "availableForSale" ? value === "true" : value !== ""));
    const values = [...offered, ...unmatched];
    // Options keep the merchant's order, such as S, M, L.
    if (!name.startsWith(optionPrefix)) values.sort((a, b) => a.value.localeCompare(b.value));
    return { name, values, totalValues: values.length + (short?.totalValues ?? 0) - listed.length };
  });
}
