/** A country and a language, each null if the shop does not report them. */
export type Market = {
  /** Such as /de-ch. The shop's default pair has none. */
  prefix: string;
  /** Such as de-CH, for amounts, dates and hreflang. */
  locale: string;
  country: { isoCode: string; currencyCode: string } | null;
  language: { isoCode: string; locale: string; primary: boolean } | null;
};

/** proxy.ts puts the path and query that the visitor asked for in this header. */
export const addressHeader = "x-shop-address";

export const pathIn = (market: Market, path: string) => (path === "/" ? market.prefix || "/" : market.prefix + path);
export const productPath = (handle: string) => `/products/${encodeURIComponent(handle)}`;
export const collectionPath = (handle: string) => `/collections/${encodeURIComponent(handle)}`;
export const blogPath = (...handles: string[]) => `/blogs/${handles.map(encodeURIComponent).join("/")}`;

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

/** Where an address that the merchant entered leads: to a path of this site, or away. One that could run a script leads nowhere. */
export function merchantHref(address: string | null | undefined): string | undefined {
  const here = "https://here.invalid";
  if (!address || !URL.canParse(address, here)) return undefined;
  const { origin, protocol, href, pathname, search, hash } = new URL(address, here);
  if (origin !== here) return ["https:", "http:", "mailto:", "tel:"].includes(protocol) ? href : undefined;
  return address.startsWith("#") ? hash || undefined : pathname.replace(/^\/+/, "/") + search + hash;
}
