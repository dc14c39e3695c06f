// The one loop that keeps the open page's data current, and knows when it is not.

const [shortestPause, longestPause] = [1500, 4000];
const staleAfter = 10_000;
const giveUpAfter = 30_000;

export const live = {
  /** @type {unknown} The latest answer, or undefined before the first. */
  data: undefined,
  /** When that answer came, or else when the page was opened. */
  since: Date.now(),
  /** @type {Error | undefined} Why the latest attempt failed. */
  error: undefined,
  /** The address has changed, and data is still for the one before. */
  behind: false,
  /** Age counts as well as failure, because a frozen server gives no error. */
  get stale() {
    return Boolean(this.error) || Date.now() - this.since > staleAfter;
  },
};

/** @typedef {(signal: AbortSignal) => Promise<unknown>} Loader */

/** @type {Loader | undefined} */
let load;
let attempt = new AbortController();
let timer = 0;

export const redraw = () => dispatchEvent(new Event("redraw"));

/**
 * Keeps live.data equal to what loader gives. With keepData the old answer stays until the new one comes.
 * @param {Loader | undefined} loader
 */
export function follow(loader, keepData = false) {
  load = loader;
  Object.assign(live, keepData ? { behind: true } : { data: undefined, since: Date.now(), error: undefined, behind: false });
  void refresh();
  redraw();
}

/** Loads now, in place of any attempt under way, and then again after each pause. A hidden tab asks nothing. */
export async function refresh() {
  clearTimeout(timer);
  attempt.abort();
  if (!load || document.hidden) return;
  const { signal } = (attempt = new AbortController());
  const began = Date.now();
  const outcome = await load(AbortSignal.any([signal, AbortSignal.timeout(giveUpAfter)])).then(
    (data) => ({ data, since: Date.now(), error: undefined, behind: false }),
    (error) => ({ error }),
  );
  if (signal.aborted) return;
  Object.assign(live, outcome);
  // A server that is slow to answer is asked less often.
  timer = window.setTimeout(refresh, Math.min(Math.max(2 * (Date.now() - began), shortestPause), longestPause));
  redraw();
}

document.addEventListener("visibilitychange", refresh);
setInterval(redraw, 1000);
