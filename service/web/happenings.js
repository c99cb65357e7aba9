// @ts-check
// What has happened to the player: the moves that they have yet to see, and the cards that are new.

import { storage } from "./api.js";
import { Saved } from "./client/saved.js";

/** @import { GameEvent } from "./client/index.js" */

/** The last event that has been seen, by game. @type {Saved<number>} */
const seen = new Saved("seen", storage());

/** @param {string} gameId @param {GameEvent[]} events */
export const markSeen = (gameId, events) => seen.set(gameId, events.length);

/** Notes that this device has shown the game in play. @param {string} gameId */
export const markFollowed = (gameId) => wasFollowed(gameId) || seen.set(gameId, 0);

/** @param {string} gameId */
export const wasFollowed = (gameId) => seen.get(gameId) !== null;

/** @param {string} gameId */
export const seenUpTo = (gameId) => seen.get(gameId) ?? 0;

/** Oldest first. @param {string} gameId @param {GameEvent[]} events @param {number} me */
export function unseen(gameId, events, me) {
  const since = seenUpTo(gameId);
  /** @type {number | null} */
  let playing = null;
  /** @param {GameEvent} event */
  function concernsMe({ type, data }) {
    if (type === "cards_played") playing = data.seat;
    if (type === "nope_window_closed") return data.cancelled && playing === me;
    if (type === "player_exploded" || type === "player_forfeited") return data.seat === me;
    if (type === "card_given" && data.to === me) return true;
    if (type === "card_stolen" || type === "card_demanded" || type === "play_fizzled")
      return data.seat === me || data.target === me;
    return "seat" in data && data.seat === me && "by" in data && data.by === "deadline";
  }
  return events.filter((event) => concernsMe(event) && event.seq > since);
}

/** The cards gained with the player's last draw and since, each with its event. @param {GameEvent[]} events @param {number} me */
export function gains(events, me) {
  /** @type {Map<string | undefined, number>} */
  const gained = new Map();
  for (const { type, seq, data, secret } of events) {
    if (type === "card_drawn" && data.seat === me) gained.clear();
    if ((type === "card_drawn" || type === "card_stolen") && data.seat === me)
      gained.set(secret?.data.card, seq);
    if (type === "card_given" && data.to === me) gained.set(secret?.data.card, seq);
    if (type === "card_demanded" && data.seat === me && data.hit) gained.set(data.named, seq);
  }
  return gained;
}
