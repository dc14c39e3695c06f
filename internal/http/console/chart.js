import { h } from "./render.js";

/** @import { Content } from "./render.js" */

const [width, height, margin] = [360, 150, { left: 52, right: 8, top: 10, bottom: 22 }];
const colours = 6;

/**
 * @typedef {{x: (time: number) => number, y: (value: number) => number}} Scales
 * @typedef {{name: string, colour: number, summary?: string, draw: (scales: Scales) => Content}} Series
 */

/**
 * Values over time, from `from` until now.
 * @param {{caption: string, from: number, until: number, low: number, high: number, format: (value: number) => string, series: Series[]}} plot
 */
export function chart({ caption, from, until, low, high, format, series }) {
  /** @type {Scales} */
  const { x, y } = {
    x: (time) => margin.left + ((time - from) / (until - from)) * (width - margin.left - margin.right),
    y: (value) => height - margin.bottom - ((value - low) / (high - low || 1)) * (height - margin.top - margin.bottom),
  };
  return h("figure", { key: caption },
    h("figcaption", {}, caption),
    h("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${caption}, between ${format(low)} and ${format(high)}` },
      [low, high].map((value) => [
        h("path.rule", { d: `M${margin.left} ${y(value)}H${width - margin.right}` }),
        h("text", { x: margin.left - 6, y: y(value) + 4, "text-anchor": "end" }, format(value)),
      ]),
      h("text", { x: margin.left, y: height - 4 }, new Date(from).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
      h("text", { x: width - margin.right, y: height - 4, "text-anchor": "end" }, "now"),
      series.map(({ name, colour, draw }) => h(`g.series-${colour % colours}`, {}, h("title", {}, name), draw({ x, y }))),
    ),
    h("ul.legend", {},
      series.slice(0, colours).map(({ name, colour, summary }) => h(`li.series-${colour % colours}`, {}, h("b", {}, name), summary && ` ${summary}`)),
      series.length > colours && h("li", {}, `and ${series.length - colours} more`),
    ),
  );
}
