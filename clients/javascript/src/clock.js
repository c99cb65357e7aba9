// @ts-check
// The open prompt's time, by the server's clock and a monotonic one. The device's may be set to anything.

/** @import { View } from "./types.js" */

const SAMPLES = 8;

export class PromptClock {
  /** @type {number[]} */
  #offsets = [];
  /** @type {View | null} */
  #view = null;
  #shownMs = 0;

  /** Call it as each view is shown. @param {View} view */
  show(view) {
    if (!this.#view || startOf(view) !== startOf(this.#view)) this.#shownMs = performance.now();
    this.#offsets = [...this.#offsets, view.server_time_ms - performance.now()].slice(-SAMPLES);
    this.#view = view;
  }

  /** How long the prompt has been shown, or null if it is not the open one. @param {number} prompt */
  thinkMs(prompt) {
    return this.#view?.prompt?.id === prompt ? Math.floor(performance.now() - this.#shownMs) : null;
  }

  /** What to count down, or null while no prompt is running. */
  leftMs() {
    // Every reading of the server's clock arrives late, so the latest-looking one is the truest.
    const offsetMs = Math.max(...this.#offsets);
    const wait = this.#view?.ready_check ?? this.#view?.check_in;
    if (wait) return Math.max(0, wait.deadline_ms - offsetMs - performance.now());
    if (this.#view?.status !== "playing" || !this.#view.prompt) return null;
    const { since_ms, deadline_ms } = this.#view.prompt;
    const dueMs = deadline_ms - offsetMs;
    // A prompt that came late gets its time back from the grace, half of which is kept for the way home.
    const delayMs = Math.max(0, this.#shownMs + deadline_ms - since_ms - dueMs);
    return Math.max(0, dueMs + Math.min(delayMs, (this.#view.options.grace_ms ?? 0) / 2) - performance.now());
  }
}

/** Changes with each prompt, and when a pause or an outage starts its clock again. @param {View} view */
export const startOf = ({ prompt }) => `${prompt?.id} ${prompt?.since_ms}`;
