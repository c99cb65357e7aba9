// @ts-check
// What has been typed or chosen in a form. It outlasts redraws, other pages and a reload, until it is sent.

import { storage } from "./api.js";
import { Saved } from "./client/saved.js";

/** @typedef {ReturnType<typeof draft>} Draft */

const KIND = "drafts";
const tab = storage(true);
/** @type {Saved<Record<string, any>>} */
const saved = new Saved(KIND, tab);

/** @param {string} key @param {Record<string, any>} [usual] @param {() => unknown} [onChange] */
export function draft(key, usual = {}, onChange) {
  /** @param {string} name */
  const get = (name) => saved.get(key)?.[name] ?? usual[name];
  /** @param {string} name @param {unknown} value */
  function set(name, value) {
    saved.set(key, { ...saved.get(key), [name]: value });
    onChange?.();
  }
  return {
    get,
    set,
    clear: () => saved.set(key, {}),
    /** The properties of a field or a select. @param {string} name */
    text: (name, fallback = "") => ({
      name,
      value: get(name) ?? fallback,
      oninput: (/** @type {any} */ event) => set(name, event.target.value),
    }),
    /** The properties of a checkbox. @param {string} name */
    tick: (name) => ({
      name,
      type: "checkbox",
      checked: Boolean(get(name)),
      oninput: (/** @type {any} */ event) => set(name, event.target.checked),
    }),
  };
}

/** The next person at this tab must not find them. */
export function forgetDrafts() {
  for (const key of Object.keys(tab ?? {})) if (key.startsWith(`ninelives.${KIND}`)) tab?.removeItem(key);
}
