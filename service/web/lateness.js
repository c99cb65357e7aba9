// @ts-check
// Signatures, and late and refused actions, placed among a replay's steps.

import { signerOf, takesSignatures } from "./signatures.js";
import { attempt, fieldsOf, refusal } from "./story.js";
import { duration, say, seatName } from "./words.js";

/** @import { GameEvent, Schemas, View } from "./client/index.js" */
/** @typedef {{tone: string, words: unknown}} Note */

/** @param {any} fields of an `action_refused` @param {View} view */
export const refusedWords = (fields, view) =>
  say`${seatName(view, fields.seat)} sends ${attempt(fields)}: refused, ${refusal(fields)}`;

/**
 * By step. A refusal stands at the move that opened the prompt which it answered.
 * @param {GameEvent[]} events @param {GameEvent[]} annex @param {number[]} steps @param {View} view
 * @param {Schemas["Move"][]} moves
 */
export function notesOn(events, annex, steps, view, moves) {
  /** @type {Map<number, Note[]>} */
  const notes = new Map();
  /** @param {number} seq @param {Note} note */
  function add(seq, note) {
    const step = steps.findLast((each) => each <= seq) ?? steps[0];
    notes.set(step, [...(notes.get(step) ?? []), note]);
  }
  if (takesSignatures(view)) for (const move of moves) add(move.seq, signerOf(move, moves, view));
  let deadlineMs = Infinity;
  for (const { seq, at_ms, data } of events) {
    if ("deadline_ms" in data) deadlineMs = data.deadline_ms;
    if (!("by" in data && "seat" in data)) continue;
    if (data.by === "deadline") add(seq, { tone: "late", words: "Timed out" });
    else if (at_ms > deadlineMs && view.options.grace_ms)
      add(seq, { tone: "late", words: `${duration(at_ms - deadlineMs)} late, within the grace` });
  }
  for (const event of annex) {
    if (event.type !== "action_refused") continue;
    const { prompt, game_seq } = event.data;
    add(Math.min(prompt, game_seq), { tone: "refused", words: refusedWords(fieldsOf(event), view) });
  }
  return notes;
}
