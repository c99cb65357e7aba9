// Who has won most.

import { client } from "./api.js";
import { h } from "./dom.js";
import { requirePlayer } from "./naming.js";
import { player, staff } from "./session.js";
import { paged } from "./widgets.js";
import { named } from "./words.js";

export async function standingsPage(screen) {
  const who =
    player.get() ?? staff.get() ?? (await requirePlayer(screen, "Pick a name to see the standings."));
  const api = client(who);
  const [standings, own] = await Promise.all([
    paged(api, "/v1/standings", {}, draw),
    player.get() && api.get(`/v1/players/${who.id}/statistics`),
  ]);

  function draw() {
    const row = (each) =>
      h(
        "tr",
        { class: each.player_id === who.id && "own" },
        [each.rank, named(each.name), each.won, each.played].map((cell) => h("td", cell)),
      );
    const head = h(
      "thead",
      h(
        "tr",
        ["Rank", "Player", "Won", "Played"].map((each) => h("th", each)),
      ),
    );
    const score = (won, played, label) => h("div", h("b", `${won} of ${played}`), h("small", label));
    const content = [
      h("h1", "Standings"),
      own &&
        h(
          "div.scores",
          score(own.won, own.played, "won against people"),
          score(own.won_with_bots, own.played_with_bots, "won with bots"),
        ),
      standings.items.length
        ? h("table", head, h("tbody", standings.items.map(row)))
        : h("p", "Nobody is ranked yet."),
      standings.more(),
      h("p.muted", "Games with bots and voided games do not count."),
    ];
    screen.show("Standings", h("section.panel.narrow", { key: "standings" }, content));
  }
  draw();
}
