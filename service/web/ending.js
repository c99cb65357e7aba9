// @ts-check
// The end of a game: a rematch, and what this browser can vouch for.

import { h } from "./dom.js";
import { feed } from "./feed.js";
import { downloadProof } from "./proof.js";
import { button, link } from "./widgets.js";
import { counted, playerName, say } from "./words.js";

/** @import { Client, LiveGame, View } from "./client/index.js" */
/** @import { Screen } from "./screen.js" */

/** What was checked, and what was not. @param {LiveGame} game @param {View} view @returns {[boolean, string][]} */
function checks(game, view) {
  const moves = counted(game.events.length, "event");
  if (game.checked === "nothing")
    return [[false, "Nothing: on plain HTTP a browser cannot check hashes or signatures, or seal a seed."]];
  const signed = game.checked === "signatures";
  /** @type {[boolean, string][]} */
  const found = [
    [true, `All ${moves} form one unbroken chain.`],
    [signed, signed ? "The server signed that chain." : "This browser cannot check the server's signature."],
  ];
  if (game.receipts.length > 1)
    found.push([false, "The server once signed another history. The proof shows it."]);
  if (view.you) {
    const sealed = game.sealedDeal;
    found.push([
      sealed,
      sealed ? "The deal waited for your sealed seed." : "No seed sealed here was in the deal.",
    ]);
  }
  return found;
}

/** @param {Screen} screen @param {Client} api @param {LiveGame} game @param {View} view */
export function ending(screen, api, game, view) {
  const offer = [...feed.notices.values()].find(
    (each) => each.type === "rematch_offered" && each.game_id === game.id,
  );
  const again = async () => screen.go(`#/game/${(await api.rematch(game.id)).id}`);
  /** @param {[boolean, string]} check */
  const line = ([passed, words]) => h("li", { class: passed ? "passed" : "unchecked" }, words);
  const next = view.tournament_id
    ? link("Back to the tournament", `#/tournament/${view.tournament_id}`, "primary")
    : view.you && button("Rematch", again, "primary");
  return h(
    "section.panel.ending",
    { key: "ending", tabindex: -1, "data-anchor": true, "aria-label": "Game over" },
    h(
      "div.stack",
      h(
        "p",
        { role: "status" },
        offer ? say`${playerName(view, offer.player_id)} asked for a rematch.` : "The game is over.",
      ),
      h("div.row", next, link("Watch the replay", `#/replay/${game.id}`), link("Home", "#/")),
    ),
    h(
      "div.stack.checked",
      h("h2", "What this browser checked"),
      h("ul", checks(game, view).map(line)),
      view.you && [
        h(
          "p.muted",
          "To check the shuffle and the rules too, run ",
          h("code", "ninelives verify"),
          " on the proof.",
        ),
        h(
          "div.row",
          button("Download the proof", () => downloadProof(game)),
        ),
      ],
    ),
  );
}
