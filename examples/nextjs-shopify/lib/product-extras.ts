// These parts of a product's page need optional scopes, so each has a query of its own that may be refused.
import type { ResultOf } from "gql.tada";
import { graphql } from "./graphql";
import type { Market } from "./paths";
import { queryIfAllowed } from "./udl";

// The keys are those of the demo's metaobject definitions size_guide and size.
const SizeGuide = graphql(`
  query SizeGuide($handle: String!) {
    shopifyProduct(handle: $handle) {
      metafield(namespace: "custom", key: "size_guide") {
        reference {
          __typename
          ... on ShopifyMetaobject {
            title: field(key: "title") { value }
            advice: field(key: "advice") { html }
            sizes: field(key: "sizes") {
              references {
                __typename
                ... on ShopifyMetaobject { label: field(key: "label") { value } chest: field(key: "chest_cm") { value } }
              }
            }
          }
        }
      }
    }
  }
`);

export async function getSizeGuide(market: Market, handle: string) {
  const data = await queryIfAllowed(market, SizeGuide, { handle }, [`ShopifyProduct:${handle}`, "ShopifyMetaobject"]);
  const guide = data?.shopifyProduct?.metafield?.reference;
  if (guide?.__typename !== "ShopifyMetaobject") return undefined;
  const sizes = (guide.sizes?.references ?? []).filter((node) => node.__typename === "ShopifyMetaobject");
  return { title: guide.title?.value, adviceHtml: guide.advice?.html, sizes: sizes.map(({ label, chest }) => ({ label: label?.value, chest: chest?.value })) };
}
export type SizeGuideData = NonNullable<Awaited<ReturnType<typeof getSizeGuide>>>;

const Plans = graphql(`
  query Plans($handle: String!) {
    shopifyProduct(handle: $handle) {
      variants { shopifyId sellingPlanGroups { sellingPlans { shopifyId name } } }
    }
  }
`);
type Groups = NonNullable<ResultOf<typeof Plans>["shopifyProduct"]>["variants"][number]["sellingPlanGroups"];
export type Plan = NonNullable<Groups>[number]["sellingPlans"][number];

/** The subscriptions and other selling plans of each variant, by its Shopify id. */
export async function getPlans(market: Market, handle: string): Promise<Record<string, Plan[]>> {
  const data = await queryIfAllowed(market, Plans, { handle }, [`ShopifyProduct:${handle}`, "ShopifySellingPlanGroup"]);
  const variants = data?.shopifyProduct?.variants ?? [];
  return Object.fromEntries(variants.map(({ shopifyId, sellingPlanGroups }) => [shopifyId, sellingPlanGroups?.flatMap((group) => group.sellingPlans) ?? []]));
}

const AdminFields = graphql(`
  query AdminFields($handle: String!) {
    shopifyProduct(handle: $handle) {
      requiresSellingPlan
      options { name optionValues { name swatch { color } } }
    }
  }
`);
export type Swatch = { option: string; value: string; color: string };

/** What UDL knows only if it has Admin credentials. */
export async function getAdminFields(market: Market, handle: string): Promise<{ requiresPlan: boolean; swatches: Swatch[] }> {
  const product = (await queryIfAllowed(market, AdminFields, { handle }, [`ShopifyProduct:${handle}`]))?.shopifyProduct;
  const swatches = (product?.options ?? []).flatMap((option) =>
    option.optionValues.flatMap(({ name, swatch }) => (swatch?.color ? { option: option.name, value: name, color: swatch.color } : [])),
  );
  return { requiresPlan: product?.requiresSellingPlan === true, swatches };
}
