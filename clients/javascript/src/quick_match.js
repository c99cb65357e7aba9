// @ts-check
// What quick match asks of a client: that its player is there, and that it asks again when a table is closed.

import { playerOf } from "./moves.js";

/** @import { GameEvent, Schemas, View } from "./types.js" */

const REASONS = ["requeue", "not_ready"];
// Someone who comes to the table later than this, or than a turn's length, is no longer waiting.
const RECENT_MS = 60_000;
// From here up, players are dealt in whether or not they are there.
const SLOW_TURN_MS = 15 * 60_000;

/** Whether the player waits at a table that takes a connection for a sign of life. @param {View | null} view */
export const needsPresence = (view) =>
  Boolean(view?.quick_match && view.you && view.status === "lobby" && view.options.turn_ms < SLOW_TURN_MS);

/**
 * The terms to ask with again, or null if this table has not ended that way.
 * @param {View | null} view @param {GameEvent[]} events @returns {Schemas["QuickMatch"] | null}
 */
export function requeueTerms(view, events) {
  const [last, player] = [events.at(-1), playerOf(view)];
  if (!view?.quick_match || !player || last?.type !== "game_cancelled") return null;
  const { max_players, rated, rules_version, options, server_time_ms } = view;
  const isRecent = server_time_ms - last.at_ms <= Math.max(RECENT_MS, options.turn_ms);
  if (!REASONS.includes(last.data.reason) || !isRecent) return null;
  let [satMs, bots_after_ms] = [events[0].at_ms, /** @type {number | null} */ (null)];
  for (const { type, data, at_ms } of events) {
    if (type === "player_joined" && data.player_id === player) [satMs, bots_after_ms] = [at_ms, null];
    if (type === "bots_requested" && data.player_id === player) bots_after_ms = data.after_ms;
  }
  // The time already waited counts.
  bots_after_ms &&= Math.max(0, bots_after_ms - (last.at_ms - satMs));
  return /** @type {Schemas["QuickMatch"]} */ ({ max_players, rated, rules_version, options, bots_after_ms });
}
