import { actionButton, forgetOutcome, isBusy, outcomeOf } from "./actions.js";
import { amend, searchOf } from "./address.js";
import { Refusal, get, upload } from "./api.js";
import { redraw } from "./live.js";
import { card, choice, count, empty, note, shownValue, table, title } from "./parts.js";
import { h } from "./render.js";

/** @import { ImportResult, Page, Source } from "./types.js" */

const subject = "import";
const kinds = ["products", "variants", "categories", "attributes"];
const rowsAtOnce = 200;

/** @type {File | undefined} A copy in memory, so that what is imported is what was previewed, even if it is saved again meanwhile. */
let file;
/** @type {{file: File, path: string, dryRun: boolean, result: ImportResult, shownRows: number} | undefined} The latest reply, and what it is for. */
let run;

/** @type {Page<Source[]>} */
export const importing = {
  tab: "Import",
  async load(_, signal) {
    /** @type {{sources: Source[]}} */
    const { sources } = await get("sources", signal);
    return sources.filter((source) => source.type === "catalog" && source.state !== "disabled");
  },
  view(sources, { source = sources[0]?.name, kind = kinds[0], sheet = "", complete }) {
    if (sources.length === 0) return [title("Import a file"), h("div.card", {}, empty("No source takes files. Add one of type catalog to udl.yaml."))];
    const isWorkbook = /\.xlsx$/i.test(file?.name ?? "");
    const path = `${encodeURIComponent(source)}/${encodeURIComponent(kind)}?${searchOf({ notes: "true", sheet: isWorkbook ? sheet : "", complete: complete && "true" })}`;
    const disabled = isBusy(subject);
    // Only what was previewed can be confirmed, so another file or choice withdraws the preview.
    if (run && !disabled && (run.file !== file || run.path !== path)) {
      run = undefined;
      forgetOutcome(subject);
    }
    const confirmable = run?.dryRun && !run.result.error && (run.result.applied > 0 || Boolean(run.result.removed));
    return [
      title("Import a file"),
      h("div.card", {},
        h("div.toolbar", {},
          choice({ label: "Source", param: "source", value: source, options: sources.map(({ name }) => [name]), disabled }),
          choice({ label: "The rows are", param: "kind", value: kind, options: kinds.map((name) => [name]), disabled }),
          isWorkbook && h("label.field", {}, h("span", {}, "Sheet, if there are several"),
            h("input", { value: sheet, disabled, oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => amend({ sheet: target.value }) })),
        ),
        h("label.drop", {},
          h("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx,.json,.ndjson,.jsonl", "aria-label": "File", disabled, onchange: choose }),
          h("b", {}, file?.name ?? "Choose a file, or drop it here"),
          h("small", {}, file ? `${count(file.size)} bytes. Choose it again after editing it.` : "CSV, TSV, xlsx or JSON"),
        ),
        h("label.check", {},
          h("input", { type: "checkbox", checked: Boolean(complete), disabled, onchange: () => amend({ complete: complete ? "" : "true" }) }),
          "The file is complete: remove what the source has and the file lacks"),
        h("div.actions", {},
          actionButton({ subject, label: "Preview", doing: "Comparing…", primary: !confirmable, blocked: !file }, () => send(path, true)),
          actionButton({ subject, label: "Confirm import", doing: "Importing…", primary: confirmable, blocked: !confirmable }, () => send(path, false)),
          outcomeOf(subject),
        ),
      ),
      run && report(run),
    ];
  },
};

/** @param {{target: HTMLInputElement}} event */
async function choose({ target }) {
  const chosen = target.files?.[0];
  if (!chosen) return;
  file = undefined;
  forgetOutcome(subject);
  // The server tells CSV, TSV and xlsx apart by their content.
  file = new File([await chosen.arrayBuffer()], chosen.name, { type: /\.(nd)?jsonl?$/i.test(chosen.name) ? "application/json" : "text/csv" });
  // Otherwise choosing the same file again would not count as a change.
  target.value = "";
  redraw();
}

/** @param {string} path @param {boolean} dryRun */
async function send(path, dryRun) {
  const sent = /** @type {File} */ (file);
  run = undefined;
  /** @type {ImportResult} */
  const result = await upload(`${path}&dry_run=${dryRun}`, sent).catch((error) => {
    // A reply that rejects some rows still says what became of the others.
    if (error instanceof Refusal && "applied" in error.reply) return error.reply;
    throw error;
  });
  run = { file: sent, path, dryRun, result, shownRows: rowsAtOnce };
  if (result.error) throw new Error(result.error);
  const rejected = result.rejected.length + (result.moreRejected ?? 0);
  const totals = [
    `${count(result.applied)} ${dryRun ? "to apply" : "applied"}`,
    result.removed && `${count(result.removed)} ${dryRun ? "to remove" : "removed"}`,
    `${count(result.ignored)} unchanged`,
    `${count(rejected)} rejected`,
  ].filter(Boolean).join(", ");
  const text = dryRun ? `Nothing is written yet: ${totals}.` : `Imported: ${totals}.`;
  if (rejected > 0) throw new Error(text);
  return text;
}

/** @param {NonNullable<typeof run>} shown */
function report(shown) {
  const { result: { notes = [], rejected, moreRejected, changes = [], moreChanges }, shownRows } = shown;
  function onclick() {
    shown.shownRows += rowsAtOnce;
    redraw();
  }
  /** @param {unknown[]} rows @param {number | undefined} unlisted */
  const rest = (rows, unlisted) => (rows.length > shownRows
    ? h("div.actions", {}, h("button", { onclick }, "Show more"), h("small", {}, `${count(shownRows)} of ${count(rows.length + (unlisted ?? 0))} are shown.`))
    : unlisted ? h("small", {}, `${count(unlisted)} more are not listed.`) : null);
  return [
    notes.map((text) => note("busy", text)),
    rejected.length > 0 && card("Rejected rows", h("small", {}, "These are left out."),
      table(["Row", "Id", "Reason*"], rejected.slice(0, shownRows).map(({ row, index, id, error }) => ({ cells: [row ?? index + 1, id, error] }))),
      rest(rejected, moreRejected)),
    changes.length > 0 && card("What would change", null,
      table(["Id", "Field", "From*", "To*"], changes.slice(0, shownRows).map(({ id, storeView, field, from, to }) => ({
        cells: [[h("code", {}, id), storeView && h("small", {}, storeView)], h("code", {}, field), shownValue(from), shownValue(to)],
      }))),
      rest(changes, moreChanges)),
  ];
}
