import { numberOf } from "./paths";
import type { Variant } from "./product";
import { optionPrefix } from "./search-state";

/** A value for each option. The shop may not make that combination. */
export type Selection = Variant["selectedOptions"];

export function variantOf(variants: Variant[], selection: Selection): Variant | undefined {
  const has = (variant: Variant) => selection.every(({ name, value }) => valueIn(variant.selectedOptions, name) === value);
  return variants.find(has);
}

export function valueIn(selection: Selection, option: string): string | undefined {
  return selection.find(({ name }) => name === option)?.value;
}

export function withValue(selection: Selection, option: string, value: string): Selection {
  return selection.map((each) => (each.name === option ? { name: option, value } : each));
}

/** What an address selects: a variant by its number, or else option values. By default it is the first variant on sale. */
export function selectionIn(params: Pick<URLSearchParams, "get">, variants: Variant[]): Selection {
  const named = variants.find((variant) => numberOf(variant) === params.get("variant"));
  const start = named ?? variants.find((variant) => variant.availableForSale) ?? variants[0];
  return (start?.selectedOptions ?? []).map(({ name, value }) => {
    const asked = params.get(optionPrefix + name);
    return { name, value: asked && variants.some((variant) => valueIn(variant.selectedOptions, name) === asked) ? asked : value };
  });
}

/** The reverse of selectionIn. */
export function paramsFor(selection: Selection, variants: Variant[]): URLSearchParams {
  const variant = variantOf(variants, selection);
  return new URLSearchParams(variant ? { variant: numberOf(variant) } : selection.map(({ name, value }) => [optionPrefix + name, value]));
}
