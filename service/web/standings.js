// Who has won most, and who is rated highest.

import { client } from "./api.js";
import { h } from "./dom.js";
import { requireAnyone } from "./naming.js";
import { scoresOf } from "./profile.js";
import { player } from "./session.js";
import { paged, pill, tabs } from "./widgets.js";
import { nameAmong } from "./words.js";

const BY_WINS = {
  label: "Wins",
  path: "/v1/standings",
  columns: { Won: (each) => each.won, Played: (each) => each.played },
  note: "Games with bots and voided games do not count. Outside an app, only public games do: five a day among the same players.",
};
const BY_RATING = {
  label: "Ratings",
  path: "/v1/ratings",
  columns: { Rating: (each) => [each.rating, each.provisional && "?"], Played: (each) => each.played },
  note: "Only rated matches count. A rating with a question mark is provisional.",
};

const marksOf = ({ removed, suspended, withdrawn }) =>
  [removed && pill("Removed", "bad"), suspended && pill("Suspended", "bad"), withdrawn && !removed && !suspended && pill("Withdrew")];

/** `columns` gives each further heading its cell. With none, nobody is ranked yet. */
export function ranking(items, columns, linked = true) {
  const row = (each) => {
    const name = nameAmong(items, each);
    const shown = linked && each.name != null ? h("a", { href: `#/player/${each.player_id}` }, name) : name;
    const who = h("span.row.tight", shown, marksOf(each));
    if (!columns) return h("li", { key: each.player_id }, who);
    const cells = [each.rank, who, ...Object.values(columns).map((cell) => cell(each))];
    const props = { key: each.player_id, class: each.player_id === player.get()?.id && "own" };
    return h(
      "tr",
      props,
      cells.map((cell) => h("td", cell)),
    );
  };
  if (!columns) return h("ul.rows", items.map(row));
  const head = ["Rank", "Player", ...Object.keys(columns)].map((each) => h("th", each));
  return h("table", h("thead", h("tr", head)), h("tbody", items.map(row)));
}

export async function standingsPage(screen, _, query) {
  const who = await requireAnyone(screen, "Pick a name to see the standings.");
  const api = client(who);
  const { label, path, columns, note } = query.get("by") === "rating" ? BY_RATING : BY_WINS;
  const standings = paged(api, path, {}, draw);
  let own = null;

  async function refresh() {
    own = player.get() && (await scoresOf(api, who.id));
    await standings.refresh();
  }

  function draw() {
    const orders = [
      ["Wins", "#/standings"],
      ["Ratings", "#/standings?by=rating"],
    ];
    const content = [
      h("h1", "Standings"),
      own?.tiles,
      tabs(orders, label),
      standings.items.length ? ranking(standings.items, columns) : h("p", "Nobody is ranked yet."),
      standings.more(),
      h("p.muted", note),
    ];
    screen.show("Standings", h("section.panel.narrow", { key: "standings" }, content));
  }
  await refresh();
  await screen.keepFresh(refresh);
}
