// @ts-check
// The list of tournaments, and making one.

import { client, meaning, refuse } from "./api.js";
import { h } from "./dom.js";
import { draft } from "./drafts.js";
import { rows } from "./listing.js";
import { requireAnyone, requirePlayer } from "./naming.js";
import { player } from "./session.js";
import { clockFields, clocksOf, select } from "./terms.js";
import { field, link, paged, panel, pill, task, tick } from "./widgets.js";
import { counted, duration, named } from "./words.js";

/** @import { Schemas } from "./client/index.js" */
/** @import { Draft } from "./drafts.js" */
/** @import { Screen } from "./screen.js" */

const CHECK_INS_MS = [30_000, 60_000, 120_000, 300_000, 3_600_000, 86_400_000];
const BREAKS_MS = [0, 60_000, 300_000, 900_000];
const MAX_START_AHEAD_MS = 365 * 86_400_000;
export const BAD_TERMS = { invalid_request: "Check the name, which must be one short line, and the start." };

/** @param {{status: string}} tournament */
export const isLive = ({ status }) => status === "open" || status === "running";

/** Its name is erased with its organiser. @param {{name: string}} tournament */
export const titleOf = ({ name }) => named(name || "Unnamed tournament");

/** @param {Draft} form */
export const nameInput = (form) =>
  h("input", { ...form.text("name"), required: true, maxlength: 100, placeholder: "Friday night" });

/** Gives the time in the form's `starts`, or null if that is empty. @param {Draft} form */
export function startIn(form) {
  if (!form.get("starts")) return null;
  const startMs = new Date(form.get("starts")).getTime();
  if (startMs > Date.now() && startMs <= Date.now() + MAX_START_AHEAD_MS) return startMs;
  throw refuse("Choose a start that is still to come, and within a year.");
}

/** @param {{status: string, round: number, rounds: number}} tournament */
export function stagePill({ status, round, rounds }) {
  if (status === "running") return pill(`Round ${round} of ${rounds}`, "hot");
  return status === "open" ? pill("Open", "good") : pill(status === "finished" ? "Finished" : "Cancelled");
}

/** @param {Schemas["TournamentSummary"]} tournament */
const row = (tournament) =>
  h(
    "li",
    { key: tournament.id },
    h(
      "div.grow",
      h("p.clipped", titleOf(tournament)),
      h("p.row.tight", stagePill(tournament), h("small", counted(tournament.players, "player"))),
    ),
    link("Open", `#/tournament/${tournament.id}`),
  );

/** @param {Screen} screen @param {string} [action] */
export async function tournamentsPage(screen, action) {
  if (action === "new") return newTournamentPage(screen);
  const who = await requireAnyone(screen, "Pick a name to see the tournaments.");
  const api = client(who);
  const [open, mine] = [{}, { mine: true }].map((query) => paged(api, "/v1/tournaments", query, draw));
  const refresh = () => Promise.all([open.refresh(), player.get() && mine.refresh()]);

  function draw() {
    const content = [
      h("div.row.spread", h("h1", "Tournaments"), link("Make a tournament", "#/tournaments/new", "primary")),
      mine.items.length > 0 && panel("Yours", rows(mine.items.map(row), ""), mine.more()),
      open.loaded &&
        panel("Public", rows(open.items.map(row), "There is no public tournament yet."), open.more()),
    ];
    screen.show("Tournaments", h("div.stack.column", { key: "tournaments" }, content));
  }

  await refresh();
  await screen.keepFresh(refresh);
}

/** @param {Screen} screen */
async function newTournamentPage(screen) {
  const api = client(await requirePlayer(screen, "Pick a name to organise a tournament."));
  const usual = { rounds: "3", table_size: "4", check_in_ms: "120000", break_ms: "60000", public: true };
  const form = draft("tournament", usual, draw);
  const onsubmit = task(async () => {
    const numbers = ["rounds", "table_size", "check_in_ms", "break_ms"].map((name) => [
      name,
      Number(form.get(name)),
    ]);
    const { id } = await api
      .post("/v1/tournaments", {
        ...Object.fromEntries(numbers),
        name: form.get("name"),
        visibility: form.get("public") ? "public" : "private",
        starts_at_ms: startIn(form),
        // With no Allow to send, nobody's timing can tell of their hand.
        options: { ...clocksOf(form), early_close: false },
      })
      .catch(meaning(BAD_TERMS));
    form.clear();
    screen.go(`#/tournament/${id}`);
  });

  function draw() {
    const content = [
      h("h1", "New tournament"),
      field("Name", nameInput(form)),
      h(
        "div.fields.pair",
        select("Rounds", form.text("rounds"), [1, 2, 3, 4, 5, 6, 8]),
        select("Seats at a table", form.text("table_size"), [2, 3, 4, 5]),
        select("Time to check in", form.text("check_in_ms"), CHECK_INS_MS, duration),
        select("Break after a round", form.text("break_ms"), BREAKS_MS, (ms) => (ms ? duration(ms) : "None")),
      ),
      clockFields(form),
      field(
        "Start (or leave it empty, and start it yourself)",
        h("input", { ...form.text("starts"), type: "datetime-local" }),
      ),
      tick("Public: listed, with standings that anyone can read", form.tick("public")),
      h("div.row", h("button.primary", "Make the tournament"), link("Cancel", "#/tournaments", "quiet")),
    ];
    screen.show("New tournament", h("form.panel.narrow", { key: "new", onsubmit }, content));
  }
  draw();
}
