import { actionButton, outcomeOf } from "./actions.js";
import { linkTo } from "./address.js";
import { Refusal, get, orRefusal, post } from "./api.js";
import { badge, card, count, empty, facts, note, table, title, when } from "./parts.js";
import { h } from "./render.js";

/** @import { Delivery, Page, Target } from "./types.js" */

/** An address is a secret, so a target goes by its place in udl.yaml. @param {Target} target */
export const targetName = (target) => `trigger[${target.index}]`;

/** @type {Page<{targets: Target[], deliveries: Delivery[]}>} */
export const deliveries = {
  tab: "Deliveries",
  load: (_, signal) => get("outbound", signal),
  view: ({ targets, deliveries }) => [
    title("Deliveries"),
    targets.length === 0
      ? h("div.card", {}, empty("No outbound webhooks. Add a target under remote.webhooks.trigger."))
      : h("div.split", {},
        h("div.stack", {}, targets.map(targetCard)),
        card("Latest calls", h("small", {}, h("span.unheld", {}, "Open one to replay it"), h("span.held", {}, "Held while you point at it")),
          deliveries.length > 0 ? callTable(deliveries, targets) : empty("Nothing has been sent yet.")),
      ),
  ],
};

/**
 * A call is replayed from its own page, where no newer one can take its place under a finger.
 * @type {Page<{targets: Target[], call: Delivery | Refusal}>}
 */
export const delivery = {
  tab: "Deliveries",
  async load({ id }, signal) {
    const [{ targets }, call] = await Promise.all([get("outbound/targets", signal), orRefusal(get(`outbound/deliveries/${Number(id)}`, signal))]);
    return { targets, call };
  },
  view({ targets, call }, { id }) {
    const heading = [h("a.back", { href: linkTo("deliveries") }, "All calls"), title(`Call ${id ?? ""}`)];
    if (call instanceof Refusal) return [heading, note("busy", call.message)];
    const subject = `call ${call.id}`;
    return [
      heading,
      h("div.actions", {}, actionButton({ subject, label: "Replay", doing: "Sending…", primary: true }, () => replay(call)), outcomeOf(subject)),
      h("div.split", {},
        h("div.stack", {}, targets.filter((target) => target.name === call.target).map(targetCard)),
        card("What was sent", resultBadge(call),
          call.error && note("bad", call.error),
          facts([["Ended", when(call.endedAt)], ["Took", `${count(call.durationMs)} ms`], ["Changes", totals(call)]]),
          h("pre", { tabindex: 0 }, JSON.stringify(call.payload, null, 2)),
        ),
      ),
    ];
  },
};

/** @param {Delivery} call */
async function replay({ id }) {
  /** @type {Delivery} */
  const sent = await post(`outbound/deliveries/${id}/replay`);
  if (sent.error) throw new Error(`Sent again as call ${sent.id}, which failed: ${sent.error}.`);
  return `Sent again as call ${sent.id}. The target answered ${sent.status}.`;
}

/** @param {Target} target */
const targetCard = (target) => card(targetName(target), badge(target.state),
  facts([["Last success", when(target.lastSuccessAt)], ["Next attempt", nextAttempt(target)], ["Failures", count(target.failures)]]),
  target.lastError && note("bad", target.lastError),
  h("small", {}, `Named ${target.name} in logs and metrics.`),
);

/** @param {Target} target */
function nextAttempt({ state, nextAttemptAt }) {
  if (nextAttemptAt && Date.parse(nextAttemptAt) > Date.now() + 1000) return when(nextAttemptAt);
  return state === "idle" ? "on a change" : "shortly";
}

/** @param {Delivery[]} calls @param {Target[]} targets */
function callTable(calls, targets) {
  const names = new Map(targets.map((target) => [target.name, targetName(target)]));
  return table(["Call", "When", "Result", "Changes*"], calls.map((call) => ({
    key: call.id,
    cells: [
      [h("a", { href: linkTo("delivery", { id: String(call.id) }) }, `Call ${call.id}`), h("small", {}, names.get(call.target) ?? call.target, call.replay && ", replay")],
      when(call.endedAt),
      [resultBadge(call), h("small", {}, `${count(call.durationMs)} ms`)],
      [totals(call), h("small.clipped", {}, call.error || call.payload.tags?.join(" "))],
    ],
  })), true);
}

/** @param {Delivery} call */
const resultBadge = (call) => badge(String(call.status || "no answer"), call.error ? "bad" : "good");

/** @param {Delivery} call */
const totals = ({ payload: { summary, event } }) =>
  ["created", "updated", "deleted"].flatMap((kind) => (summary?.[kind] ? [`${count(summary[kind])} ${kind}`] : [])).join(", ") || event;
