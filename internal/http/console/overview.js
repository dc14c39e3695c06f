import { linkTo } from "./address.js";
import { get } from "./api.js";
import { targetName } from "./deliveries.js";
import { live } from "./live.js";
import { badge, card, count, duration, empty, note, table, title, when } from "./parts.js";
import { h } from "./render.js";
import { isPulled, remoteCard, sourceCard } from "./sources.js";
import { spanOf, timingsCard } from "./timings.js";

/** @import { Change, Page, Pin, Source, Status, Target, Timings } from "./types.js" */

// Well past the debounce, and short enough to notice a stall.
const lateSeconds = 60;

/** @type {Page<Status & {changes: Change[], pins: Pin[], targets: Target[], timings: Timings}>} */
export const overview = {
  tab: "Overview",
  async load({ span }, signal) {
    const paths = [`timings?since=${spanOf(span)}`, "status", "changes", "pins", "outbound/targets"];
    const [timings, ...replies] = await Promise.all(paths.map((path) => get(path, signal)));
    return Object.assign({ timings }, ...replies);
  },
  view({ sources, remote, instances, changes, pins, targets, timings }, { span }) {
    const failingTargets = targets.filter((target) => target.state === "failing");
    const [tone, text] = verdict(remote ? [...sources, { ...remote, name: "the remote" }] : sources, failingTargets);
    return [
      title(text, `.verdict.${tone}`),
      failingTargets.map((target) => note("bad", `The webhook target ${targetName(target)} is failing: ${target.lastError}. `,
        h("a", { href: linkTo("deliveries") }, "See its calls"))),
      instances.filter((instance) => instance.superseded.length > 0).map((instance) =>
        note("busy", `The server on ${instance.host} is superseded by a newer one, which differs in ${instance.superseded.join(", ")}.`)),
      h("div.sources", {}, remote && remoteCard(remote), sources.filter(isPulled).map(sourceCard),
        !sources.every(isPulled) && h("div.stack", {}, sources.filter((source) => !isPulled(source)).map(sourceCard))),
      sources.some(isPulled) && timingsCard(timings, spanOf(span)),
      pins.length > 0 && pinCard(pins),
      card("Live changes", null, changes.length > 0 ? changeTable(changes) : empty("Nothing has changed yet.")),
    ];
  },
};

/** @param {Partial<Source>[]} sources @param {Target[]} failingTargets @returns {[tone: string, text: string]} */
function verdict(sources, failingTargets) {
  /** @param {(source: Partial<Source>) => unknown} test */
  const naming = (test) => sources.filter((source) => source.state !== "disabled" && test(source)).map((source) => source.name);
  const troubled = naming((source) => source.state === "failing" || source.failingKeys || source.alerts?.length);
  /** @type {[tone: string, finding: string, names: unknown[]][]} */
  const findings = [
    ["bad", "Needs attention", [...troubled, ...failingTargets.map(targetName)]],
    ["busy", "Not served yet", naming((source) => !source.ready)],
    ["plain", "Paused", naming((source) => source.state === "paused")],
    ["busy", "Catching up", naming((source) => (source.oldestPendingSeconds ?? 0) > lateSeconds)],
  ];
  const worst = findings.find(([, , names]) => names.length > 0);
  if (live.stale) return ["plain", "Freshness is unknown"];
  if (worst) return [worst[0], `${worst[1]}: ${worst[2].join(", ")}`];
  return naming(() => true).length > 0 ? ["good", "Everything is fresh"] : ["plain", "No source is in use"];
}

/** @param {Pin[]} pins */
const pinCard = (pins) => card("Pinned builds", null, table(["Name*", "Version", "Age", "Ends if unused"], pins.map((pin) => ({
  key: pin.name,
  cells: [pin.name, count(pin.version), duration(Math.max(Date.now() - Date.parse(pin.createdAt), 0) / 1000), when(pin.expiresAt)],
}))));

/** @param {Change[]} changes */
const changeTable = (changes) => table(["Node*", "Type", "Source", "Event", "When"], changes.map((change) => ({
  key: `${change.event} ${change.nodeId}`,
  cells: [change.label || change.nodeId, change.nodeType, change.source, badge(change.event), when(change.at)],
})));
