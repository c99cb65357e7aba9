// @ts-check
// What happened to the player in a game that they were not looking at.

import { gamePath, Problem } from "./api.js";

/** @import { Client, GameEvent, Update, View } from "./client/index.js" */
/** @import { Summary } from "./feed.js" */
/** With no event, the player has lost their seat. @typedef {{at_ms: number, game: Summary, event?: GameEvent, view?: View}} Missed */

/** @param {GameEvent} event @param {number | undefined} me @param {boolean} isOpen */
function befell({ type, data }, me, isOpen) {
  if (type === "game_paused" || type === "game_resumed") return true;
  // Only the table's own page asks quick match again, and only once it shows.
  if (type === "game_cancelled") return data.reason === "requeue" ? isOpen : data.reason !== "empty";
  const unasked =
    type === "player_forfeited" || type === "player_exploded" || ("by" in data && data.by === "deadline");
  return unasked && "seat" in data && data.seat === me;
}

/**
 * The latest such thing between two summaries of a game, or null.
 * @param {Client} api @param {string} playerId @param {Summary} before @param {Summary} game
 * @param {boolean} isOpen whether this tab, though hidden, is at that table @returns {Promise<Missed | null>}
 */
export async function missedIn(api, playerId, before, game, isOpen) {
  /** @param {Summary} summary */
  const seatIn = (summary) => summary.players.find((each) => each.player_id === playerId);
  const [was, is, at_ms] = [seatIn(before), seatIn(game), game.updated_ms];
  if (!is) return before.waiting_for_you ? { at_ms, game: before } : null;
  if (!before.waiting_for_you && before.status === game.status && was?.place === is.place) return null;
  try {
    /** @type {Update} */
    const { events, view } = await api.get(`${gamePath(game.id)}/events`, { after: before.version });
    const event = events.findLast((each) => befell(each, view.you?.seat, isOpen));
    return event ? { at_ms, game, event, view } : null;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return null;
  }
}
