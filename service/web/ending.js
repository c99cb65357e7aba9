// @ts-check
// The end of a game: who won, everyone's place, a rematch, and what this browser can vouch for.

import { Problem, pause } from "./api.js";
import { avatar, headline } from "./board.js";
import { proofLine } from "./checks.js";
import { h } from "./dom.js";
import { feed } from "./feed.js";
import { joinRematch } from "./seating.js";
import { tell } from "./story.js";
import { button, link } from "./widgets.js";
import { ordinal, playerName, say, seatName } from "./words.js";

/** @import { Client, LiveGame, Schemas, View } from "./client/index.js" */
/** @import { Screen } from "./screen.js" */

/** @type {Record<string, string>} */
const EXITS = { player_exploded: "Exploded", player_conceded: "Conceded", player_forfeited: "Forfeited" };
// Ratings are worked out a moment after the game.
const RATING_TRIES = 30;
const RATING_RETRY_MS = 1_000;
const CONFETTI = 18;

/** @param {Schemas["RatedGame"]} rated */
function ratingChange({ counted, rating, change }) {
  if (!counted) return h("p.rating", "This game does not count for your rating.");
  const by = h("b", { class: change < 0 ? "down" : "up" }, `${change < 0 ? "−" : "+"}${Math.abs(change)}`);
  return h("p.rating", say`Your rating is now ${h("b", rating)} (${by})`);
}

/** Gives a function that draws the ending. @param {Screen} screen @param {Client} api @param {LiveGame} game @param {() => void} redraw */
export function newEnding(screen, api, game, redraw) {
  /** @type {Schemas["RatedGame"] | undefined} */
  let rated;
  let asked = false;

  /** @param {string} playerId */
  async function readRating(playerId) {
    asked = true;
    for (let tries = 0; !rated && tries < RATING_TRIES && !screen.signal.aborted; tries++) {
      if (tries) await pause(RATING_RETRY_MS, screen.signal);
      /** @type {Schemas["RatedGamePage"] | null} */
      const page = await api.get(`/v1/players/${playerId}/rating/history`).catch((error) => {
        if (!(error instanceof Problem)) throw error;
        return null;
      });
      rated = page?.items.find((each) => each.game_id === game.id);
    }
    redraw();
  }

  /** @param {View} view */
  function places(view) {
    /** @param {Schemas["SeatView"]} player */
    const row = (player) => {
      const exit = game.events.find(
        ({ type, data }) => type in EXITS && "seat" in data && data.seat === player.seat,
      );
      const own = player.seat === view.you?.seat;
      return h(
        "li",
        { class: [own && "own", player.place === 1 && "first"] },
        h("b.place", player.place ? ordinal(player.place) : "–"),
        avatar(player),
        h("span.who", seatName(view, player.seat), own && h("small", "you")),
        h("span.fate", exit ? EXITS[exit.type] : player.place ? "Survived" : "Still in"),
      );
    };
    const ranked = view.players.toSorted((a, b) => (a.place ?? 0) - (b.place ?? 0));
    return h("ol.places", { "aria-label": "Places" }, ranked.map(row));
  }

  /** @param {View} view */
  return (view) => {
    const me = view.you?.seat;
    if (view.rated && me != null && view.winner != null && !asked) readRating(view.players[me].player_id);
    const [title, detail] = headline(view, me, game.events);
    const offer = [...feed.notices.values()].find(
      (each) => each.type === "rematch_offered" && each.game_id === game.id,
    );
    const again = async () => screen.go(await joinRematch(api, game.id));
    const next = view.tournament_id
      ? link("Back to the tournament", `#/tournament/${view.tournament_id}`, "primary")
      : view.you && button("Rematch", again, "primary");
    const confetti = Array.from({ length: CONFETTI }, (_, index) =>
      h("i", { "--place": index, "--lag": (index * 7) % CONFETTI }),
    );
    return h(
      "section.ending",
      { key: "ending", tabindex: -1, "data-anchor": true, "aria-label": "Game over" },
      h(
        "div.felt.podium",
        view.winner === me && h("div.confetti", { "aria-hidden": true }, confetti),
        h(
          "div.victor",
          view.winner != null && h("div.crowned", avatar(view.players[view.winner])),
          h("h2", title),
          h("p", view.status === "cancelled" ? tell(game.events.at(-1), view) : detail),
          rated && ratingChange(rated),
        ),
        places(view),
      ),
      h(
        "div.panel",
        h("p", { role: "status" }, offer && say`${playerName(view, offer.player_id)} asked for a rematch.`),
        h("div.row", next, link("Watch the replay", `#/replay/${game.id}`), link("Home", "#/")),
        proofLine(game, view),
      ),
    );
  };
}
