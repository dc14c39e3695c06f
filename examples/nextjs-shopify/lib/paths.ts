/** A country and a language. The shop's default pair has no prefix. */
export type Market = { prefix: string; locale: string };

/** proxy.ts puts the path and query that the visitor asked for in this header. */
export const addressHeader = "x-shop-address";

export const pathIn = (market: Market, path: string) => (path === "/" ? market.prefix || "/" : market.prefix + path);
export const productPath = (handle: string) => `/products/${encodeURIComponent(handle)}`;
export const collectionPath = (handle: string) => `/collections/${encodeURIComponent(handle)}`;

/** The number at the end of Shopify's global id. It stays text, since it may exceed what a float holds. */
export const numberOf = ({ shopifyId }: { shopifyId: string }) => shopifyId.slice(shopifyId.lastIndexOf("/") + 1);

export type RouteProps<Name extends string = never> = { params: Promise<Record<"market" | Name, string>> };

/** Next gives a route's parameter percent-encoded to a page, but decoded to generateMetadata. No handle has a % of its own. */
export const decodeHandle = (handle: string) => (isReadable(handle) ? decodeURIComponent(handle) : handle);
export const handleIn = async (params: Promise<{ handle: string }>) => decodeHandle((await params).handle);

/** Whether a path can be decoded. Next fails on one that cannot, before any page could answer. */
export function isReadable(path: string): boolean {
  try {
    return !decodeURIComponent(path).includes("\0");
  } catch {
    return false;
  }
}
