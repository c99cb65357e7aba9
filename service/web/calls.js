// @ts-check
// The bar that calls a player from any page: to their move, a rematch or a ruling.

import { client, gamePath, storage } from "./api.js";
import { Saved } from "./client/saved.js";
import { h, render } from "./dom.js";
import { feed, waitingElsewhere } from "./feed.js";
import { steadily } from "./presses.js";
import { part } from "./screen.js";
import { player } from "./session.js";
import { button, control, link } from "./widgets.js";
import { everyone, say } from "./words.js";

/** @import { Notice, Summary } from "./feed.js" */

/** A new round needs none: its table calls. @type {Record<string, (notice: Notice) => string>} */
const TOURNAMENT_NEWS = {
  tournament_round_closed: ({ round, rank }) => `Round ${round} is over. You are ranked ${rank}.`,
  tournament_finished: ({ rank }) => `The tournament is over. You are ranked ${rank}.`,
  tournament_corrected: ({ rank }) => `A game was voided. You are now ranked ${rank}.`,
  tournament_cancelled: () => "Your tournament was cancelled.",
};

/** @type {Saved<boolean>} */
const dismissed = new Saved("dismissed", storage());
/** Who sits in each rematch that is on offer, once that is known. @type {Map<string, Summary["players"]>} */
const askers = new Map();

/** @param {Summary} game */
function turnCall(game) {
  const others = everyone(game.players, (each) => each.player_id !== player.get()?.id);
  const what = game.status === "lobby" ? "Your table is ready" : "Your move";
  return h(
    "div.call.urgent",
    { key: game.id },
    h("p", h("b", what), say` with ${others}`),
    link("Go to the table", `#/game/${game.id}`, "primary"),
  );
}

/** @param {string} about @param {Notice} notice */
function noticeCall(about, notice) {
  const { type, game_id = "", dispute_id, outcome } = notice;
  const seen = `${about} ${notice.at_ms}`;
  if (dismissed.get(seen)) return null;
  const dismiss = () => {
    dismissed.set(seen, true);
    draw();
  };
  /** @param {unknown} words @param {unknown} action */
  const call = (words, action) =>
    h("div.call", { key: about }, h("p", words), action, control("✕", dismiss, "quiet", "Dismiss"));
  /** Going there is enough to dismiss it. @param {string} words @param {string} label @param {string} href */
  const pointer = (words, label, href) =>
    location.hash === href ? dismissed.set(seen, true) : call(words, link(label, href));
  if (type === "dispute_ruled")
    return pointer(
      `Your dispute was ${outcome}.`,
      "Read the ruling",
      `#/replay/${game_id}?dispute=${dispute_id}`,
    );
  if (type in TOURNAMENT_NEWS)
    return pointer(TOURNAMENT_NEWS[type](notice), "Standings", `#/tournament/${notice.tournament_id}`);
  if (type !== "rematch_offered" || !game_id || game_id === feed.table) return null;
  const api = client(player.get());
  if (!askers.has(about)) {
    askers.set(about, []);
    /** @param {Summary} lobby */
    const learn = (lobby) =>
      askers.set(
        about,
        lobby.players.filter((each) => !each.bot),
      );
    api
      .get(`${gamePath(game_id)}/rematch`)
      .then(learn)
      .then(draw, draw);
  }
  const names = askers.get(about) ?? [];
  const accept = async () => location.assign(`#/game/${(await api.rematch(game_id)).id}`);
  return call(
    say`${names.length ? everyone(names) : "Someone"} asked for a rematch.`,
    button("Accept", accept),
  );
}

function draw() {
  const [soonest] = waitingElsewhere().toSorted((a, b) => (a.deadline_ms ?? 0) - (b.deadline_ms ?? 0));
  // Nothing but another clock interrupts a game.
  const playing = feed.games.get(feed.table ?? "")?.status === "playing";
  const notices = playing ? [] : [...feed.notices].map(([about, notice]) => noticeCall(about, notice));
  steadily(() => render(part("calls"), soonest ? turnCall(soonest) : notices.findLast(Boolean)));
}

export function startCalls() {
  feed.addEventListener("change", draw);
  addEventListener("hashchange", draw);
}
