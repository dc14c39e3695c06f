import { Refusal } from "./api.js";
import { chart } from "./chart.js";
import { card, count, empty, table, when } from "./parts.js";
import { h } from "./render.js";

/** @import { History, Step } from "./types.js" */

const shownChanges = 50;

/** The charts and the list of a product's changes. @param {History | Refusal} history @param {string} [caveat] */
export function historyCard(history, caveat) {
  if (history instanceof Refusal) return card("History", null, empty(history.message));
  const latest = history.changes.filter((change) => change.field !== "updatedAt").reverse();
  if (latest.length === 0) return card("History", null, empty("No change is recorded."));
  return card("History", null,
    caveat && h("small", {}, caveat),
    h("div.charts", {}, stepChart("Price", history.prices), stepChart("Stock", history.stock)),
    table(["When", "Cause", "Of", "Change*"], latest.slice(0, shownChanges).map((change) => ({
      key: `${change.changedAt} ${change.nodeId} ${change.field}`,
      cells: [when(change.changedAt), change.cause, h("code", {}, change.sku || change.handle), [change.summary, change.summary.includes("…") && inFull(change)]],
    }))),
    latest.length > shownChanges && h("small", {}, "Earlier changes are shown by udl history."),
  );
}

/** @param {History["changes"][number]} change */
const inFull = ({ oldValue, newValue }) =>
  h("details", {}, h("summary.muted", {}, "In full"), h("pre", {}, JSON.stringify({ from: oldValue, to: newValue }, null, 2)));

/** A step line for each node, from shortly before the first change until now. @param {string} name @param {Step[]} steps */
function stepChart(name, steps) {
  const values = steps.flatMap((step) => [step.old, step.new]).filter((value) => value !== null);
  if (values.length === 0) return null;
  const times = steps.map((step) => Date.parse(step.changedAt));
  const until = Math.max(Date.now(), Math.max(...times) + 1000);
  const from = times[0] - (until - times[0]) / 8;
  const units = [...new Set(steps.map((step) => step.unit).filter(Boolean))].join(", ");
  return chart({
    caption: units ? `${name} (${units})` : name, from, until, low: Math.min(...values), high: Math.max(...values), format: count,
    series: [...Map.groupBy(steps, (step) => step.nodeId).values()].map((own, colour) => ({
      name: own[0].sku || "no SKU", colour,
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
