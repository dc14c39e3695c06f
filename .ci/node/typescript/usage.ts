// What an application writes. Each @ts-expect-error is a mistake that must not compile.
import { graphql, type ResultOf, type TadaDocumentNode, type VariablesOf } from "gql.tada";
import { print } from "graphql";
import type { StoriesQuery, StoriesQueryVariables } from "./operations.js";
import { isContentfulAsset, isContentfulProductStory, isPushedNode, isReview, isShopifyMetaobjectSizeGuide, isShopifyProduct } from "./udl/index.js";
import type { ContentfulProductStoryFields, Selected, ShopifyProduct } from "./udl/index.js";

declare const process: { argv: string[] };

async function ask<Result, Variables>(document: TadaDocumentNode<Result, Variables>, variables: Variables): Promise<Result> {
  const reply = await fetch(process.argv[2], {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ query: print(document), variables }),
  });
  const { data, errors } = await reply.json();
  if (errors) throw new Error(JSON.stringify(errors));
  return data;
}

function check(holds: unknown, what: string): asserts holds {
  if (!holds) throw new Error(`not so: ${what}`);
}

const Page = graphql(`
  query Page($locale: String!) {
    allShopifyProducts(limit: 1) {
      __typename
      title
      related(locale: $locale) {
        __typename
        internal { type }
        ... on ContentfulEntry {
          contentType
          data
          image: reference(field: "image") { __typename ... on ContentfulAsset { url } }
        }
        ... on PushedNode { data }
      }
    }
  }
`);

const [product] = (await ask(Page, { locale: "de-DE" })).allShopifyProducts;
const named: Selected<ShopifyProduct, "title"> = product;
check(isShopifyProduct(product) && named.title.length > 0, "the product has a title");

const story = product.related.find((node) => node.__typename === "ContentfulEntry");
check(isContentfulAsset(story?.image) && story.image.url?.startsWith("http"), "the story has an image");
check(isContentfulProductStory(story) && story.data?.title.startsWith("Elf"), "the story is in German");

const review = product.related.find((node) => node.__typename === "PushedNode");
check(isPushedNode(review) && isReview(review) && review.data?.rating.toFixed() === "5", "the product has a review");
check(!isReview(story) && !isContentfulProductStory(review) && !isShopifyProduct(null), "guards refuse other values");

const Stories = graphql(`
  query Stories($filter: ContentfulProductStoryFilter) {
    allContentfulProductStory(filter: $filter, sort: [{ field: TITLE }], limit: 1) { title next { title } body { html } }
    allShopifyProducts(limit: 1) { linked { productStory(locale: "de-DE") { title image { url } } } }
  }
`);
const typed = await ask(Stories, { filter: { contentfulTags: { eq: "design" } } });
check(typed.allContentfulProductStory[0].body?.html.startsWith("<") && typed.allContentfulProductStory[0].next?.title, "a story is typed");
check(typed.allShopifyProducts[0].linked.productStory[0].title?.startsWith("Elf"), "a product's linked story is typed");

const Guide = graphql(`
  query Guide {
    shopifyMetaobject(type: "size_guide", handle: "tops") { typed { __typename ... on ShopifyMetaobjectSizeGuide { advice { html } } } }
  }
`);
const guide: unknown = (await ask(Guide, {})).shopifyMetaobject?.typed;
check(isShopifyMetaobjectSizeGuide(guide) && guide.advice?.html?.startsWith("<"), "a metaobject is typed");

export function typedMistakes(tada: ResultOf<typeof Stories>, generated: StoriesQuery): string | null | undefined {
  // @ts-expect-error A modelled field may be null.
  tada.allContentfulProductStory[0].title.length;
  // @ts-expect-error The content type has no such field.
  ({ filter: { titel: { eq: "x" } } }) satisfies StoriesQueryVariables;
  // @ts-expect-error The query did not select it.
  generated.allContentfulProductStory[0].summary;
  return generated.allContentfulProductStory[0].next?.title;
}

export function mistakes(page: ResultOf<typeof Page>, whole: ShopifyProduct, fields: ContentfulProductStoryFields, node: unknown) {
  // @ts-expect-error The query did not select it.
  page.allShopifyProducts[0].handle;
  // @ts-expect-error A locale is a string.
  ({ locale: 1 }) satisfies VariablesOf<typeof Page>;
  // @ts-expect-error Misspelt.
  whole.titel;
  // @ts-expect-error Misspelt.
  fields.sumary;
  // @ts-expect-error Misspelt.
  if (isReview(node)) node.data?.ratng;
}
