// @ts-check
// What staff, or a tournament's organiser, can do to a running game.

import { h } from "./dom.js";
import { button, confirmed } from "./widgets.js";
import { say, seatName } from "./words.js";

/** @import { Client, Schemas, View } from "./client/index.js" */

/** @param {{api: Client, path: string, view: View, logged: boolean, readAnnex(): Promise<void>}} history @param {() => Promise<void>} refresh */
export function refereeBar({ api, path, view, logged, readAnnex }, refresh) {
  const paused = view.status === "paused";
  const togglePause = () => api.post(`${path}/${paused ? "resume" : "pause"}`).then(refresh);

  /** @param {Schemas["SeatView"]} player */
  function forfeit({ seat }) {
    const name = seatName(view, seat);
    async function work() {
      const consequence = say`${name} will be out, and the record will say that you did it.`;
      if (await confirmed("Forfeit this player?", consequence, "Forfeit"))
        await api.post(`${path}/forfeit`, { seat }).then(refresh);
    }
    return button(say`Forfeit ${name}`, view.players[seat].alive && work, "danger");
  }

  return h(
    "section.panel.referee",
    { "aria-label": "Refereeing", class: paused && "flagged" },
    h(
      "div.row",
      button(paused ? "Resume the game" : "Pause the game", togglePause, paused ? "primary" : ""),
      h(
        "p.grow.muted",
        paused ? "The players are waiting. A pause lasts a day at most." : "The clocks are running.",
      ),
      logged && button("Show refused actions (logged)", () => readAnnex().then(refresh)),
    ),
    view.rules_version !== 1 &&
      h("details", h("summary", "Forfeit a player"), h("div.row", view.players.map(forfeit))),
  );
}
