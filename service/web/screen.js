// @ts-check
// What a page is given to draw on, for as long as it is the page.

import { Problem, pause } from "./api.js";
import { setTitle } from "./attention.js";
import { h, render } from "./dom.js";
import { feed } from "./feed.js";
import { steadily } from "./presses.js";

/** @typedef {ReturnType<typeof newScreen>} Screen */

const REFRESH_MS = 4_000;
// However much news there is, a page reads no more often than this.
const LEAST_GAP_MS = 500;
const LASTING = ["unauthenticated", "suspended", "forbidden", "not_found"];

/** @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Says it to a screen reader, even if it has just been said. @param {unknown} words */
export function announce(words) {
  render(part("announcer"), h("p", { key: performance.now() }, words));
}

/** @param {AbortSignal} signal @param {() => void} reload */
export function newScreen(signal, reload) {
  const [main, root] = [part("main"), document.createElement("div")];
  main.replaceChildren(root);

  /** @param {boolean} stale */
  function setStale(stale) {
    if (signal.aborted) return;
    root.classList.toggle("stale", stale);
    render(
      part("link"),
      stale && h("p.notice", navigator.onLine ? "Connection lost." : "You are offline.", " Reconnecting…"),
    );
  }
  setStale(false);

  return {
    root,
    signal,
    setStale,
    reload: () => signal.aborted || reload(),
    go: (/** @type {string} */ hash) => signal.aborted || location.assign(hash),

    /** @param {string} title @param {unknown} content */
    show(title, content) {
      if (signal.aborted) return;
      const focused = document.activeElement;
      setTitle(title);
      steadily(() => render(root, content));
      // If the focused control has gone, the keyboard carries on from nearby and not from the top.
      if (focused?.isConnected && !focused.matches(":disabled")) return;
      /** @type {HTMLElement} */ (root.querySelector("[data-anchor]") ?? main).focus({ preventScroll: true });
    },

    /**
     * Calls `refresh` every few seconds, and when there is news, until the page is left. One that may
     * yet succeed leaves the page as it was, and marks it stale.
     * @param {() => Promise<unknown>} refresh
     */
    async keepFresh(refresh, atOnce = false) {
      let woken = new AbortController();
      const wake = () => woken.abort();
      feed.addEventListener("news", wake, { signal });
      document.addEventListener("visibilitychange", wake, { signal });
      signal.addEventListener("abort", wake);
      for (let due = atOnce; !signal.aborted; due = !document.hidden) {
        woken = new AbortController();
        // A request is retried for a while before it fails.
        const slow = setTimeout(setStale, REFRESH_MS, true);
        try {
          if (due) await refresh();
          setStale(false);
        } catch (error) {
          if (!(error instanceof Problem) || LASTING.includes(error.code ?? "")) throw error;
          setStale(true);
        } finally {
          clearTimeout(slow);
        }
        await Promise.all([pause(REFRESH_MS, woken.signal), pause(LEAST_GAP_MS, signal)]);
      }
    },
  };
}
