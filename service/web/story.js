// The game in plain sentences, from whatever the server has left of each event.

import { catalogue } from "./api.js";
import { cardName, playName, readable } from "./cards.js";
import { h } from "./dom.js";
import { lookUp } from "./lookups.js";
import { duration, nameAmong, named, say } from "./words.js";

/** Bookkeeping, which a list of the moves leaves out. */
const QUIET = new Set([
  "seed_added",
  "seed_sealed",
  "seed_revealed",
  "seed_withheld",
  "roll_called",
  "ready_check_opened",
  "move_signed",
  "hand_dealt",
  "pile_dealt",
  "turn_opened",
  "nope_window_opened",
]);
const TONES = {
  cards_played: "play",
  nope_played: "nope",
  kitten_defused: "saved",
  player_exploded: "out",
  player_conceded: "out",
  player_forfeited: "out",
  game_finished: "saved",
};
const REFUSED = {
  too_late: "too late",
  stale_prompt: "the game had moved on",
  illegal_action: "not allowed",
  not_playing: "they were out, or the game was paused or over",
};

const card = (name) => (name ? readable(name, h("b", cardName(name))) : "a card");

export const fieldsOf = (event) => ({ ...event.data, ...event.secret?.data });
export const isMove = (event) => catalogue.events.has(event.type) && !QUIET.has(event.type);
export const toneOf = (event) => TONES[event.type];
export const attempt = (d) => (d.action ? h("b", actionName(d.action)) : "an action");

export function actionName(action) {
  const { type, cards } = action;
  return cards ? playName({ cards }) : type[0].toUpperCase() + type.slice(1).replaceAll("_", " ");
}

export function refusal(d) {
  return d.late_by_ms == null
    ? (REFUSED[d.code] ?? d.code.replaceAll("_", " "))
    : `${duration(d.late_by_ms)} late`;
}

export function playPhrase(play, at) {
  return [
    playName(play),
    play.target != null && say` on ${at(play.target)}`,
    play.named && say`, naming ${card(play.named)}`,
  ];
}

/** A view names only those who still have a seat. */
export function anyonesName(view, id) {
  const known = view.players.find((each) => each.player_id === id) ?? (id && lookUp(`/v1/players/${id}/statistics`));
  return known ? nameAmong(view.players, known) : "A player";
}

export function tell(event, view, staff = []) {
  const arbiter = (id) => {
    const known = [...view.players, ...staff].find((each) => (each.player_id ?? each.id) === id);
    return known ? named(known.name) : "An arbiter";
  };
  // The catalogue leaves out an id that is missing, and these mean nothing to a player.
  const data = { ...event.data, dispute_id: null, tournament_id: null, ...(event.type === "game_cancelled" && { staff_id: null }) };
  return catalogue.parts({ ...event, data }, view, { player: (id) => anyonesName(view, id), staff: arbiter, card, duration });
}
