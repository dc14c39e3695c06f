export type SearchParams = Record<string, string | string[] | undefined>;

export const sorts = {
  featured: { label: "Featured", keys: null },
  newest: { label: "Newest", keys: [{ field: "CREATED_AT", order: "DESC" }] },
  "price-asc": { label: "Price, low to high", keys: [{ field: "PRICE", order: "ASC" }] },
  "price-desc": { label: "Price, high to low", keys: [{ field: "PRICE", order: "DESC" }] },
  title: { label: "Name", keys: [{ field: "TITLE", order: "ASC" }] },
} as const;
export type Sort = keyof typeof sorts;

/** A ticked value of a facet, under UDL's name for it. */
export type Choice = { facet: string; value: string };

/** All that a listing's address says. */
export type SearchState = { text: string; choices: Choice[]; min: string; max: string; sort: Sort; page: number };

// These keep any address within what UDL accepts.
export const maxTextLength = 100;
const maxChoices = 40;
const maxPage = 100_000;

export const optionPrefix = "option:";

function isFacet(name: string): boolean {
  return ["vendor", "productType", "availableForSale"].includes(name) || name.startsWith(optionPrefix);
}

function isSort(name: string): name is Sort {
  return Object.hasOwn(sorts, name);
}

export function parseSearch(params: SearchParams): SearchState {
  const all = (name: string) => [...new Set([params[name] ?? []].flat())].filter((value) => !`${name}${value}`.includes("\0"));
  const one = (name: string) => all(name)[0]?.trim() ?? "";
  const price = (name: string) => (/^\d{1,12}(\.\d{1,3})?$/.test(one(name)) ? one(name) : "");
  const choices = Object.keys(params)
    .filter(isFacet)
    .flatMap((facet) => all(facet).map((value) => ({ facet, value })))
    .filter(({ facet, value }) => facet !== "availableForSale" || value === "true");
  const sort = one("sort");
  return {
    text: [...one("q")].slice(0, maxTextLength).join(""),
    choices: choices.slice(0, maxChoices),
    min: price("min"),
    max: price("max"),
    sort: isSort(sort) ? sort : "featured",
    page: Math.min(Math.max(Number.parseInt(one("page"), 10) || 1, 1), maxPage),
  };
}

export function toParams(state: SearchState): URLSearchParams {
  const params = new URLSearchParams();
  if (state.text) params.set("q", state.text);
  for (const { facet, value } of state.choices) params.append(facet, value);
  if (state.min) params.set("min", state.min);
  if (state.max) params.set("max", state.max);
  if (state.sort !== "featured") params.set("sort", state.sort);
  if (state.page > 1) params.set("page", String(state.page));
  return params;
}

/** The address of a listing after a change, which leads back to the first page unless it names another. */
export function searchHref(path: string, state: SearchState, change: Partial<SearchState>): string {
  const params = toParams({ ...state, page: 1, ...change });
  return params.size > 0 ? `${path}?${params}` : path;
}

export function chosenValues(state: SearchState, facet: string): string[] {
  return state.choices.filter((choice) => choice.facet === facet).map((choice) => choice.value);
}

export function toggleHref(path: string, state: SearchState, choice: Choice): string {
  const others = state.choices.filter(({ facet, value }) => facet !== choice.facet || value !== choice.value);
  return searchHref(path, state, { choices: others.length < state.choices.length ? others : [...others, choice] });
}
