// The address holds all that chooses what a page shows: #products?shelf=shop&q=mug.

/** @typedef {Record<string, string | undefined>} Params */

export function here() {
  const [, page, search] = location.hash.match(/^#([^?]*)\??(.*)$/) ?? [];
  return { page: page || "overview", params: /** @type {Params} */ (Object.fromEntries(new URLSearchParams(search))) };
}

/** A query string without the empty values. @param {Params} params */
export const searchOf = (params) => String(new URLSearchParams(Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : []))));

/** @param {string} page @param {Params} params */
export const linkTo = (page, params = {}) => [`#${page}`, searchOf(params)].filter(Boolean).join("?");

/** Changes the address as a form's field does, without a step in the history. @param {Params} changes */
export function amend(changes) {
  const { page, params } = here();
  history.replaceState(null, "", linkTo(page, { ...params, ...changes }));
  dispatchEvent(new Event("amend"));
}
