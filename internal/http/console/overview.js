import { get, post } from "./api.js";
import { actionButton, badge, count, duration, empty, h, table, when } from "./dom.js";

const tones = { idle: "good", following: "good", syncing: "busy", initializing: "busy", failing: "bad" };
const eventTones = { created: "good", updated: "busy", deleted: "bad" };
const pushedTypes = ["push", "catalog"];
// Well past the debounce, and short enough to notice a stall.
const lateSeconds = 60;

export async function overview() {
  const [{ sources, remote, instances }, { changes }, { pins }] = await Promise.all([get("status"), get("changes"), get("pins")]);
  return [
    verdict(sources, remote),
    ...instances.filter((instance) => instance.superseded.length > 0).map((instance) =>
      h("p.problem.busy", {}, `The server on ${instance.host} is superseded by a newer one, which differs in ${instance.superseded.join(", ")}.`)),
    h("div.sources", {}, remote && remoteCard(remote), sources.map(sourceCard)),
    h("section.card", {}, h("h2", {}, "Live changes"), changes.length ? changeTable(changes) : empty("Nothing has changed yet.")),
    ...(pins.length ? [pinCard(pins)] : []),
  ];
}

function verdict(sources, remote) {
  const all = remote ? [...sources, { ...remote, name: "the remote" }] : sources;
  const naming = (test) => all.filter(test).map((source) => source.name).join(", ");
  const troubled = naming((source) => source.state === "failing" || source.failingKeys > 0 || source.alerts?.length > 0);
  const starting = naming((source) => !source.ready && source.state !== "disabled");
  const late = naming((source) => source.oldestPendingSeconds > lateSeconds);
  const paused = naming((source) => source.state === "paused");
  if (all.length === 0) return h("h1.verdict.plain", {}, "No sources are configured");
  if (troubled) return h("h1.verdict.bad", {}, `Needs attention: ${troubled}`);
  if (starting) return h("h1.verdict.busy", {}, `Not served yet: ${starting}`);
  if (paused) return h("h1.verdict.plain", {}, `Paused: ${paused}`);
  if (late) return h("h1.verdict.busy", {}, `Catching up: ${late}`);
  return h("h1.verdict.good", {}, "Everything is fresh");
}

const heading = (name, type, state) => h("div.heading", {}, h("h2", {}, name), h("span.muted", {}, type), badge(state, tones[state] ?? "plain"));

const facts = (entries) => h("dl", {}, entries.map(([term, value]) => h("div", {}, h("dt", {}, term), h("dd", {}, value))));

function sourceCard(source) {
  const pulls = !pushedTypes.includes(source.type);
  const nodes = Object.entries(source.nodes);
  return h("section.card.source", { ariaLabel: source.name },
    heading(source.name, source.type, source.state),
    source.phase && progress(source),
    pulls && facts([
      ["Last sync", when(source.lastSyncAt)],
      ["Last full sync", when(source.lastFullSyncAt)],
      ["Pending keys", source.pendingKeys ? `${count(source.pendingKeys)}, for ${duration(source.oldestPendingSeconds)}` : "0"],
      ["Failing keys", count(source.failingKeys)],
      ["Drift repaired", count(source.driftRepaired)],
      ["Drift in all", count(source.driftTotal)],
    ]),
    nodes.length
      ? h("ul.counts", {}, nodes.map(([type, total]) => h("li", {}, h("span", {}, type), h("b", {}, count(total)))))
      : h("p.muted", {}, ["magento", "catalog"].includes(source.type) ? "Feeds the merged catalogue." : "No nodes yet."),
    source.lastError && h("p.problem.bad", {}, source.lastError, " (", when(source.lastErrorAt), ")"),
    source.alerts.map((alert) => h("p.problem.bad", {}, alert.message)),
    source.warnings.map((warning) => h("p.problem.busy", {}, warning)),
    source.failing.length > 0 && table(["Failing key", "Error", "Retry"], source.failing.map((key) => [`${key.kind} ${key.key}`, key.lastError, when(key.retryAt)])),
    pulls && !["paused", "disabled"].includes(source.state) && syncButtons(source.name),
  );
}

function progress({ phase, progressDone, progressTotal }) {
  const known = progressTotal > 0;
  return h("div.progress", {},
    h("span.muted", {}, known ? `${phase}: ${count(progressDone)} of ${count(progressTotal)}` : phase),
    h("progress", known ? { max: progressTotal, value: progressDone } : {}),
  );
}

function syncButtons(name) {
  const path = `sources/${encodeURIComponent(name)}/sync`;
  return h("div.actions", {},
    actionButton("Sync changes", name, () => post(path)),
    actionButton("Full resync", name, () => post(`${path}?full=true`)),
  );
}

function remoteCard(remote) {
  return h("section.card.source", {},
    heading("remote", "followed server", remote.state),
    facts([["Last catch-up", when(remote.lastSyncAt)], ["Last full copy", when(remote.lastLoadAt)], ["Sources", remote.sources.join(", ")]]),
    remote.lastError && h("p.problem.bad", {}, remote.lastError),
  );
}

function pinCard(pins) {
  const rows = pins.map((pin) => [pin.name, count(pin.version), when(pin.createdAt), when(pin.expiresAt)]);
  return h("section.card", { ariaLabel: "Pinned builds" }, h("h2", {}, "Pinned builds"), table(["Name", "Version", "Pinned", "Ends if unused"], rows));
}

function changeTable(changes) {
  return table(["When", "Event", "Node"], changes.map((change) => [
    when(change.at),
    badge(change.event, eventTones[change.event]),
    [change.label || change.nodeId, h("small", {}, `${change.nodeType} in ${change.source}`)],
  ]));
}
