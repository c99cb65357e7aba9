// Small parts that every page uses.

import { Problem, explain } from "./api.js";
import { h, render } from "./dom.js";

const TOAST_MS = 6_000;
let toastTimer;

export function toast(message) {
  const place = document.getElementById("toast");
  render(place, message && h("p", message));
  clearTimeout(toastTimer);
  if (message) toastTimer = setTimeout(toast, TOAST_MS);
}

const working = new WeakSet();

/** A handler that shows a refusal, and ignores a second press while the first is at work. */
export function task(work) {
  return async (event) => {
    event.preventDefault();
    const control = event.currentTarget;
    const shown = event.submitter ?? control;
    if (working.has(control)) return;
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

export const button = (label, work, look = "") =>
  h(`button.${look}`, { type: "button", onclick: task(work) }, label);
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
  render(dialog, [
    h("h2", question),
    h("p", consequence),
    h("div.row", answer("Cancel", ""), answer(verb, "yes", "primary")),
  ]);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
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

/** A list that is fetched a page at a time. `more()` is its button, while there is more. */
export async function paged(api, path, query, onChange) {
  let cursor = null;
  const items = [];
  async function load() {
    const page = await api.get(path, { ...query, cursor });
    items.push(...page.items);
    cursor = page.next_cursor;
  }
  await load();
  return { items, more: () => cursor && button("Show more", () => load().then(onChange), "quiet") };
}
