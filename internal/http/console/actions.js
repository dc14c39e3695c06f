import { Outage } from "./api.js";
import { redraw, refresh } from "./live.js";
import { h } from "./render.js";

/** @typedef {{tone: "good" | "busy" | "bad", text: string}} Outcome */

/** @type {Map<string, Outcome>} The latest outcome for each subject. It outlasts redraws and visits to other pages. */
const outcomes = new Map();

/** @param {string} subject */
export const isBusy = (subject) => outcomes.get(subject)?.tone === "busy";

/** @param {string} subject */
export const forgetOutcome = (subject) => outcomes.delete(subject);

/**
 * A button for work on a subject, such as one source. A subject runs one action at a time.
 * @param {{subject: string, label: string, doing: string, primary?: boolean, blocked?: boolean}} options
 * @param {() => Promise<string>} work Resolves to its result in words, or rejects with the reason.
 */
export function actionButton({ subject, label, doing, primary, blocked }, work) {
  /** @param {MouseEvent} event */
  async function onclick(event) {
    // Quick work may end between the two halves of a double click.
    if (blocked || isBusy(subject) || event.detail > 1) return;
    outcomes.set(subject, { tone: "busy", text: doing });
    redraw();
    /** @type {Outcome} */
    const outcome = await work().then(
      (text) => ({ tone: "good", text }),
      (error) => ({ tone: "bad", text: error instanceof Outage ? `${error.message} The action may have run all the same.` : error.message }),
    );
    await refresh();
    outcomes.set(subject, outcome);
    redraw();
  }
  // A button with the attribute `disabled` would lose the focus.
  return h(primary ? "button.primary" : "button", { onclick, "aria-disabled": blocked || isBusy(subject) }, label);
}

/** @param {string} subject */
export function outcomeOf(subject) {
  const outcome = outcomes.get(subject);
  return h(`p.outcome.${outcome?.tone ?? "plain"}`, { role: "status" }, outcome?.text);
}
