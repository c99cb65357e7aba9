// @ts-check
// Where the face-up cards lie after some of a game's events. The felt trails the view while moves are animated.

/** @import { GameEvent } from "./client/index.js" */

/**
 * @typedef {object} Layout
 * @property {{card: string, seat: number}[]} open The play and its Nopes, or a Kitten and its Defuse.
 * @property {string[]} discards
 * @property {string[]} foreseen What the viewer's See the Future showed, until the next card moves.
 * @property {boolean} exploded Whether the last card to move put someone out.
 */

export const KITTEN = "exploding_kitten";
const AFTER_A_DRAW = ["turn_opened", "kitten_defused", "player_exploded"];

/** Whether a draw was of a Kitten, which everyone learns from what follows it. @param {GameEvent} draw @param {GameEvent[]} events */
export function drewKitten(draw, events) {
  const next = events.find(({ seq, type }) => seq > draw.seq && AFTER_A_DRAW.includes(type));
  return next?.type === "kitten_defused" || next?.type === "player_exploded";
}

/** @param {GameEvent[]} events @param {number} [lastSeq] @returns {Layout} */
export function layoutOf(events, lastSeq = events.length) {
  /** @type {Layout} */
  const felt = { open: [], discards: [], foreseen: [], exploded: false };
  function sweep() {
    for (const { card } of felt.open.splice(0)) if (card !== KITTEN) felt.discards.push(card);
  }
  for (const event of events.slice(0, lastSeq)) {
    const { type, data, secret } = event;
    if (type === "cards_played" || type === "card_drawn") [felt.foreseen, felt.exploded] = [[], false];
    switch (type) {
      case "cards_played":
        felt.open = data.cards.map((card) => ({ card, seat: data.seat }));
        break;
      case "card_drawn":
        if (drewKitten(event, events)) felt.open = [{ card: KITTEN, seat: data.seat }];
        break;
      case "nope_played":
      case "kitten_defused":
        felt.open.push({ card: type === "nope_played" ? "nope" : "defuse", seat: data.seat });
        break;
      case "future_seen":
        felt.foreseen = secret?.data.cards ?? [];
        break;
      case "player_exploded":
      case "player_conceded":
      case "player_forfeited":
        if (felt.open[0]?.seat === data.seat) sweep();
        felt.discards.push(...data.cards);
        felt.exploded = type === "player_exploded";
        break;
      case "nope_window_closed":
      case "kitten_placed":
      case "game_finished":
        sweep();
    }
  }
  return felt;
}
