// @ts-check
// A tournament's rounds: who sat at each table, and what came of it.

import { h } from "./dom.js";
import { link, pill } from "./widgets.js";
import { counted, nameAmong, ordinal } from "./words.js";

/** @import { Schemas } from "./client/index.js" */
/** @typedef {Schemas["TournamentTable"]} Table */

/** @type {Record<string, [string, string?]>} */
const ENDINGS = {
  cancelled: ["Cancelled: no points"],
  voided: ["Voided: no points", "bad"],
  damaged: ["Damaged: no points", "bad"],
};
// With more players than this, earlier rounds start folded.
const SMALL_FIELD = 16;

/** @param {Table} table */
const isWalkover = ({ places }) => places.filter(Boolean).length === 1;

/** @param {Table} table */
function endingPill(table) {
  if (!table.ending) return pill("Under way", "hot");
  if (table.ending === "finished") return isWalkover(table) && pill("Walkover");
  return pill(...(ENDINGS[table.ending] ?? [table.ending]));
}

/**
 * The latest comes first. `seated` is whether the reader still has the seat that this round gave them.
 * @param {Schemas["Tournament"]} tournament @param {Schemas["TournamentRound"][]} rounds
 * @param {string | undefined} me @param {boolean} seated @param {boolean} isStaff
 */
export function roundPanels({ standings, you, visibility }, rounds, me, seated, isStaff) {
  const entrants = new Map(standings.map((each) => [each.player_id, each]));

  /** @param {Table} table */
  function wayIn({ game_id, player_ids, places, ending }) {
    const index = player_ids.indexOf(me ?? "");
    const own = index >= 0 && (ending ? places[index] !== null : seated);
    const referees = isStaff || (you?.organiser && index < 0);
    if (!own && !referees && visibility !== "public") return null;
    if (ending || referees) return link(ending ? "Replay" : "Referee", `#/replay/${game_id}`, "quiet");
    return link(own ? "Open" : "Watch", `#/game/${game_id}`, "quiet");
  }

  /** @param {Table} table */
  function seats({ player_ids, places, points }) {
    const results = player_ids.map((id, index) => ({ id, place: places[index], score: points[index] }));
    return results
      .toSorted((a, b) => (b.score ?? 0) - (a.score ?? 0) || Number(!a.place) - Number(!b.place))
      .map(({ id, place, score }) =>
        h(
          "li",
          { key: id, class: id === me && "own" },
          score != null && h("b.place", place ? ordinal(place) : "–"),
          h(
            "span.grow",
            nameAmong(standings, entrants.get(id) ?? { player_id: id, name: null }),
            place === null && h("small", " did not play"),
          ),
          score != null && h("span", counted(score, "point")),
        ),
      );
  }

  /** @param {Table} table @param {number} index */
  const tableCard = (table, index) =>
    h(
      "li",
      { key: table.game_id },
      h("div.row.tight", h("h3", `Table ${index + 1}`), endingPill(table), h("span.grow"), wayIn(table)),
      h("ol", seats(table)),
    );

  return rounds
    .toReversed()
    .map(({ round, tables }, age) =>
      h(
        "details.panel.round",
        { key: round, open: age === 0 || standings.length <= SMALL_FIELD },
        h("summary", h("h2", `Round ${round}`)),
        h("ul.tables", tables.map(tableCard)),
      ),
    );
}
