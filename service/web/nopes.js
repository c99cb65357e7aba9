// @ts-check
// A Nope window in words: who has done what to whom, and what each answer would do.

import { cardName, cardUse, playName } from "./cards.js";
import { playPhrase } from "./story.js";
import { counted, say, seatName } from "./words.js";

/** @import { GameEvent, Schemas, View } from "./client/index.js" */
/** @typedef {Schemas["Play"]} Play */

const COMBINATIONS = ["", "", "It steals a card at random.", "It takes that card, if the hand has one."];

/** The seat that laid the card which the window is for. @param {GameEvent[]} events */
export const lastToLay = (events) =>
  events.findLast((event) => event.type === "cards_played" || event.type === "nope_played")?.data.seat;

/** @param {Play} play */
const nounFor = ({ cards }) => ["", cardName(cards[0]), "Steal", "Demand"][cards.length];

/** @param {Play} play @param {View} view */
function victimOf({ seat, cards, target }, { players }) {
  if (target != null || cards[0] !== "attack") return target;
  const living = players.filter((each) => each.alive);
  return (living.find((each) => each.seat > seat) ?? living[0]).seat;
}

/** @param {Play} play @param {View} view @param {number | null | undefined} me @param {string} your */
function whosePlay(play, view, me, your) {
  const what = play.cards.length === 1 ? playName(play) : nounFor(play).toLowerCase();
  return say`${play.seat === me ? your : say`${seatName(view, play.seat)}'s`} ${what}`;
}

/** The catalogue's sentence for a window's end does not name the play. @param {GameEvent} closing @param {View} view @param {GameEvent[]} events */
export function cancelledPlay(closing, view, events) {
  const play = events.findLast(({ type, seq }) => type === "cards_played" && seq < closing.seq)?.data;
  return say`${whosePlay(/** @type {Play} */ (play), view, view.you?.seat, "Your")} is Noped.`;
}

/** A title and its detail. @param {Play} play @param {View} view @param {GameEvent[]} events @param {number | null} me */
export function windowHeadline(play, view, events, me) {
  /** @param {number} seat */
  const at = (seat) => (seat === me ? "you" : seatName(view, seat));
  /** @param {number} seat @param {string} verb */
  const does = (seat, verb) => (seat === me ? `You ${verb}` : say`${at(seat)} ${verb}s`);
  const { seat, cards, nopes } = play;
  if (!nopes) {
    const effect = cards.length === 1 ? `It reads: “${cardUse(cards[0])}”` : COMBINATIONS[cards.length];
    return [say`${does(seat, "play")} ${playPhrase(play, at)}`, effect];
  }
  const whose = whosePlay(play, view, me, "your");
  return [
    say`${does(lastToLay(events) ?? seat, "Nope")} ${nopes % 2 ? whose : "the Nope"}`,
    say`${counted(nopes, "Nope")}: as it stands, ${nopes % 2 ? "it is cancelled" : say`${whose} goes ahead`}.`,
  ];
}

/**
 * What the two buttons say, and the hint above them. A Nope that would hurt its own player has a `warning`,
 * and takes two steps, so that one press too many cannot lay it.
 * @param {Play} play @param {View} view @param {GameEvent[]} events
 */
export function windowAnswers(play, view, events) {
  const me = view.you?.seat;
  const [noun, cancelled] = [nounFor(play), play.nopes % 2 === 1];
  const [stops, goes] = [`${noun} is cancelled`, `${noun} goes ahead`];
  const saved = cancelled && victimOf(play, view) === me;
  const ownCard = lastToLay(events) === me || (!cancelled && play.seat === me);
  return {
    nope: cancelled ? ["Nope back!", goes] : ["Nope!", stops],
    allow: cancelled ? ["Accept", stops] : ["Allow", goes],
    warning: ownCard ? "Nope my own card" : saved && `Nope back, and take the ${noun}`,
    situation: saved ? "The Nope saves you." : cancelled && play.seat === me && "Your play is Noped.",
  };
}
