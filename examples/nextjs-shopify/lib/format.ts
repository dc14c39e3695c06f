import type { Money } from "./fragments";

// The server and the browser must write the same text, so neither uses its own locale.
const locale = "en-US";

export function formatMoney({ amount, currencyCode }: Money): string {
  return new Intl.NumberFormat(locale, { style: "currency", currency: currencyCode }).format(Number(amount));
}

/** A date in words, or nothing if the text is no date. */
export function formatDate(text: string | null): string {
  const time = Date.parse(text ?? "");
  return Number.isNaN(time) ? "" : new Intl.DateTimeFormat(locale, { dateStyle: "long", timeZone: "UTC" }).format(time);
}

export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString(locale)} ${noun}${count === 1 ? "" : "s"}`;
}
