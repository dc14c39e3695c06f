export const sorts = {
  featured: null,
  newest: [{ field: "CREATED_AT", order: "DESC" }],
  "price-asc": [{ field: "PRICE", order: "ASC" }],
  "price-desc": [{ field: "PRICE", order: "DESC" }],
  title: [{ field: "TITLE", order: "ASC" }],
} as const;
export type Sort = keyof typeof sorts;

/** A ticked value of a facet, under UDL's name for it. */
export type Choice = { facet: string; value: string };

/** All that a listing's address says. `expanded` names the facets that show all their values. */
export type SearchState = { text: string; choices: Choice[]; expanded: string[]; min: string; max: string; sort: Sort; page: number };

// These keep any address within what UDL accepts.
export const maxTextLength = 100;
const maxFacets = 15;
const maxChoices = 200;
const maxPage = 100_000;

export const fixedFacets = ["availableForSale", "productType", "vendor"];
export const optionPrefix = "option:";

const isFacet = (name: string) => fixedFacets.includes(name) || (name.startsWith(optionPrefix) && name !== optionPrefix);
const isSort = (name: string): name is Sort => Object.hasOwn(sorts, name);

/** Reads an address's query, or the filter form, whose fields have the same names. */
export function parseSearch(params: URLSearchParams | FormData): SearchState {
  const all = (name: string) => [...new Set(params.getAll(name).map(String))].filter((value) => !`${name}${value}`.includes("\0"));
  const one = (name: string) => all(name)[0]?.trim() ?? "";
  const facets = (names: Iterable<string>) => [...new Set(names)].filter(isFacet).slice(0, maxFacets);
  const price = (name: string) => {
    const amount = Number.parseFloat(one(name));
    return amount >= 0 && amount < 1e12 ? String(Number(amount.toFixed(3))) : "";
  };
  const choices = facets(params.keys())
    .sort()
    .flatMap((facet) => all(facet).sort().map((value) => ({ facet, value })))
    .filter(({ facet, value }) => facet !== "availableForSale" || value === "true");
  const sort = one("sort");
  return {
    text: [...one("q")].slice(0, maxTextLength).join(""),
    choices: choices.slice(0, maxChoices),
    expanded: facets(all("all")),
    min: price("min"),
    max: price("max"),
    sort: isSort(sort) ? sort : "featured",
    page: Math.min(Math.max(Number.parseInt(one("page"), 10) || 1, 1), maxPage),
  };
}

export function searchHref(path: string, state: SearchState): string {
  const params = new URLSearchParams();
  if (state.text) params.set("q", state.text);
  for (const { facet, value } of state.choices) params.append(facet, value);
  for (const facet of state.expanded) params.append("all", facet);
  if (state.min) params.set("min", state.min);
  if (state.max) params.set("max", state.max);
  if (state.sort !== "featured") params.set("sort", state.sort);
  if (state.page > 1) params.set("page", String(state.page));
  return params.size > 0 ? `${path}?${params}` : path;
}

export function chosenValues(state: SearchState, facet: string): string[] {
  return state.choices.filter((choice) => choice.facet === facet).map((choice) => choice.value);
}
