import type { Variant } from "./product";

/** The number at the end of Shopify's global id. It stays text, since it may exceed what a float holds. */
export function variantNumber(variant: Variant): string {
  return variant.shopifyId.slice(variant.shopifyId.lastIndexOf("/") + 1);
}

export function valueOf(variant: Variant, option: string): string | undefined {
  return variant.selectedOptions.find(({ name }) => name === option)?.value;
}

export function firstOnSale(variants: Variant[]): Variant | undefined {
  return variants.find((variant) => variant.availableForSale) ?? variants[0];
}

/** The variant that choosing a value leads to: the one that keeps the other choices, or else any with that value. */
export function variantWith(variants: Variant[], current: Variant, option: string, value: string): Variant | undefined {
  const candidates = variants.filter((variant) => valueOf(variant, option) === value);
  const kept = current.selectedOptions.filter(({ name }) => name !== option);
  const exact = candidates.find((variant) => kept.every((other) => valueOf(variant, other.name) === other.value));
  return exact ?? firstOnSale(candidates);
}
