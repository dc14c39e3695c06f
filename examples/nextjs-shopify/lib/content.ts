import { ImageFields } from "./fragments";
import { graphql } from "./graphql";
import type { Market } from "./paths";
import { queryIfAllowed } from "./udl";

const Page = graphql(`
  query Page($handle: String!) {
    shopifyPage(handle: $handle) {
      __typename handle alternates { locale handle }
      title
      body
      bodySummary
      seo { title description }
    }
  }
`);

export async function getPage(market: Market, handle: string) {
  return (await queryIfAllowed(market, Page, { handle }, ["ShopifyPage"]))?.shopifyPage;
}

const Policies = graphql(`
  query Policies {
    shopifyShop { policies { handle title body } }
  }
`);

export async function getPolicies(market: Market) {
  return (await queryIfAllowed(market, Policies, {}, ["ShopifyShop", "ShopifyShopPolicy"]))?.shopifyShop?.policies ?? [];
}

const blogTags = ["ShopifyBlog", "ShopifyArticle"];

const Blog = graphql(
  `
    query Blog($handle: String!) {
      shopifyBlog(handle: $handle) {
        __typename handle alternates { locale handle }
        title
        seo { title description }
        articles(limit: 48) { handle title publishedAt image { ...ImageFields } }
      }
    }
  `,
  [ImageFields],
);

export async function getBlog(market: Market, handle: string) {
  return (await queryIfAllowed(market, Blog, { handle }, blogTags))?.shopifyBlog;
}

const Article = graphql(
  `
    query Article($blog: String!, $handle: String!) {
      shopifyArticle(blog: $blog, handle: $handle) {
        __typename handle alternates { locale handle }
        blog { title handle alternates { locale handle } }
        title
        contentHtml
        publishedAt
        image { ...ImageFields }
        seo { title description }
      }
    }
  `,
  [ImageFields],
);

export async function getArticle(market: Market, blog: string, handle: string) {
  return (await queryIfAllowed(market, Article, { blog, handle }, blogTags))?.shopifyArticle;
}
