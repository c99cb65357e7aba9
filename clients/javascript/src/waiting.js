// @ts-check

const FIRST_BACKOFF_MS = 125;
const MAX_BACKOFF_MS = 3_000;
const CHECK_EVERY_MS = 200;

/**
 * The first retry is at once, since a Nope window will not wait, unless the server asked for time. Those
 * whom it turned away together do not come back together.
 * @param {number} retries so far @param {number} askedMs from `Retry-After`
 */
export const backoffMs = (retries, askedMs) =>
  Math.max(askedMs, retries && Math.min(FIRST_BACKOFF_MS * 2 ** retries, MAX_BACKOFF_MS) * 0.75) *
  (1 + Math.random() / 2);

/** Ends early if `signal` aborts. @param {number} ms @param {AbortSignal} [signal] @returns {Promise<void>} */
export function pause(ms, signal) {
  return new Promise((resolve) => {
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", end);
    function end() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    }
  });
}

/**
 * Rejects when `signal` aborts. Node's fetch may never settle once a connection is reset, even if aborted.
 * @template T @param {Promise<T>} work @param {AbortSignal} signal @returns {Promise<T>}
 */
export function unlessAborted(work, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Waits until `condition` holds or `signal` aborts. @param {() => boolean} condition @param {AbortSignal} [signal] */
export async function until(condition, signal) {
  while (!condition() && !signal?.aborted) await pause(CHECK_EVERY_MS, signal);
}

/** Gives what `work` does, or null after `ms`. @template T @param {number} ms @param {Promise<T>} work */
export function within(ms, work) {
  const timer = new AbortController();
  return Promise.race([work, pause(ms, timer.signal).then(() => null)]).finally(() => timer.abort());
}

/** A controller that also aborts when `signal` does. Abort it when done. @param {AbortSignal} [signal] */
export function linkedTo(signal) {
  const controller = new AbortController();
  const abort = () => controller.abort();
  signal?.addEventListener("abort", abort);
  controller.signal.addEventListener("abort", () => signal?.removeEventListener("abort", abort));
  if (signal?.aborted) abort();
  return controller;
}
