// The replay's slider, buttons and keys. `steps` are the numbers of the events that it stops at.

import { h } from "./dom.js";
import { toneOf } from "./story.js";
import { instant } from "./words.js";

const ICONS = {
  First: "M6 5v14M18 5l-8 7 8 7",
  Previous: "M15 5l-8 7 8 7",
  Next: "M9 5l8 7-8 7",
  Last: "M18 5v14M6 5l8 7-8 7",
};

export const before = (seqs, at) => seqs.findLast((seq) => seq < at);
export const after = (seqs, at) => seqs.find((seq) => seq > at);

/** It stays focusable at the end of the line, so the keyboard keeps its place. */
export function stepButton(icon, label, seq, go) {
  const drawing = h("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[icon] }));
  const props = { type: "button", "data-safe": true, title: label, "aria-label": label, "aria-disabled": seq == null };
  return h("button.icon", { ...props, onclick: () => go(seq) }, drawing);
}

export function stepKeys({ key, target }, steps, windows, at, go) {
  // Among radio buttons the arrows choose.
  if (target.type === "radio" && key.startsWith("Arrow")) return null;
  const targets = new Map([
    ["ArrowLeft", before(steps, at)],
    ["ArrowRight", after(steps, at)],
    ["Home", steps[0]],
    ["End", steps.at(-1)],
    ["[", before(windows, at)],
    ["]", after(windows, at)],
  ]);
  return targets.has(key) && (() => go(targets.get(key)));
}

export const noteLine = ({ tone, words }) => h("span.note", { class: tone }, words);

export function timeline({ events, disputes }, steps, notes, at, sentence, go) {
  const disputed = new Set(disputes.map((each) => each.seq));
  const mark = (seq, index) => {
    const tone = disputed.has(seq) ? "disputed" : toneOf(events[seq - 1]);
    const tones = [tone, ...new Set(notes.get(seq)?.map((note) => note.tone))].filter((each) => each !== "signer");
    return tones.map((each) => each && h("i", { class: each, "--at": index / Math.max(1, steps.length - 1) }));
  };
  const slider = h("input", {
    type: "range",
    max: steps.length - 1,
    value: steps.findLastIndex((seq) => seq <= at),
    "aria-label": "Moment",
    "aria-valuetext": `Event ${at} of ${events.length}`,
    oninput: (event) => go(steps[event.target.valueAsNumber]),
  });
  const signer = notes.get(at)?.find(({ tone }) => tone === "signer" || tone === "odd");
  const [previous, next] = [before(steps, at), after(steps, at)];
  const keys = h(
    "span.keys",
    h("kbd", "←"),
    h("kbd", "→"),
    " step ",
    h("kbd", "["),
    h("kbd", "]"),
    " Nope windows",
  );
  return h(
    "div.timeline",
    h(
      "div.now",
      h("p", { role: "status" }, sentence, signer && noteLine(signer)),
      h("small", `Event ${at} of ${events.length} · ${instant(events[at - 1].at_ms)}`, keys),
    ),
    h(
      "div.steps",
      stepButton("First", "First move", previous && steps[0], go),
      stepButton("Previous", "Previous move", previous, go),
      stepButton("Next", "Next move", next, go),
      stepButton("Last", "Last move", next && steps.at(-1), go),
    ),
    h("div.scrub", h("div.marks", { "aria-hidden": true }, steps.map(mark)), slider),
  );
}
