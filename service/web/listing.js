// @ts-check
// Lists of games, and the page of those to watch.

import { client, isOver } from "./api.js";
import { h } from "./dom.js";
import { requireAnyone } from "./naming.js";
import { clocks } from "./terms.js";
import { link, paged, pill } from "./widgets.js";
import { everyone, everyoneLinked } from "./words.js";

/** @import { Summary } from "./feed.js" */
/** @import { Screen } from "./screen.js" */

/** @param {Summary} game @param {unknown} status @param {string} detail @param {unknown[]} actions */
export const gameRow = (game, status, detail, ...actions) =>
  h(
    "li",
    { key: game.id },
    h(
      "div.grow",
      h("p.clipped", isOver(game) ? everyoneLinked(game) : everyone(game.players)),
      h("p.row.tight", status, game.rated && pill("Rated"), h("small", detail)),
    ),
    actions,
  );

/** @param {Summary} game */
export const paceOf = (game) => clocks(game).join(" · ");

/** @param {unknown[]} items @param {string} none */
export const rows = (items, none) => (items.length ? h("ul.rows", items) : h("p.muted", none));

/** @param {Screen} screen */
export async function watchPage(screen) {
  const who = await requireAnyone(screen, "Pick a name to watch a game.");
  const games = paged(client(who), "/v1/watch", {}, draw);

  /** @param {Summary} game */
  const row = (game) =>
    gameRow(
      game,
      game.status === "paused" && pill("Paused"),
      paceOf(game),
      link("Watch", `#/game/${game.id}`),
    );

  function draw() {
    const content = [
      h("h1", "Games to watch"),
      h("p.muted", "Public games that are being played now. Spectators see no hands."),
      rows(games.items.map(row), "Nobody is playing in public just now."),
      games.more(),
    ];
    screen.show("Watch", h("section.panel.narrow.wider", { key: "watch" }, content));
  }

  await games.refresh();
  await screen.keepFresh(games.refresh);
}
