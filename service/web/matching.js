// @ts-check
// The wait for a quick match. It lasts only while the player is at this page.

import { gamePath, Problem } from "./api.js";
import { notificationSwitch } from "./attention.js";
import { avatar } from "./board.js";
import { cardBack } from "./cards.js";
import { countdown } from "./countdown.js";
import { h } from "./dom.js";
import { feed } from "./feed.js";
import { clocks, isSlow } from "./terms.js";
import { button, link, toast } from "./widgets.js";
import { counted, seatName } from "./words.js";

/** @import { Client, LiveGame, View } from "./client/index.js" */
/** @import { Screen } from "./screen.js" */

const HIDDEN_WAIT_MS = 5_000;

/** @param {any} table a View or a summary */
const isQueue = (table) => table?.quick_match && table.status === "lobby" && !isSlow(table);

/** Asks for a table on the same terms. @param {Screen} screen @param {Client} api @param {View} view @param {object} [more] */
export async function matchAgain(screen, api, { id, max_players, rated, options }, more) {
  const game = await api.quickMatch({
    max_players,
    rated,
    options: /** @type {object} */ (options),
    ...more,
  });
  if (game.id === id) screen.reload();
  else screen.go(`#/game/${game.id}`);
}

/** @param {Screen} screen @param {Client} api @param {View} view @param {() => void} redraw */
export function waitingRoom(screen, api, view, redraw) {
  const wanted = view.max_players - view.players.length;
  const seat = (/** @type {View["players"][0]} */ player) =>
    h("li", { key: player.player_id }, avatar(player), h("span.who", seatName(view, player.seat)));
  const vacant = () => h("li", h("span.avatar.vacant"), "Free seat");
  const status = wanted
    ? `Looking for ${counted(wanted, view.players.length > 1 ? "more player" : "opponent")}…`
    : "The table is full. Checking that everyone is here…";
  const bots = () => matchAgain(screen, api, view, { bots_after_ms: 0 });
  return h(
    "section.panel.narrow.lobby",
    { key: "matching", tabindex: -1, "data-anchor": true },
    h(
      "div.half",
      h(
        "div.row.spread",
        h("h1", view.rated ? "Rated match" : "Quick match"),
        (view.ready_check ?? view.check_in) && countdown(),
      ),
      h(
        "div.felt.seeking",
        h("div.riffle", { "aria-hidden": true }, cardBack(), cardBack(), cardBack()),
        h("p", { role: "status" }, status),
        h("ul", { "aria-label": "Seats" }, view.players.map(seat), Array.from({ length: wanted }, vacant)),
      ),
    ),
    h(
      "div.half",
      h(
        "div.row",
        !view.rated && button("Play bots instead", view.players.length === 1 && bots),
        link(isQueue(view) ? "Stop looking" : "Home", "#/", "quiet"),
      ),
      h(
        "p.muted",
        `${clocks(view).join(" · ")}. `,
        isQueue(view) && "Leaving this page leaves the queue.",
        view.rated && " Leaving after the deal is a loss.",
      ),
      notificationSwitch(redraw),
    ),
  );
}

/** Gives up a quick match's seat when the page is left. @param {Screen} screen @param {Client} api @param {LiveGame} game */
export function leaveQueueWhenGone(screen, api, game) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  async function leave() {
    // The page may only be drawing itself afresh.
    if (!document.hidden && location.hash === `#/game/${game.id}`) return;
    if (!isQueue(game.view ? game.view.you && game.view : feed.games.get(game.id))) return;
    try {
      await api.post(`${gamePath(game.id)}/leave`);
      toast("You have left the queue.");
    } catch (error) {
      // The deal came first, and the bar will call the player to it.
      if (!(error instanceof Problem)) throw error;
    }
  }

  /** A hidden tab keeps its place, since the deal waits for it to show. On plain HTTP it has no seed to wait for. */
  function watch() {
    clearTimeout(timer);
    if (document.hidden && !isSecureContext) timer = setTimeout(leave, HIDDEN_WAIT_MS);
  }

  document.addEventListener("visibilitychange", watch, { signal: screen.signal });
  screen.signal.addEventListener("abort", () => {
    clearTimeout(timer);
    leave();
  });
}
