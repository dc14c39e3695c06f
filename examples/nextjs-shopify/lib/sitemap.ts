import { addressIn, hreflangs, marketsSelling, type Addressed } from "./addresses";
import { getPolicies } from "./content";
import { graphql } from "./graphql";
import { getMarkets } from "./market";
import type { Market } from "./paths";
import { query, queryIfAllowed } from "./udl";
import { elements, escapeXml } from "./xml";

/** A sitemap may have 50 MB. This leaves room for each product's links to 250 markets. */
const productsPerPart = 500;
const namespace = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';

const ProductCount = graphql(`
  query ProductCount {
    searchShopifyProducts { totalCount }
  }
`);

/** Names each market's parts: "pages", and its products in parts numbered from 1. */
export async function sitemapIndex(origin: string) {
  const lines = [`<sitemapindex ${namespace}>`];
  for (const market of await getMarkets()) {
    const { totalCount } = (await query({ ...market, language: null }, ProductCount, {}, ["ShopifyProduct"])).searchShopifyProducts;
    const numbers = Array.from({ length: Math.ceil(totalCount / productsPerPart) }, (_, index) => index + 1);
    for (const part of ["pages", ...numbers]) {
      lines.push(`\n<sitemap>${elements({ loc: `${origin}/sitemap.xml?market=${market.prefix.slice(1)}&part=${part}` })}</sitemap>`);
    }
  }
  return [...lines, "</sitemapindex>\n"].values();
}

const Products = graphql(`
  query SitemapProducts($limit: Int, $offset: Int) {
    allShopifyProducts(limit: $limit, offset: $offset) { id __typename handle alternates { locale handle } }
  }
`);

export async function productSitemap(origin: string, market: Market, part: number) {
  const variables = { limit: productsPerPart, offset: (part - 1) * productsPerPart };
  const products = (await query(market, Products, variables, ["ShopifyProduct"])).allShopifyProducts;
  const selling = await marketsSelling(products.map(({ id }) => id), ["ShopifyProduct"]);
  return urlSet(origin, market, products.map((product) => [product, selling(product.id)]));
}

const Collections = graphql(`
  query SitemapCollections {
    allShopifyCollections { __typename handle alternates { locale handle } }
  }
`);

const Content = graphql(`
  query SitemapContent {
    allShopifyPages { __typename handle alternates { locale handle } }
    allShopifyBlogs { __typename handle alternates { locale handle } }
    allShopifyArticles { __typename handle alternates { locale handle } blog { handle alternates { locale handle } } }
  }
`);

export async function pageSitemap(origin: string, market: Market) {
  const [markets, { allShopifyCollections }, content, policies] = await Promise.all([
    getMarkets(),
    query(market, Collections, {}, ["ShopifyCollection"]),
    queryIfAllowed(market, Content, {}, ["ShopifyPage", "ShopifyBlog", "ShopifyArticle"]),
    getPolicies(market),
  ]);
  const paths = ["/", "/products", "/collections", ...policies.map(({ handle }) => `/policies/${handle}`)];
  const pages = [...paths, ...allShopifyCollections, ...Object.values(content ?? {}).flat()];
  return urlSet(origin, market, pages.map((page) => [page, markets]));
}

function* urlSet(origin: string, market: Market, pages: [Addressed | string, Market[]][]) {
  yield `<urlset ${namespace} xmlns:xhtml="http://www.w3.org/1999/xhtml">`;
  for (const [page, markets] of pages) {
    const links = Object.entries(hreflangs(origin, page, markets)).map(([name, href]) => `<xhtml:link rel="alternate" hreflang="${name}" href="${escapeXml(href)}"/>`);
    yield `\n<url>${elements({ loc: origin + addressIn(market, page) })}${links.join("")}</url>`;
  }
  yield "</urlset>\n";
}
