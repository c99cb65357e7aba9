// @ts-check
// A table's terms: choosing its clocks, and showing them.

import { h } from "./dom.js";
import { field, pill } from "./widgets.js";
import { duration } from "./words.js";

/** @import { Schemas } from "./client/index.js" */
/** @import { Draft } from "./drafts.js" */

const [SECOND, MINUTE, HOUR] = [1_000, 60_000, 3_600_000];
// The other two clocks keep step with the turn's, until they are set by hand.
const PACES = [
  { turn_ms: 15 * SECOND, nope_ms: 3 * SECOND, choice_ms: 10 * SECOND },
  { turn_ms: 30 * SECOND, nope_ms: 5 * SECOND, choice_ms: 15 * SECOND },
  { turn_ms: MINUTE, nope_ms: 5 * SECOND, choice_ms: 20 * SECOND },
  { turn_ms: 5 * MINUTE, nope_ms: 30 * SECOND, choice_ms: 2 * MINUTE },
  { turn_ms: HOUR, nope_ms: 10 * MINUTE, choice_ms: 30 * MINUTE },
  { turn_ms: 24 * HOUR, nope_ms: 4 * HOUR, choice_ms: 12 * HOUR },
];
const FURTHER = { turn_ms: [], nope_ms: [10 * SECOND, 2 * MINUTE], choice_ms: [MINUTE] };

/** Whether the server deals in players who are not there. @param {{options: Schemas["Options"]}} game */
export const isSlow = ({ options }) => options.turn_ms >= 15 * MINUTE;

/** @param {Draft} form */
export function clocksOf(form) {
  const pace = PACES.find(({ turn_ms }) => turn_ms === Number(form.get("turn_ms"))) ?? PACES[2];
  /** @param {keyof typeof pace} name */
  const chosen = (name) => Number(form.get(name) ?? pace[name]);
  return { turn_ms: pace.turn_ms, nope_ms: chosen("nope_ms"), choice_ms: chosen("choice_ms") };
}

/** @param {string} label @param {object} state @param {number[]} values @param {(value: number) => string} [words] */
export const select = (label, state, values, words = String) =>
  field(
    label,
    h(
      "select",
      state,
      values.map((value) => h("option", { value }, words(value))),
    ),
  );

/** @param {Draft} form */
export function clockFields(form) {
  /** @param {string} label @param {keyof typeof FURTHER} name */
  function clock(label, name) {
    const values = [...new Set([...PACES.map((pace) => pace[name]), ...FURTHER[name]])].sort((a, b) => a - b);
    return select(label, form.text(name, `${clocksOf(form)[name]}`), values, duration);
  }
  return [
    h("div.fields", clock("A turn", "turn_ms"), clock("A Nope", "nope_ms"), clock("A choice", "choice_ms")),
    h("p.muted", "A choice is giving a card for a Favor, or hiding a Kitten."),
  ];
}

/** @param {{options: Schemas["Options"]}} game */
export const clocks = ({ options }) => [
  `${duration(options.turn_ms)} a turn`,
  `${duration(options.nope_ms)} to Nope`,
  `${duration(options.choice_ms)} to choose`,
];

/** @param {{options: Schemas["Options"], rated?: boolean}} game */
export function terms(game) {
  const { options } = game;
  const items = [
    ...clocks(game),
    options.special_combos ? "Any pair or triple" : "Pairs of cats only",
    !options.early_close && "Nope windows run in full",
    options.deal === "booklet" && "Spare Defuses may be dealt",
    !options.grace_ms && "No grace for slow links",
    !options.ready_check && "No sealed seeds",
  ];
  return h(
    "p.row.tight",
    game.rated && pill("Rated", "hot"),
    items.filter(Boolean).map((each) => pill(each)),
  );
}
