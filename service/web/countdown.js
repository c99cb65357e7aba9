// The countdown.

import { h } from "./dom.js";

const TICK_MS = 100;

export function countdown(prompt) {
  return h(
    "div.countdown",
    { key: "countdown", role: "timer", "aria-label": "Time left", "data-prompt": prompt?.id },
    h("svg", { viewBox: "0 0 40 40", "aria-hidden": true }, ring("track"), ring("left")),
    h("span"),
  );
}

const ring = (name) => h("circle", { class: name, cx: 20, cy: 20, r: 17.5, pathLength: 1 });

/** Gives a function to call with each new view. */
export function runCountdown(root, signal, game) {
  function paint() {
    const dial = root.querySelector(".countdown");
    const leftMs = game.timeLeftMs;
    if (!dial || leftMs === null) return;
    const { prompt, ready_check, check_in } = game.view;
    const { deadline_ms, since_ms = game.events.at(-1).at_ms } = prompt ?? ready_check ?? check_in;
    dial.style.setProperty("--left", Math.min(1, leftMs / (deadline_ms - since_ms)));
    dial.toggleAttribute("data-urgent", leftMs < 5_000);
    dial.lastChild.textContent = figure(Math.ceil(leftMs / 1_000));
  }

  const timer = setInterval(paint, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  return paint;
}

function figure(seconds) {
  if (seconds < 60) return seconds;
  if (seconds < 3_600) return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3_600)} h` : `${Math.floor(seconds / 86_400)} d`;
}
