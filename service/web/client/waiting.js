// @ts-check

const FIRST_BACKOFF_MS = 125;
const MAX_BACKOFF_MS = 3_000;

/** The first retry is at once, since a Nope window will not wait. @param {number} retries so far */
export const backoffMs = (retries) =>
  retries && Math.min(FIRST_BACKOFF_MS * 2 ** retries, MAX_BACKOFF_MS) * (0.75 + Math.random() / 2);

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
