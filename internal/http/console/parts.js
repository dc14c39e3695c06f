// The pieces that several pages are built from.
import { amend } from "./address.js";
import { h } from "./render.js";

/** @import { Content } from "./render.js" */

/** @type {Record<string, string>} */
const tones = {
  idle: "good", following: "good", created: "good",
  syncing: "busy", initializing: "busy", waiting: "busy", updated: "info",
  failing: "bad", deleted: "bad",
};

/** @param {string} text */
export const badge = (text, tone = tones[text] ?? "plain") => h(`span.badge.${tone}`, {}, text);

/** @param {Content[]} text */
export const empty = (...text) => h("p.empty", {}, text);

/** @param {string} tone @param {Content[]} text */
export const note = (tone, ...text) => h(`p.note.${tone}`, {}, text);

/** The page's heading, which takes the focus on arrival. @param {Content} text */
export const title = (text, classes = "") => h(`h1${classes}`, { tabindex: -1 }, text);

/** @param {string} name @param {Content} aside @param {Content[]} body */
export const card = (name, aside, ...body) =>
  h("section.card", { key: name, "aria-label": name }, h("div.heading", {}, h("h2", {}, name), aside), body);

/** @param {[string, Content][]} entries */
export const facts = (entries) => h("dl", {}, entries.map(([term, value]) => h("div", {}, h("dt", {}, term), h("dd", {}, value))));

/**
 * On a phone each row becomes a block, in which a column whose heading ends in "*" has a line to itself.
 * @param {string[]} headings
 * @param {{key?: string | number, cells: Content[]}[]} rows
 */
export function table(headings, rows, steady = false) {
  const labels = headings.map((heading) => heading.replace(/\*$/, ""));
  /** @param {Content} content @param {number} column */
  const cell = (content, column) => h(headings[column].endsWith("*") ? "td.wide" : "td", { "data-label": labels[column] }, content);
  return h("table", {},
    h("thead", {}, h("tr", {}, labels.map((label) => h("th", { scope: "col" }, label)))),
    h("tbody", { "data-steady": steady }, rows.map(({ key, cells }) => h("tr", { key }, cells.map(cell)))),
  );
}

/**
 * A menu that sets one parameter of the address, and clears those in `resets`.
 * @param {{label: string, param: string, value: string, options: string[][], resets?: string[], disabled?: boolean}} menu
 */
export function choice({ label, param, value, options, resets = [], disabled }) {
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => amend({ ...Object.fromEntries(resets.map((name) => [name, ""])), [param]: target.value });
  // An address may name what is no longer offered, and the menu must not claim that something else is chosen.
  const listed = options.some(([option]) => option === value) ? options : [[value], ...options];
  return h("label.field", { key: param }, h("span", {}, label),
    h("select", { value, onchange, disabled, "aria-label": label }, listed.map(([option, text]) => h("option", { key: option, value: option }, text ?? option))));
}

/** Any JSON value in full. A long one is folded. @param {unknown} value */
export function shownValue(value) {
  if (value === null || value === undefined) return h("span.muted", {}, "none");
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (text.length <= 400 && (typeof value === "string" || text.length <= 100)) return h("span.value", {}, text);
  return h("details", {}, h("summary", {}, `${text.slice(0, 80)}…`), h("pre", {}, typeof value === "string" ? value : JSON.stringify(value, null, 2)));
}

/** @param {number} number */
export const count = (number) => number.toLocaleString("en");

/** @param {number} seconds */
export function duration(seconds) {
  const [unit, size] = Object.entries({ d: 86400, h: 3600, min: 60 }).find(([, size]) => seconds >= size) ?? ["s", 1];
  return `${Math.floor(seconds / size)} ${unit}`;
}

/** @param {string | null} time */
export function when(time) {
  if (!time) return "never";
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const text = seconds < -1 ? `in ${duration(-seconds)}` : `${duration(Math.max(seconds, 0))} ago`;
  return h("time", { datetime: time, title: new Date(time).toLocaleString() }, text);
}

export const clock = (time = Date.now()) => new Date(time).toLocaleTimeString();
