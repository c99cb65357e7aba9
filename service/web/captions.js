// @ts-check
// Moves in few words, for the felt and the notes. The list of what happened has them in full.

import { h } from "./dom.js";
import { drewKitten, KITTEN } from "./layout.js";
import { cancelledPlay } from "./nopes.js";
import { tell, toneOf } from "./story.js";

/** @import { GameEvent, View } from "./client/index.js" */

/** @param {GameEvent} event @param {View} view @param {GameEvent[]} events */
export function tellBriefly(event, view, events) {
  if (event.type === "nope_window_closed") return cancelledPlay(event, view, events);
  if (event.type === "player_exploded") return tell({ ...event, data: { ...event.data, cards: null } }, view);
  if (event.type === "card_drawn" && drewKitten(event, events))
    return tell({ ...event, secret: { data: { card: KITTEN } } }, view);
  return tell(event, view);
}

/** @param {GameEvent} event */
const isDull = ({ type, data }) =>
  type === "game_finished" || (type === "nope_window_closed" && !data.cancelled);

/**
 * The move that is on the felt, unless the headline tells of it.
 * @param {GameEvent[]} moves @param {number} shownSeq @param {View} view @param {GameEvent[]} events
 */
export function caption(moves, shownSeq, view, events) {
  const move = moves.findLast((event) => event.seq <= shownSeq && !isDull(event));
  const lastLaid = moves.findLast(({ type }) => type === "cards_played" || type === "nope_played");
  if (!move || (view.prompt?.kind === "nope" && move === lastLaid)) return h("p.caption");
  return h("p.caption", h("span", { key: move.seq, class: toneOf(move) }, tellBriefly(move, view, events)));
}
