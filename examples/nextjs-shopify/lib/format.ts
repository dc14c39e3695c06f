import type { Money } from "./fragments";
import type { Market } from "./paths";

export function formatMoney(market: Market, { amount, currencyCode }: Money): string {
  return new Intl.NumberFormat(market.locale, { style: "currency", currency: currencyCode }).format(Number(amount));
}

/** A date in words, or nothing if the text is no date. */
export function formatDate(market: Market, text: string | null): string {
  const time = Date.parse(text ?? "");
  return Number.isNaN(time) ? "" : new Intl.DateTimeFormat(market.locale, { dateStyle: "long", timeZone: "UTC" }).format(time);
}

export type Offer = { price: Money; compareAtPrice: Money | null };

/** The price before a reduction. Shopify also allows a compare-at price that is no higher, which means nothing. */
export function formerPrice({ price, compareAtPrice }: Offer): Money | null {
  return compareAtPrice && Number(compareAtPrice.amount) > Number(price.amount) ? compareAtPrice : null;
}
