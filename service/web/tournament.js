// @ts-check
// One tournament, for its players, its organiser and anyone who follows the standings.

import { client, meaning } from "./api.js";
import { disputeRow } from "./arbiter.js";
import { h } from "./dom.js";
import { rows } from "./listing.js";
import { requirePlayer } from "./naming.js";
import { download } from "./proof.js";
import { player, staff } from "./session.js";
import { ranking } from "./standings.js";
import { terms } from "./terms.js";
import { stagePill } from "./tournaments.js";
import { button, confirmed, control, copy, link, paged, panel, pill } from "./widgets.js";
import { counted, dateTime, everyone, named, say } from "./words.js";

/** @import { Schemas } from "./client/index.js" */
/** @import { Screen } from "./screen.js" */

/** @type {Record<string, (standing: Schemas["TournamentStanding"]) => unknown>} */
const COLUMNS = { Points: (each) => each.points, Wins: (each) => each.wins, Played: (each) => each.played };
/** @type {Record<string, string>} */
const ENDINGS = { finished: "Finished", cancelled: "Not played", voided: "Voided", damaged: "Damaged" };
const REFUSALS = {
  not_in_lobby: "It is too late for that in this tournament.",
  not_playing: "This tournament is over.",
  not_enough_players: "A tournament needs at least two players.",
  game_full: "This tournament is full.",
};

/** @param {Schemas["Tournament"]} tournament */
function whatNext({ status, starts_at_ms, next_round_ms, standings, organiser_name }) {
  if (status === "open")
    return starts_at_ms
      ? `It starts on ${dateTime(starts_at_ms)}.`
      : say`It starts when ${named(organiser_name ?? "its organiser")} says.`;
  if (status === "running")
    return next_round_ms
      ? `The next round opens on ${dateTime(next_round_ms)}.`
      : "The round ends when its last table does.";
  if (status === "cancelled") return "It was cancelled.";
  return say`Won by ${everyone(standings, (each) => each.rank === 1)}.`;
}

/** @param {Screen} screen @param {string} id */
export async function tournamentPage(screen, id) {
  const path = `/v1/tournaments/${encodeURIComponent(id)}`;
  const reader = () => player.get() ?? staff.get();
  const api = client(reader());
  const disputes = paged(api, `${path}/disputes`, { status: "open" }, draw);
  /** @type {Schemas["Tournament"]} */
  let tournament;

  async function refresh() {
    tournament = await api.get(path);
    await (tournament.you?.organiser ? disputes.refresh() : draw());
  }

  /** @param {string} route @param {object} [body] */
  const post = (route, body) => api.post(`${path}/${route}`, body).catch(meaning(REFUSALS)).then(refresh);
  /** @param {string} label @param {string} route @param {string} consequence @param {string} [look] */
  const asking = (label, route, consequence, look) =>
    button(
      label,
      async () => (await confirmed(`${label}?`, consequence, "Yes, go ahead")) && post(route),
      look,
    );

  /** A visitor who has no player is asked for a name first. */
  async function join() {
    if (player.get()) return post("join");
    screen.go(`#/tournament/${id}?join`);
  }

  /** @param {Schemas["TournamentTable"]} table @param {number} index */
  function tableRow({ game_id, player_ids, ending }, index) {
    /** @param {{player_id: string}} standing */
    const seated = ({ player_id }) => player_ids.includes(player_id);
    const mine = player_ids.includes(player.get()?.id);
    const readable = mine || tournament.you?.organiser || tournament.visibility === "public";
    const replay = ending || (tournament.you?.organiser && !mine);
    return h(
      "li",
      { key: game_id },
      h(
        "div.grow",
        h(
          "p.row.tight",
          h("b", `Table ${index + 1}`),
          ending && pill(ENDINGS[ending] ?? ending),
          mine && pill("Yours", "good"),
        ),
        h("p.muted", everyone(tournament.standings, seated)),
      ),
      readable &&
        (replay
          ? link(ending ? "Replay" : "Referee", `#/replay/${game_id}`, "quiet")
          : link(mine ? "Open" : "Watch", `#/game/${game_id}`, "quiet")),
    );
  }

  function draw() {
    const { name, status, you, standings, tables, round, rounds, table_size } = tournament;
    const live = status === "open" || status === "running";
    // Reading it as text drops the byte-order mark, without which Excel misreads names.
    const saveStandings = async () =>
      download(`standings-${id}.csv`, `\ufeff${await api.text(`${path}/standings.csv`)}`, "text/csv");
    const about = h(
      "section.panel",
      { tabindex: -1, "data-anchor": true },
      h("h1", named(name)),
      h(
        "p.row.tight",
        stagePill(tournament),
        h(
          "small",
          `${counted(tournament.players, "player")} · ${counted(rounds, "round")} · tables of ${table_size}`,
        ),
      ),
      terms(tournament),
      h(
        "p",
        { role: "status" },
        whatNext(tournament),
        live && you?.entered && " You are entered, and will be called to your table.",
      ),
      h(
        "div.row",
        you?.game_id && link("Go to your table", `#/game/${you.game_id}`, "primary"),
        live && !you?.entered && button("Join", join, you?.organiser ? "" : "primary"),
        control("Copy link", () => copy(`${location.origin}/#/tournament/${id}`)),
        live &&
          you?.entered &&
          asking("Withdraw from it", "withdraw", "You will not be seated in later rounds.", "quiet"),
      ),
    );
    const organising =
      you?.organiser &&
      panel(
        "Organiser",
        rows(disputes.items.map(disputeRow), "There are no open disputes."),
        disputes.more(),
        live &&
          h(
            "div.row",
            status === "open" &&
              asking(
                "Start the tournament",
                "start",
                "Round 1 is seated at once. Latecomers join the next.",
                "primary",
              ),
            asking(
              "Call off the tournament",
              "cancel",
              "It ends for everyone, and cannot be started again.",
              "danger",
            ),
          ),
      );
    const table = panel(
      "Standings",
      standings.length
        ? ranking(standings, COLUMNS, Boolean(reader()))
        : h("p.muted", "Nobody has joined yet."),
      standings.length > 0 && h("div.row", control("Download as CSV", saveStandings, "quiet")),
    );
    const seating = tables.length > 0 && panel(`Round ${round}`, rows(tables.map(tableRow), ""));
    screen.show(
      "Tournament",
      h("div.stack.column.wider", { key: "tournament" }, about, organising, table, seating),
    );
  }

  const joining = location.hash.endsWith("?join");
  const needsName = async () => {
    const who = await requirePlayer(screen, "Pick a name for this tournament.");
    if (joining) await client(who).post(`${path}/join`);
    history.replaceState(null, "", `#/tournament/${id}`);
    screen.reload();
  };
  if (joining && !player.get()) return needsName();
  try {
    await refresh();
  } catch (error) {
    // A private one is read only with a token.
    if (reader() || ![401, 404].includes(/** @type {any} */ (error).status)) throw error;
    return needsName();
  }
  await screen.keepFresh(refresh);
}
