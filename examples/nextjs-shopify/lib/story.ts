import type { ResultOf } from "gql.tada";
import served from "../served.json";
import { graphql } from "./graphql";
import type { Market } from "./paths";
import { query } from "./udl";

// The fields are those of the content type productStory, so a change to the model that breaks this page fails the build.
const ProductStory = graphql(`
  query ProductStory($handle: String!, $locale: String) {
    shopifyProduct(handle: $handle) {
      linked {
        productStory(locale: $locale, limit: 1) {
          locale
          title
          summary
          body { html }
          image { url title }
        }
      }
    }
  }
`);

export type StoryEntry = NonNullable<ResultOf<typeof ProductStory>["shopifyProduct"]>["linked"]["productStory"][number];

/** A change to a story, or to a picture in it, sends its product's tag. */
export async function getStory(market: Market, handle: string): Promise<StoryEntry | undefined> {
  if (!served.stories) return undefined;
  // Without a locale, UDL takes the market's language if the space has it.
  const locale = (market.language?.primary !== false && process.env.CONTENT_LOCALE) || null;
  const data = await query(market, ProductStory, { handle, locale }, [`ShopifyProduct:${handle}`]);
  return data.shopifyProduct?.linked.productStory[0];
}
