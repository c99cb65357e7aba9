// @ts-check
// One tournament, for its players, its organiser and anyone who follows the standings.

import { client, gamePath, meaning } from "./api.js";
import { h } from "./dom.js";
import { requirePlayer } from "./naming.js";
import { organiserPanel } from "./organising.js";
import { download } from "./proof.js";
import { roundPanels } from "./rounds.js";
import { player, staff } from "./session.js";
import { ranking } from "./standings.js";
import { terms } from "./terms.js";
import { BAD_TERMS, isLive, stagePill, titleOf } from "./tournaments.js";
import { button, confirmed, control, copy, link, paged, panel } from "./widgets.js";
import { counted, dateTime, everyone, named, say } from "./words.js";

/** @import { Schemas, View } from "./client/index.js" */
/** @import { Screen } from "./screen.js" */
/** @typedef {Schemas["Tournament"]} Tournament */

const MAX_PLAYERS = 1_000;
/** @type {Record<string, (standing: Schemas["TournamentStanding"]) => unknown>} */
const COLUMNS = {
  Points: (each) => each.points,
  Wins: (each) => each.wins,
  "Opp.": (each) => each.opponent_points,
  Played: (each) => each.played,
};
const TIEBREAKS = "Ties go by wins, then by how well a player's opponents have done (Opp.), then by lot.";
const REFUSALS = {
  not_in_lobby: "It is too late for that in this tournament.",
  not_playing: "This tournament is over.",
  not_enough_players: "A tournament needs at least two players.",
  game_full: "This tournament is full.",
};
const JOINING = { ...REFUSALS, forbidden: "This tournament is not open to you." };
/** @type {Record<string, string>} */
const CANCELLATIONS = {
  organiser: "Its organiser called it off.",
  operator: "An operator called it off.",
  too_few_players: "It was cancelled: too few players had joined.",
  no_games_played: "It was cancelled: no game was played, so nobody won.",
  idle: "It was cancelled: nobody started it.",
};

/** @param {Tournament} tournament */
function whatNext(tournament) {
  const { status, next_round_ms, standings, winner_id } = tournament;
  if (status === "open")
    return next_round_ms
      ? `It starts on ${dateTime(next_round_ms)}.`
      : say`It starts when ${named(tournament.organiser_name ?? "its organiser")} says.`;
  if (status === "running")
    return next_round_ms
      ? `The next round opens on ${dateTime(next_round_ms)}.`
      : "The round ends when its last table does.";
  if (status === "cancelled") return CANCELLATIONS[tournament.cancel_reason ?? ""] ?? "It was cancelled.";
  const winner = standings.find((each) => each.player_id === winner_id);
  if (!winner) return "It is over, with no winner.";
  return say`Won by ${everyone(standings, (each) => each === winner)}${winner.suspended && ", who is now suspended"}.`;
}

/** @param {Tournament} tournament */
const hasRoundToSeat = (tournament) => isLive(tournament) && tournament.round < tournament.rounds;

/** @param {Tournament} tournament @param {Schemas["SeatView"] | null} seat */
function ownPart(tournament, seat) {
  const { you, players } = tournament;
  if (you?.removed) return "The organiser has removed you.";
  if (!isLive(tournament)) return null;
  const more = hasRoundToSeat(tournament);
  const next = you?.entered && more ? " You will be called to your next table." : "";
  if (seat) return seat.alive ? "Your table is open." : `You are out of this round's game.${next}`;
  if (you?.game_id) return `You have lost your seat in this round.${next}`;
  if (you?.entered)
    return more ? "You are entered, and will be called to your table." : "You have no more games to play.";
  if (!more) return "The last round is seated, so nobody can join.";
  return players >= MAX_PLAYERS && "It is full.";
}

/** @param {Screen} screen @param {string} id */
export async function tournamentPage(screen, id) {
  const path = `/v1/tournaments/${encodeURIComponent(id)}`;
  const reader = () => player.get() ?? staff.get();
  const api = client(reader());
  const disputes = paged(api, `${path}/disputes`, { status: "open" }, draw);
  /** @type {Tournament} */
  let tournament;
  /** @type {Schemas["TournamentRound"][]} */
  let rounds = [];
  /** The reader's, at this round's table. @type {Schemas["SeatView"] | null} */
  let seat = null;

  async function refresh() {
    /** @type {Tournament} */
    const latest = await api.get(path);
    const moved = latest.round > 0 && latest.version !== tournament?.version;
    const read = await Promise.all([moved && api.get(`${path}/rounds`), seatAt(latest.you?.game_id)]);
    // A slow refresh must not undo a later one.
    if (latest.version < tournament?.version) return;
    [tournament, rounds, seat] = [latest, read[0] ? read[0].items : rounds, read[1]];
    await (tournament.you?.organiser ? disputes.refresh() : draw());
  }

  /** Only the game knows who has lost their seat, and a private one is then a 404. @param {string | null} [gameId] */
  async function seatAt(gameId) {
    if (!gameId) return null;
    /** @type {View | null} */
    const view = await api
      .get(gamePath(gameId))
      .catch((error) => (error.status === 404 ? null : Promise.reject(error)));
    return view?.you ? view.players[view.you.seat] : null;
  }

  const page = {
    draw,
    /** @param {string} route @param {object} [body] */
    post: (route, body) =>
      api
        .post(`${path}/${route}`, body)
        .catch(meaning(route === "join" ? JOINING : REFUSALS))
        .then(refresh),
    /** @param {object} body */
    patch: (body) =>
      api
        .patch(path, body)
        .catch(meaning({ ...REFUSALS, ...BAD_TERMS }))
        .then(refresh),
  };

  /** A visitor who has no player is asked for a name first. */
  const join = () => (player.get() ? page.post("join") : screen.go(`#/tournament/${id}?join`));

  async function withdraw() {
    const consequence = "You keep your points, and will not be seated in later rounds.";
    if (await confirmed("Withdraw from it?", consequence, "Withdraw")) await page.post("withdraw");
  }

  // Reading it as text drops the byte-order mark, without which Excel misreads names.
  const saveStandings = async () =>
    download(`standings-${id}.csv`, `\ufeff${await api.text(`${path}/standings.csv`)}`, "text/csv");

  function about() {
    const { you, players, table_size } = tournament;
    const more = hasRoundToSeat(tournament);
    const mayJoin = more && !you?.entered && !you?.removed && players < MAX_PLAYERS;
    const size = [counted(players, "player"), counted(tournament.rounds, "round"), `tables of ${table_size}`];
    return h(
      "section.panel",
      { tabindex: -1, "data-anchor": true },
      h("h1", titleOf(tournament)),
      h("p.row.tight", stagePill(tournament), h("small", size.join(" · "))),
      isLive(tournament) && terms(tournament),
      h("p", { role: "status" }, whatNext(tournament), " ", ownPart(tournament, seat)),
      h(
        "div.row",
        seat?.alive && link("Go to your table", `#/game/${you?.game_id}`, "primary"),
        mayJoin && button("Join", join, you?.organiser ? "" : "primary"),
        control("Copy link", () => copy(`${location.origin}/#/tournament/${id}`)),
        more && you?.entered && button("Withdraw from it", withdraw, "quiet"),
      ),
    );
  }

  function draw() {
    const { you, standings, round } = tournament;
    const table = panel(
      round ? "Standings" : "Players",
      standings.length
        ? ranking(standings, round ? COLUMNS : null, Boolean(reader()))
        : h("p.muted", "Nobody has joined yet."),
      round > 0 && [h("p.muted", TIEBREAKS), h("div.row", control("Download as CSV", saveStandings))],
    );
    const content = [
      about(),
      you?.organiser && organiserPanel(tournament, disputes, page),
      table,
      roundPanels(tournament, rounds, player.get()?.id, Boolean(seat), Boolean(staff.get())),
    ];
    screen.show("Tournament", h("div.stack.column.wider", { key: "tournament" }, content));
  }

  const joining = location.hash.endsWith("?join");
  const needsName = async () => {
    const who = await requirePlayer(screen, "Pick a name for this tournament.");
    history.replaceState(null, "", `#/tournament/${id}`);
    if (joining) await client(who).post(`${path}/join`).catch(meaning(JOINING));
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
