// @ts-check
// The one guard against second, late and held presses. A button answers only to a press that began after it
// had stood still, with the same words and `data-for`, for a moment. One that wakes after a moment of being
// disabled answers at once, since no press can be meant for what it was. `data-safe` opts out.

// Longer than a double tap, and than it takes to stop a finger that is already on its way.
const SETTLE_MS = 600;
const STILL_PX = 8;
const GUARDED = "button:not([data-safe])";

/** @type {WeakMap<Element, number>} */
const settledAt = new WeakMap();
let pointerMs = 0;
/** @type {number | null} */
let keyMs = null;

/** @param {ParentNode} [within] */
const guarded = (within = document) => [...within.querySelectorAll(GUARDED)];

/** @param {Element} control */
function standing(control) {
  const { x, y, width } = control.getBoundingClientRect();
  const meaning = `${control.getAttribute("data-for")} ${control.textContent}`;
  return { edges: [x, y, x + width], meaning: control.matches(":disabled") ? null : meaning };
}

/** Makes a change to the page, and holds each button that it adds, moves or rewords. @param {() => void} change */
export function steadily(change) {
  const before = new Map(guarded().map((control) => [control, standing(control)]));
  change();
  const changed = guarded().filter((control) => {
    const [was, is] = [before.get(control), standing(control)];
    if (!was || is.edges.some((px, at) => Math.abs(px - was.edges[at]) > STILL_PX)) return true;
    if (was.meaning !== null) return was.meaning !== is.meaning;
    // A press that began before it woke is still not for it.
    if (is.meaning !== null && !control.hasAttribute("aria-disabled"))
      settledAt.set(control, performance.now());
    return false;
  });
  hold(changed);
}

/** By default every button, as when whatever covered them has gone. */
export function hold(controls = guarded()) {
  if (!controls.length) return;
  const untilMs = performance.now() + SETTLE_MS;
  for (const control of controls) {
    settledAt.set(control, untilMs);
    control.setAttribute("aria-disabled", "true");
  }
  setTimeout(() => {
    for (const each of controls) if (settledAt.get(each) === untilMs) each.removeAttribute("aria-disabled");
  }, SETTLE_MS);
}

/** Keyboard shortcuts and Enter in a field come here too, as clicks. @param {MouseEvent} event */
function judge(event) {
  const control = event.target instanceof Element && event.target.closest(GUARDED);
  if (!control) return;
  const beganMs = event.detail ? pointerMs : (keyMs ?? event.timeStamp);
  // After a press that counts, its double does not. One that is ignored holds nothing further.
  if (beganMs >= (settledAt.get(control) ?? 0)) return hold();
  event.preventDefault();
  event.stopImmediatePropagation();
  control.setAttribute("data-ignored", "");
  setTimeout(() => control.removeAttribute("data-ignored"), SETTLE_MS);
}

/** Someone who is filling in a form has seen its buttons. @param {Event} event */
function release({ target }) {
  const form = target instanceof Element && target.closest("form");
  for (const control of form ? guarded(form) : []) {
    settledAt.delete(control);
    control.removeAttribute("aria-disabled");
  }
}

/** @param {KeyboardEvent} event */
function noteKey(event) {
  if (!event.repeat) keyMs = event.timeStamp;
  else if (event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
}

/** Not at once, since Space clicks just after it comes up. @param {KeyboardEvent} event */
function forgetKey({ timeStamp }) {
  setTimeout(() => {
    if (keyMs !== null && keyMs <= timeStamp) keyMs = null;
  });
}

addEventListener("pointerdown", (event) => (pointerMs = event.timeStamp), true);
addEventListener("keydown", noteKey, true);
addEventListener("keyup", forgetKey, true);
addEventListener("click", judge, true);
addEventListener("input", release, true);
