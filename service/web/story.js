// The game in plain sentences, from whatever the server has left of each event.

import { cardName, playName } from "./cards.js";
import { h } from "./dom.js";
import { counted, depth, duration, named, say, seatName } from "./words.js";

/** Bookkeeping, which a list of the moves leaves out. */
const QUIET = new Set(["seed_added", "hand_dealt", "pile_dealt", "turn_opened", "nope_window_opened"]);
const TONES = {
  cards_played: "play",
  nope_played: "nope",
  kitten_defused: "saved",
  player_exploded: "out",
  player_conceded: "out",
  game_finished: "saved",
};
const CANCELLED = {
  empty: "everyone left",
  idle: "the lobby stood idle",
  app: "its app ended it",
  not_ready: "too many ready checks failed",
};
const REFUSED = {
  too_late: "too late",
  stale_prompt: "the game had moved on",
  illegal_action: "not allowed",
};

const card = (name) => (name ? h("b", cardName(name)) : "a card");
const inOrder = (cards) => cards && `: ${cards.map(cardName).join(", ")}`;
const late = (d) => d.by === "deadline" && " runs out of time and";

// Each takes the event's fields and a way to name a seat, or in the lobby (where seats shift) a player.
export const SENTENCES = {
  game_created: (d) => `A ${d.visibility} table opens.`,
  player_joined: (d, _, by) => say`${by(d.player_id)} sits down${d.seed ? " and adds a seed" : ""}.`,
  seed_added: (d, _, by) => say`${by(d.player_id)} adds a seed to the shuffle.`,
  player_left: (d, _, by) => say`${by(d.player_id)} leaves.`,
  player_removed: (d, _, by) => say`${by(d.player_id)} is removed by the host.`,
  seed_sealed: (d, _, by) => say`${by(d.player_id)} seals a seed.`,
  ready_check_opened: () => "The table freezes until the sealed seeds are revealed.",
  seed_revealed: (d, _, by) => say`${by(d.player_id)} is ready.`,
  ready_check_failed: () => "The ready check fails, and those who missed it are unseated.",
  lobby_extended: () => "The server was down, so the clock starts again.",
  game_started: (d, at) => say`The cards are dealt. ${at(d.first_seat)} goes first.`,
  hand_dealt: (d, at) => say`${at(d.seat)} is dealt ${d.count} cards${inOrder(d.cards)}.`,
  pile_dealt: (d) => `The draw pile has ${d.count} cards.`,
  turn_opened: (d, at) => say`${at(d.seat)} is to play, and owes ${counted(d.turns_left, "turn")}.`,
  cards_played: (d, at) => say`${at(d.seat)} plays ${playPhrase(d, at)}.`,
  nope_window_opened: () => "A Nope window opens.",
  nope_played: (d, at) => say`${at(d.seat)} plays ${card("nope")}.`,
  play_allowed: (d, at) => say`${at(d.seat)} allows it.`,
  nope_window_closed: (d) => (d.cancelled ? "The play is cancelled." : "The play stands."),
  pile_shuffled: (d, at) => say`${at(d.seat)} shuffles the draw pile.`,
  future_seen: (d, at) => say`${at(d.seat)} sees the top ${counted(d.count, "card")}${inOrder(d.cards)}.`,
  favor_asked: (d, at) => say`${at(d.target)} must give ${at(d.seat)} a card.`,
  card_given: (d, at) => say`${at(d.seat)}${late(d)} gives ${card(d.card)} to ${at(d.to)}.`,
  card_stolen: (d, at) => say`${at(d.seat)} steals ${card(d.card)} from ${at(d.target)}.`,
  card_demanded: (d, at) =>
    d.hit
      ? say`${at(d.target)} hands ${card(d.named)} to ${at(d.seat)}.`
      : say`${at(d.target)} has no ${card(d.named)} to hand over.`,
  play_fizzled: (d, at) => say`${at(d.seat)} gets nothing: ${at(d.target)} has no cards.`,
  card_drawn: (d, at) => say`${at(d.seat)}${late(d)} draws ${card(d.card)}.`,
  kitten_defused: (d, at) => say`It is a Kitten! ${at(d.seat)} spends a ${card("defuse")}.`,
  kitten_placed: (d, at) =>
    say`${at(d.seat)}${late(d)} hides the Kitten ${d.position == null ? "in the pile" : depth(d.position)}.`,
  player_exploded: (d, at) => say`It is a Kitten! ${at(d.seat)} has no Defuse, and explodes.`,
  player_conceded: (d, at) => say`${at(d.seat)} concedes.`,
  player_went_away: (d, at) => say`${at(d.seat)} is away.`,
  player_returned: (d, at) => say`${at(d.seat)} is back.`,
  prompt_extended: () => "The server was down at the deadline, so the clock starts again.",
  game_paused: () => "An arbiter pauses the game.",
  game_resumed: () => "The game resumes.",
  game_finished: (d, at) => say`${at(d.winner)} wins.`,
  game_cancelled: (d) => `The game is cancelled: ${CANCELLED[d.reason] ?? "an operator ended it"}.`,

  action_refused: (d, at) => say`${at(d.seat)} sent ${attempt(d)}, refused: ${refusal(d)}.`,
  secrets_read: (d, at, by) =>
    say`${by(d.staff_id)} looked at ${d.seat == null ? "every card" : say`the cards of ${at(d.seat)}`}.`,
  dispute_opened: (d, at) => say`${at(d.seat)} disputed event ${d.seq}.`,
  dispute_ruled: (d, _, by) =>
    say`${by(d.staff_id)} ${d.outcome} a dispute${d.voided && " and voided the result"}.`,
};

export const fieldsOf = (event) => ({ ...event.data, ...event.secret?.data });
export const isMove = (event) => event.type in SENTENCES && !QUIET.has(event.type);
export const toneOf = (event) => TONES[event.type];
export const attempt = (d) => (d.action ? h("b", actionName(d.action)) : "an action");

export function actionName({ type, cards }) {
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

export function tell(event, view, staff = []) {
  const by = (id) => {
    const known = view.players.find((each) => each.player_id === id) ?? staff.find((each) => each.id === id);
    return known ? named(known.name) : "Someone";
  };
  const sentence = SENTENCES[event.type] ?? (() => `${event.type.replaceAll("_", " ")}.`);
  return sentence(fieldsOf(event), (seat) => seatName(view, seat), by);
}
