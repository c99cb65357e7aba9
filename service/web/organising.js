// @ts-check
// What a tournament's organiser can do: rule, correct it, remove a player, start it and call it off.

import { disputeRow } from "./arbiter.js";
import { h } from "./dom.js";
import { draft } from "./drafts.js";
import { isLive, nameInput, startIn } from "./tournaments.js";
import { button, confirmed, field, panel, task, toast } from "./widgets.js";
import { nameAmong, say } from "./words.js";

/** @import { Schemas } from "./client/index.js" */
/** @typedef {Schemas["Tournament"]} Tournament */
/** @typedef {{post(route: string, body?: object): Promise<void>, patch(body: object): Promise<void>, draw(): void}} Page */

/** As a `datetime-local` field has it. @param {number} ms */
const localTime = (ms) => new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

/** @param {Tournament} tournament @param {Page} page */
function correction({ id, name, starts_at_ms }, page) {
  const starts = starts_at_ms ? localTime(starts_at_ms) : "";
  const form = draft(`correcting ${id}`, { name, starts });
  const onsubmit = task(async () => {
    const moved = form.get("starts") !== starts;
    await page.patch({ name: form.get("name"), starts_at_ms: moved ? startIn(form) : null });
    form.clear();
    page.draw();
    toast("Saved. The players are told.");
  });
  return h(
    "details",
    { key: "correction" },
    h("summary", "Correct the name or the start"),
    h(
      "form.stack",
      { onsubmit },
      field("Name", nameInput(form)),
      // A start can be moved, but not taken away.
      field("Start", h("input", { ...form.text("starts"), type: "datetime-local", required: starts !== "" })),
      h("div.row", h("button", "Save")),
    ),
  );
}

/** @param {Tournament} tournament @param {Page} page */
function removal({ id, standings, tables, organiser_id }, page) {
  const ownTable = tables.find(({ ending, player_ids }) => !ending && player_ids.includes(organiser_id));
  const spared = ownTable?.player_ids ?? [organiser_id];
  const candidates = standings.filter((each) => !each.removed && !spared.includes(each.player_id));
  const form = draft(`removing from ${id}`, {}, page.draw);
  const chosen = candidates.find((each) => each.player_id === form.get("player"));

  /** @param {Schemas["TournamentStanding"]} player */
  async function remove(player) {
    const consequence = say`${nameAmong(standings, player)} will forfeit any game that they are in here, rank last, and be unable to join again.`;
    if (await confirmed("Remove this player?", consequence, "Remove"))
      await page.post("withdraw", { player_id: player.player_id });
  }

  const options = candidates.map((each) =>
    h("option", { key: each.player_id, value: each.player_id }, nameAmong(standings, each)),
  );
  const state = { ...form.text("player"), value: chosen?.player_id ?? "" };
  return (
    candidates.length > 0 &&
    h(
      "details",
      { key: "removal" },
      h("summary", "Remove a player"),
      h(
        "div.joined",
        field("Player", h("select", state, h("option", { value: "" }, "Choose…"), options)),
        button("Remove", chosen && (() => remove(chosen)), "danger"),
      ),
      ownTable && h("p.muted", "You cannot remove a player at your own table."),
    )
  );
}

/** @param {Tournament} tournament @param {{items: Schemas["Dispute"][], more(): unknown}} disputes @param {Page} page */
export function organiserPanel(tournament, disputes, page) {
  const open = tournament.status === "open";
  /** @param {string} label @param {string} route @param {string} consequence @param {string} look */
  function asking(label, route, consequence, look, possible = true) {
    const work = async () => (await confirmed(`${label}?`, consequence, "Yes, go ahead")) && page.post(route);
    return button(label, possible && work, look);
  }
  const enough = tournament.players >= 2;
  const latecomers = tournament.rounds > 1 ? "Latecomers join the next." : "Nobody can join after that.";
  const ending = `It ends for everyone${open ? "" : ", with its running games"}, and cannot be started again.`;
  return panel(
    "Organiser",
    disputes.items.length > 0
      ? h("ul.rows", disputes.items.map(disputeRow))
      : !open && h("p.muted", "There are no open disputes."),
    disputes.more(),
    open && correction(tournament, page),
    isLive(tournament) && [
      removal(tournament, page),
      h(
        "div.row",
        open &&
          asking(
            "Start the tournament",
            "start",
            `Round 1 is seated at once. ${latecomers}`,
            "primary",
            enough,
          ),
        asking("Call off the tournament", "cancel", ending, "danger"),
      ),
      open && !enough && h("p.muted", "It takes two players to start."),
    ],
  );
}
