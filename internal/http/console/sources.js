// The cards of the overview, one for each source.
import { actionButton, outcomeOf } from "./actions.js";
import { Outage, get, post } from "./api.js";
import { badge, card, clock, count, duration, facts, note, table, when } from "./parts.js";
import { h } from "./render.js";

/** @import { Remote, Source } from "./types.js" */

const syncPollPause = 500;
const unfoldedTypes = 4;

/** @param {Source} source */
export const isPulled = (source) => !["push", "catalog"].includes(source.type);

/** @param {Source} source */
export function sourceCard(source) {
  return card(source.name, [h("span.muted", {}, source.type), badge(source.state)],
    isPulled(source) && !["paused", "disabled"].includes(source.state) && syncButtons(source),
    source.phase && progress(source),
    source.lastError && note("bad", source.lastError, " (", when(source.lastErrorAt), ")"),
    source.alerts.map((alert) => note("bad", alert.message)),
    source.warnings.map((warning) => note("busy", warning)),
    isPulled(source) && facts([
      ["Last sync", when(source.lastSyncAt)],
      ["Pending keys", source.pendingKeys > 0 ? `${count(source.pendingKeys)}, for ${duration(source.oldestPendingSeconds)}` : "0"],
      ["Drift repaired", count(source.driftRepaired)],
      ["Last full sync", when(source.lastFullSyncAt)],
      ["Failing keys", count(source.failingKeys)],
      ["Drift in all", count(source.driftTotal)],
    ]),
    source.failing.length > 0 && table(["Failing key", "Error*", "Retry"], source.failing.map(({ kind, key, lastError, retryAt }) => ({
      key: `${kind} ${key}`, cells: [`${kind} ${key}`, lastError, when(retryAt)],
    }))),
    nodeCounts(source),
  );
}

/** @param {Source} source */
function nodeCounts({ type, nodes }) {
  const counts = Object.entries(nodes);
  // A source that overrides a shop has no nodes of its own.
  if (counts.length === 0) return h("small", {}, type === "catalog" ? "Takes imports." : "No nodes yet.");
  const list = h("ul", {}, counts.map(([name, total]) => h("li", { key: name }, h("span", {}, name), h("b", {}, count(total)))));
  if (counts.length <= unfoldedTypes) return h("div.counts", {}, list);
  const inAll = counts.reduce((sum, [, total]) => sum + total, 0);
  return h("details.counts", {}, h("summary", {}, `${count(inAll)} nodes of ${counts.length} types`), list);
}

/** @param {Source} source */
function progress({ phase, progressDone, progressTotal }) {
  const known = progressTotal > 0;
  return h("label.field", {},
    h("span", {}, known ? `${phase}: ${count(progressDone)} of ${count(progressTotal)}` : phase),
    h("progress", known ? { max: progressTotal, value: progressDone } : {}),
  );
}

/** @param {Source} source */
function syncButtons({ name, state }) {
  const subject = `source ${name}`;
  return h("div.actions", {},
    actionButton({ subject, label: "Sync changes", doing: "Syncing changes…" }, () => sync(name, false)),
    actionButton({ subject, label: "Full resync", doing: "Syncing in full…", blocked: state === "syncing" }, () => sync(name, true)),
    outcomeOf(subject),
  );
}

/** Queues a sync and waits for its end, through any outage. @param {string} name @param {boolean} full */
async function sync(name, full) {
  const { jobId } = await post(`sources/${encodeURIComponent(name)}/sync?full=${full}`);
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, syncPollPause));
    const job = await get(`syncs/${jobId}`).catch((error) => (error instanceof Outage ? {} : Promise.reject(error)));
    if (job.state === "done") return `${full ? "Synced in full" : "Synced changes"} at ${clock()}.`;
    if (job.state === "failed") throw new Error(`The sync failed at ${clock()}: ${job.error}`);
  }
}

/** @param {Remote} remote */
export const remoteCard = (remote) => card("remote", [h("span.muted", {}, "followed server"), badge(remote.state)],
  remote.lastError && note("bad", remote.lastError),
  facts([["Last catch-up", when(remote.lastSyncAt)], ["Last full copy", when(remote.lastLoadAt)], ["Sources", remote.sources.join(", ")]]),
);
