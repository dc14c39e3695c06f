import { chart } from "./chart.js";
import { card, choice, count, empty } from "./parts.js";
import { h } from "./render.js";

/** @import { Timing, Timings } from "./types.js" */

const spans = [["1h", "Last hour"], ["1d", "Last day"], ["7d", "Last week"]];
const captions = { webhook: "From webhook to readable", delta: "Polls", full: "Full syncs" };

/** @param {string | undefined} wanted */
export const spanOf = (wanted) => spans.find(([span]) => span === wanted)?.[0] ?? "1h";

/** @param {number} seconds */
function took(seconds) {
  if (seconds === 0) return "0";
  if (seconds < 1) return `${Math.max(Math.round(seconds * 1000), 1)} ms`;
  return seconds < 120 ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`;
}

/** @param {Timings} measured @param {string} span */
export function timingsCard(measured, span) {
  const minutes = measured.stepSeconds / 60;
  return card("Freshness and sync times", choice({ label: "Period", param: "span", value: span, options: spans }),
    h("div.charts", {}, Object.entries(captions).map(([kind, caption]) => timingChart(caption, kind, measured))),
    h("small", {}, `Each dot is the slowest in ${minutes === 1 ? "one minute" : `${minutes} minutes`}. Where there is none, nothing was measured.`),
  );
}

/** @param {string} caption @param {string} kind @param {Timings} measured */
function timingChart(caption, kind, measured) {
  const timings = measured.timings.filter((timing) => timing.kind === kind);
  if (timings.length === 0) return h("figure", { key: caption }, h("figcaption", {}, caption), empty("None in this period."));
  const [from, until, step] = [Date.parse(measured.from), Date.parse(measured.until), measured.stepSeconds * 1000];
  const sources = [...new Set(measured.timings.map((timing) => timing.source))];
  /** @param {Timing} timing */
  const middle = (timing) => Math.min(Math.max(Date.parse(timing.at) + step / 2, from), until);
  return chart({
    caption, from, until, low: 0, high: Math.max(...timings.map((timing) => timing.slowestSeconds)), format: took,
    series: [...Map.groupBy(timings, (timing) => timing.source)].map(([name, own]) => ({
      name, colour: sources.indexOf(name), summary: summarize(own),
      draw: ({ x, y }) => own.map((timing) => h("circle", { cx: x(middle(timing)), cy: y(timing.slowestSeconds), r: 2.5 },
        h("title", {}, `${name}, ${new Date(timing.at).toLocaleString()}: ${summarize([timing])}`))),
    })),
  });
}

/** @param {Timing[]} timings */
function summarize(timings) {
  const total = timings.reduce((sum, timing) => sum + timing.count, 0);
  const mean = timings.reduce((sum, timing) => sum + timing.meanSeconds * timing.count, 0) / total;
  if (total === 1) return `once: ${took(mean)}`;
  return `${count(total)} times: mean ${took(mean)}, slowest ${took(Math.max(...timings.map((timing) => timing.slowestSeconds)))}`;
}
