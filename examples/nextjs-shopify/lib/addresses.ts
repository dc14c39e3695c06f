import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { graphql } from "./graphql";
import { currentAddress, getMarkets, missing } from "./market";
import { pathIn, type Market } from "./paths";
import { query } from "./udl";

const folders = { ShopifyProduct: "products", ShopifyCollection: "collections", ShopifyPage: "pages", ShopifyBlog: "blogs", ShopifyArticle: "blogs" };

type Handles = { handle: string; alternates: { locale: string; handle: string }[] };

/** Something that has a page, whose handle may differ by language. */
export type Addressed = Handles & { __typename: keyof typeof folders; blog?: Handles | null };

/** The path of a node, or of a page that is the same in all languages, in one market. */
export function addressIn(market: Market, page: Addressed | string): string {
  if (typeof page === "string") return pathIn(market, page);
  const translated = ({ handle, alternates }: Handles) => alternates.find(({ locale }) => locale === market.language?.locale)?.handle ?? handle;
  const handles = (page.blog ? [page.blog, page] : [page]).map(translated);
  return pathIn(market, `/${folders[page.__typename]}/${handles.map(encodeURIComponent).join("/")}`);
}

/** Checks a page's look-up. UDL also finds a node by its original handle, which is sent on to the translated one. */
export async function found<Node extends Addressed>(market: Market, lookUp: Promise<Node | null | undefined>): Promise<Node> {
  const node = (await lookUp) ?? (await missing());
  const { pathname, search } = await currentAddress();
  const own = addressIn(market, node);
  if (decodeURIComponent(own) !== decodeURIComponent(pathname)) redirect(own + search);
  return node;
}

const Sold = graphql(`
  query Sold($ids: [String!]) {
    allShopifyProducts(filter: { ids: $ids }) { id }
  }
`);

/** Which markets sell each of these products. It asks once for each country, since the language plays no part. */
export async function marketsSelling(ids: string[], tags: string[]): Promise<(id: string) => Market[]> {
  const markets = await getMarkets();
  const sold = await Promise.all(markets.map((market) => query({ ...market, language: null }, Sold, { ids }, tags)));
  const soldIds = sold.map(({ allShopifyProducts }) => new Set(allShopifyProducts.map(({ id }) => id)));
  return (id) => markets.filter((_, index) => soldIds[index]?.has(id));
}

/** A page's address by hreflang, in the markets that have it. */
export function hreflangs(origin: string, page: Addressed | string, markets: Market[]): Record<string, string> {
  if (markets.length < 2) return {};
  const named = markets.flatMap((market) => (market.prefix ? [market.locale] : [market.locale, "x-default"]).map((name) => ({ name, market })));
  return Object.fromEntries(named.map(({ name, market }) => [name, origin + addressIn(market, page)]));
}

/** The links in a page's head that name it and its translations. A listing's later pages are pages of their own. */
export async function alternatesOf(market: Market, page: Addressed | string, markets?: Market[]): Promise<Metadata["alternates"]> {
  const { origin, searchParams } = await currentAddress();
  if (searchParams.has("page")) return null;
  return { canonical: origin + addressIn(market, page), languages: hreflangs(origin, page, markets ?? (await getMarkets())) };
}
