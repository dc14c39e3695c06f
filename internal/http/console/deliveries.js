import { get, post } from "./api.js";
import { actionButton, badge, count, empty, h, table, when } from "./dom.js";

const tones = { idle: "good", waiting: "busy", failing: "bad" };

export async function deliveries() {
  const { targets, deliveries } = await get("outbound");
  if (!targets?.length) return [h("section.card", {}, empty("No outbound webhooks. Add a target under remote.webhooks.trigger."))];
  const labels = new Map(targets.map((target) => [target.name, label(target)]));
  const rows = deliveries?.map((delivery) => deliveryRow(delivery, labels.get(delivery.target) ?? delivery.target));
  return [
    h("section.card", {}, h("h2", {}, "Targets"), table(["Target", "State", "Last success", "Next attempt"], targets.map(targetRow))),
    h("section.card", {},
      h("h2", {}, "Deliveries"),
      rows?.length ? table(["Call", "Result", "Changes", ""], rows) : empty("Nothing has been sent yet."),
    ),
  ];
}

// An address is a secret, so a target goes by its place in udl.yaml.
const label = (target) => `trigger[${target.index}]`;

const targetRow = (target) => [
  [label(target), h("small", {}, target.name)],
  [badge(target.state, tones[target.state]), target.lastError && h("small", {}, target.lastError)],
  when(target.lastSuccessAt),
  target.nextAttemptAt && when(target.nextAttemptAt),
];

const deliveryRow = (delivery, target) => [
  [when(delivery.endedAt), h("small", {}, delivery.replay ? `${target}, replay` : target)],
  [badge(String(delivery.status || "no answer"), delivery.error ? "bad" : "good"), h("small", {}, delivery.error || `${count(delivery.durationMs)} ms`)],
  describe(delivery.payload),
  actionButton("Replay", String(delivery.id), () => post(`outbound/deliveries/${delivery.id}/replay`)),
];

function describe({ summary, event, tags }) {
  const totals = ["created", "updated", "deleted"].filter((kind) => summary?.[kind]).map((kind) => `${count(summary[kind])} ${kind}`);
  return [totals.join(", ") || event, h("small.clipped", {}, tags?.join(" "))];
}
