import { get } from "./api.js";
import { count, empty, h, svg, table, when } from "./dom.js";

const shownChanges = 50;
const colours = 6;
const [width, height, margin] = [360, 150, { left: 48, right: 8, top: 10, bottom: 22 }];

/** The charts and the list of a product's changes. search has the parameters of GET /admin/history. */
export async function history(search) {
  const { changes, prices, stock } = await get(`history?${new URLSearchParams(search)}`);
  const latest = changes.filter((change) => change.field !== "updatedAt").reverse();
  if (latest.length === 0) return [h("h2", {}, "History"), empty("No change is recorded.")];
  return [
    h("h2", {}, "History"),
    h("div.charts", {}, chart("Price", prices), chart("Stock", stock)),
    table(["When", "Cause", "Of", "Change"], latest.slice(0, shownChanges).map((change) => [
      when(change.changedAt), change.cause, h("span.unbroken", {}, change.sku || change.handle), change.summary,
    ])),
    latest.length > shownChanges && h("p.muted", {}, "Earlier changes are shown by udl history."),
  ];
}

/** A step line for each node, from shortly before the first change until now. */
function chart(title, steps) {
  const values = steps.flatMap((step) => [step.old, step.new]).filter((value) => value !== null);
  if (values.length === 0) return null;
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const first = Date.parse(steps[0].changedAt);
  const end = Math.max(Date.now(), Date.parse(steps.at(-1).changedAt) + 1000);
  const start = first - (end - first) / 8;
  const x = (time) => margin.left + ((time - start) / (end - start)) * (width - margin.left - margin.right);
  const y = (value) => height - margin.bottom - ((value - low) / (high - low || 1)) * (height - margin.top - margin.bottom);

  const path = (own) => {
    const levels = [[start, own[0].old], ...own.map((step) => [Date.parse(step.changedAt), step.new])];
    return levels.map(([time, value], i) => {
      if (value === null) return "";
      const continues = i > 0 && levels[i - 1][1] !== null;
      return `${continues ? "L" : "M"}${x(time)} ${y(value)}H${x(levels[i + 1]?.[0] ?? end)}`;
    }).join("");
  };
  const series = [...Map.groupBy(steps, (step) => step.nodeId).values()];
  const units = [...new Set(steps.map((step) => step.unit).filter(Boolean))].join(", ");
  const caption = units ? `${title} (${units})` : title;
  return h("figure", {},
    h("figcaption.muted", {}, caption),
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${caption}, between ${low} and ${high}` },
      [low, high].map((value) => [
        svg("path", { class: "rule", d: `M${margin.left} ${y(value)}H${width - margin.right}` }),
        svg("text", { x: margin.left - 6, y: y(value) + 4, "text-anchor": "end" }, count(value)),
      ]),
      svg("text", { x: margin.left, y: height - 4 }, new Date(start).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
      svg("text", { x: width - margin.right, y: height - 4, "text-anchor": "end" }, "now"),
      series.map((own, i) => svg("path", { class: `line series-${i % colours}`, d: path(own) }, svg("title", {}, own[0].sku))),
    ),
    series.length > 1 && h("p.legend", {}, series.slice(0, colours).map((own, i) => h(`span.series-${i}`, {}, own[0].sku || "no SKU"))),
  );
}
