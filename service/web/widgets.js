// Small parts that every page uses.

import { Problem, explain } from "./api.js";
import { h, render } from "./dom.js";
import { hold, steadily } from "./presses.js";

const TOAST_MS = 6_000;
let toastTimer;

export function toast(message) {
  const place = document.getElementById("toast");
  render(place, message && h("p", message));
  clearTimeout(toastTimer);
  if (message) toastTimer = setTimeout(toast, TOAST_MS);
}

const working = new WeakSet();

/** A handler that shows a refusal, and does not start again while it is at work. */
export function task(work) {
  return async (event) => {
    event.preventDefault();
    const control = event.currentTarget;
    const shown = event.submitter ?? control;
    if (working.has(control)) return toast("Still sending the last one. One moment.");
    working.add(control);
    shown.setAttribute("aria-busy", true);
    try {
      await work(control instanceof HTMLFormElement ? fieldsOf(control, event.submitter) : undefined);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      toast(explain(error));
    } finally {
      working.delete(control);
      shown.removeAttribute("aria-busy");
    }
  };
}

const fieldsOf = (form, submitter) => Object.fromEntries(new FormData(form, submitter));

/** With no `work` it is disabled, and keeps its place. */
export const button = (label, work, look = "") =>
  h(`button.${look}`, { type: "button", disabled: !work, onclick: task(work) }, label);
/** A button that changes nothing for good, and so needs no guard. */
export const control = (label, work, look = "", name = "") =>
  h(`button.${look}`, { type: "button", "data-safe": true, "aria-label": name || null, onclick: task(work) }, label);
export const tick = (label, state) => h("label.tick", h("input", state), label);
export const link = (label, href, look = "") => h(`a.button.${look}`, { href }, label);
export const field = (label, control) => h("label.field", h("span", label), control);
export const pill = (label, tone = "") => h(`span.pill.${tone}`, label);
export const panel = (title, ...content) => h("section.panel", h("h2", title), content);

/** Radio buttons drawn as chips. `options` is a list of [value, label]. */
export function choices(legend, name, options, chosen, onChoose) {
  const chip = ([value, label]) => {
    const state = { checked: value === chosen, onchange: () => onChoose(value) };
    const input = h("input", { type: "radio", name, required: true, value, ...state });
    return h("label", { key: value }, input, h("span", label));
  };
  return h("fieldset.choices", { key: name }, h("legend", legend), options.map(chip));
}

export function confirmed(question, consequence, verb) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  const answer = (label, value, look) => button(label, () => dialog.close(value), look);
  dialog.setAttribute("aria-label", question);
  const abandon = () => dialog.close("");
  steadily(() => {
    render(dialog, [
      h("h2", question),
      h("p", consequence),
      h("div.row", answer("Cancel", ""), answer(verb, "yes", "primary")),
    ]);
    dialog.showModal();
  });
  addEventListener("hashchange", abandon);
  return new Promise((resolve) => {
    dialog.onclose = () => {
      removeEventListener("hashchange", abandon);
      hold();
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast("Link copied.");
  } catch {
    // Plain http has no clipboard API, but a copy command still works there.
    const fill = (event) => {
      event.preventDefault();
      event.clipboardData.setData("text/plain", text);
    };
    document.addEventListener("copy", fill);
    toast(document.execCommand("copy") ? "Link copied." : `Copy this link: ${text}`);
    document.removeEventListener("copy", fill);
  }
}

/** Keys that work anywhere on the page, except while typing or in a dialog. */
export function shortcuts(signal, handlerOf) {
  const listener = (event) => {
    const typing = event.target.closest("textarea, select, dialog, input:not([type=range], [type=radio])");
    const handler = !typing && !event.ctrlKey && !event.metaKey && !event.altKey && handlerOf(event);
    if (!handler) return;
    event.preventDefault();
    handler();
  };
  addEventListener("keydown", listener, { signal });
}

/** A list that is fetched a page at a time. `refresh()` reads again as many pages as have been asked for. */
export function paged(api, path, query, onChange) {
  let [cursor, pages, latest] = [null, 1, null];
  async function refresh() {
    const items = [];
    let next = null;
    latest = items;
    for (let count = 0; count < pages && (next || !count); count++) {
      const page = await api.get(path, { ...query, cursor: next });
      items.push(...page.items);
      next = page.next_cursor;
    }
    if (latest !== items) return;
    [list.items, list.loaded, cursor] = [items, true, next];
    onChange();
  }
  function extend() {
    pages++;
    return refresh();
  }
  const list = { items: /** @type {any[]} */ ([]), loaded: false, refresh, more: () => cursor && control("Show more", extend, "quiet") };
  return list;
}

/** Links to the same page with another query. `options` is a list of [label, address]. */
export function tabs(options, chosen) {
  const tab = ([label, href]) => h("a", { href, "aria-current": label === chosen && "page" }, label);
  return h("div.tabs", options.map(tab));
}
