import { notFound, permanentRedirect } from "next/navigation";
import { graphql } from "./graphql";
import { merchantHref, pathIn, type Market } from "./paths";
import { queryIfAllowed } from "./udl";

/** Addresses of Shopify's own themes, which menus and old links still use. */
const themePaths = new Map([
  ["/collections/all", "/products"],
  ["/search", "/products"],
]);

const Redirect = graphql(`
  query Redirect($encoded: String, $decoded: String) {
    encoded: shopifyRedirect(path: $encoded) { target }
    decoded: shopifyRedirect(path: $decoded) { target }
  }
`);

export async function followRedirect(market: Market, address: URL): Promise<never> {
  const path = address.pathname.slice(market.prefix.length);
  const data = await queryIfAllowed(null, Redirect, { encoded: path, decoded: decodeURI(path) }, ["ShopifyUrlRedirect"]);
  const target = merchantHref((data?.encoded ?? data?.decoded)?.target ?? themePaths.get(path));
  if (!target) notFound();
  permanentRedirect(target.startsWith("/") ? pathIn(market, target) + (/[?#]/.test(target) ? "" : address.search) : target);
}
