import { Refusal } from "./api.js";
import { chart } from "./chart.js";
import { card, count, empty, table, when } from "./parts.js";
import { h } from "./render.js";

/** @import { History, Step } from "./types.js" */

const shownEdits = 30;

/** The charts and the list of a product's changes. @param {History | Refusal} history @param {string} [caveat] */
export function historyCard(history, caveat) {
  if (history instanceof Refusal) return card("History", null, empty(history.message));
  const changes = history.changes.filter((change) => change.field !== "updatedAt").reverse();
  // One edit often changes every variant alike, and is then one row.
  const edits = [...Map.groupBy(changes, ({ changedAt, cause, nodeType, summary, oldValue, newValue }) =>
    JSON.stringify([changedAt.slice(0, 19), cause, nodeType, summary, oldValue, newValue]))];
  if (edits.length === 0) return card("History", null, empty("No change is recorded."));
  const nodes = [...new Set([...history.prices, ...history.stock].map((step) => step.nodeId))];
  return card("History", null,
    caveat && h("small", {}, caveat),
    h("div.charts", {}, stepChart("Price", history.prices, nodes), stepChart("Stock", history.stock, nodes)),
    table(["When", "Cause", "Of", "Change*"], edits.slice(0, shownEdits).map(([key, alike]) => {
      const [change, names] = [alike[0], alike.map(({ sku, handle }) => sku || handle).sort()];
      return { key, cells: [when(change.changedAt), change.cause, namesOf(names), [change.summary, change.summary.includes("…") && inFull(change)]] };
    })),
    (edits.length > shownEdits || history.truncated) && h("small", {}, "Earlier changes are shown by udl history."),
  );
}

/** @param {string[]} names */
const namesOf = (names) => (names.length === 1
  ? h("code", {}, names[0])
  : h("details", {}, h("summary", {}, `${count(names.length)} variants`), h("code.value", {}, names.join("\n"))));

/** @param {History["changes"][number]} change */
const inFull = ({ oldValue, newValue }) =>
  h("details", {}, h("summary.muted", {}, "In full"), h("pre", {}, JSON.stringify({ from: oldValue, to: newValue }, null, 2)));

/**
 * A step line for each node, from shortly before the first change until now.
 * @param {string} name @param {Step[]} steps @param {string[]} nodes Gives a node the same colour in each chart.
 */
function stepChart(name, steps, nodes) {
  const values = steps.flatMap((step) => [step.old, step.new]).filter((value) => value !== null);
  if (values.length === 0) return null;
  const times = steps.map((step) => Date.parse(step.changedAt));
  const until = Math.max(Date.now(), Math.max(...times) + 1000);
  const from = times[0] - (until - times[0]) / 8;
  const units = [...new Set(steps.map((step) => step.unit).filter(Boolean))].join(", ");
  return chart({
    caption: units ? `${name} (${units})` : name, from, until, low: Math.min(...values), high: Math.max(...values), format: count,
    series: [...Map.groupBy(steps, (step) => step.nodeId).values()].map((own) => ({
      name: own[0].sku || "no SKU", colour: nodes.indexOf(own[0].nodeId),
      draw({ x, y }) {
        const levels = [{ time: from, value: own[0].old }, ...own.map((step) => ({ time: Date.parse(step.changedAt), value: step.new }))];
        const strokes = levels.map(({ time, value }, i) => {
          if (value === null) return "";
          const continues = i > 0 && levels[i - 1].value !== null;
          return `${continues ? "L" : "M"}${x(time)} ${y(value)}H${x(levels[i + 1]?.time ?? until)}`;
        });
        return h("path.line", { d: strokes.join("") });
      },
    })),
  });
}
