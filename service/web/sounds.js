// @ts-check
// The table's sounds, made in code, and its vibrations. One remembered switch silences both.

import { storage } from "./api.js";
import { Saved } from "./client/saved.js";
import { h } from "./dom.js";

/** @typedef {keyof typeof SOUNDS} Sound */
/** When it starts and how long it lasts, in seconds, and its pitch from start to end. @typedef {[number, number, number, number?]} Note */

const VOLUME = 0.16;
/** @satisfies {Record<string, {wave: OscillatorType | "noise", notes: Note[], buzzMs?: number[]}>} */
const SOUNDS = {
  card: { wave: "noise", notes: [[0, 0.07, 4_000, 900]] },
  shuffle: { wave: "noise", notes: [0, 1, 2, 3, 4, 5].map((each) => [each * 0.055, 0.05, 5_000, 1_500]) },
  nope: { wave: "square", notes: [[0, 0.22, 190, 70]] },
  kitten: { wave: "sawtooth", notes: [[0, 0.45, 900, 480]] },
  defuse: { wave: "sine", notes: tune(0.08, 523, 784, 1_047) },
  explosion: { wave: "noise", notes: [0, 0.02, 0.1].map((at) => [at, 1.1, 1_600, 40]) },
  win: { wave: "triangle", notes: tune(0.13, 523, 659, 784, 1_047, 784, 1_047) },
  end: { wave: "triangle", notes: tune(0.18, 392, 330, 262) },
  turn: { wave: "sine", notes: tune(0.11, 659, 880), buzzMs: [120] },
  window: { wave: "triangle", notes: tune(0.09, 988, 988), buzzMs: [40, 50, 40] },
};

/** @type {Saved<boolean>} */
const settings = new Saved("settings", storage());
/** @type {AudioContext | undefined} */
let audio;

/** @param {number} step @param {number[]} pitches @returns {Note[]} */
function tune(step, ...pitches) {
  return pitches.map((pitch, index) => [index * step, step * 2.5, pitch]);
}

/** @param {Sound} name */
export function playSound(name) {
  if (settings.get("muted") || !audio) return;
  const sound = SOUNDS[name];
  if ("buzzMs" in sound) navigator.vibrate?.(sound.buzzMs);
  // Notes given to a context that is suspended would all sound when it resumes.
  if (audio.state === "running") for (const note of sound.notes) playNote(audio, sound.wave, note);
}

/** @param {AudioContext} audio @param {OscillatorType | "noise"} wave @param {Note} note */
function playNote(audio, wave, [delay, length, pitch, lastPitch = pitch]) {
  const [start, end] = [audio.currentTime + delay, audio.currentTime + delay + length];
  const source = wave === "noise" ? noise(audio, length) : new OscillatorNode(audio, { type: wave });
  const [filter, gain] = [new BiquadFilterNode(audio, { frequency: 2_400 }), new GainNode(audio)];
  const { frequency } = source instanceof OscillatorNode ? source : filter;
  frequency.setValueAtTime(pitch, start).exponentialRampToValueAtTime(lastPitch, end);
  gain.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(0.001, end);
  source.connect(filter).connect(gain).connect(audio.destination);
  source.start(start);
  source.stop(end);
}

/** @param {AudioContext} audio @param {number} seconds */
function noise(audio, seconds) {
  const buffer = audio.createBuffer(1, seconds * audio.sampleRate, audio.sampleRate);
  buffer.copyToChannel(
    Float32Array.from({ length: buffer.length }, () => Math.random() * 4 - 2),
    0,
  );
  return new AudioBufferSourceNode(audio, { buffer });
}

/** @param {() => void} redraw */
export function soundSwitch(redraw) {
  const on = !settings.get("muted");
  function onclick() {
    settings.set("muted", on);
    playSound("turn");
    redraw();
  }
  const label = "Sound and vibration";
  return h(
    "button.sound",
    { type: "button", "data-safe": true, "aria-pressed": on, "aria-label": label, title: label, onclick },
    h(
      "svg",
      { viewBox: "0 0 24 24", "aria-hidden": true },
      h("path", { d: `M3 9h4l5-4v14l-5-4H3Z${on ? "M16 9q2 3 0 6M19 6q4 6 0 12" : "M16 9l6 6m0-6-6 6"}` }),
    ),
  );
}

/** Browsers allow sound and vibration only after a press. */
function wake() {
  if (navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  audio.resume();
}

addEventListener("click", wake, true);
addEventListener("keyup", wake, true);
