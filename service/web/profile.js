// @ts-check
// One player: their record and rating, and blocking or reporting them.

import { client } from "./api.js";
import { textArea } from "./disputes.js";
import { h } from "./dom.js";
import { draft } from "./drafts.js";
import { rows } from "./listing.js";
import { requireAnyone } from "./naming.js";
import { moderationPanel } from "./reports.js";
import { staff } from "./session.js";
import { button, confirmed, field, link, paged, panel, pill, task, toast } from "./widgets.js";
import { dateTime, named, say } from "./words.js";

/** @import { Client, Schemas } from "./client/index.js" */
/** @import { Screen } from "./screen.js" */

/** @param {Client} api @param {string} id */
export async function scoresOf(api, id) {
  const path = `/v1/players/${encodeURIComponent(id)}`;
  const [record, rating] = await Promise.all([api.get(`${path}/statistics`), api.get(`${path}/rating`)]);
  /** @param {string} figure @param {string} label */
  const score = (figure, label) => h("div", h("b", figure), h("small", label));
  const standing = [rating.rank && `rank ${rating.rank}`, rating.provisional && "provisional"].filter(
    Boolean,
  );
  return {
    name: record.name,
    tiles: h(
      "div.scores",
      score(
        rating.played ? rating.rating : "None",
        ["rating", ...(rating.played ? standing : [])].join(", "),
      ),
      score(`${record.won} of ${record.played}`, "won against people"),
      score(`${record.won_with_bots} of ${record.played_with_bots}`, "won with bots"),
    ),
  };
}

/** @param {Schemas["RatedGame"]} game */
function ratedRow({ game_id, ended_ms, place, players, rating, change, voided, counted }) {
  const effect = counted
    ? pill(`${change < 0 ? "−" : "+"}${Math.abs(change)}`, change < 0 ? "bad" : "good")
    : pill(voided ? "Voided" : "Not counted");
  return h(
    "li",
    { key: game_id },
    h(
      "div.grow",
      h("p.row.tight", `Place ${place} of ${players}`, effect, counted && h("b", rating)),
      h("small", dateTime(ended_ms)),
    ),
    link("Replay", `#/replay/${game_id}`, "quiet"),
  );
}

/** @param {Screen} screen @param {string} id @param {URLSearchParams} query */
export async function profilePage(screen, id, query) {
  const who = staff.get() ?? (await requireAnyone(screen, "Pick a name to see this player."));
  const [api, path] = [client(who), `/v1/players/${encodeURIComponent(id)}`];
  const [isStaff, own, game_id] = ["role" in who, who.id === id, query.get("game")];
  const form = draft(`report on ${id}`);
  const rated = paged(api, `${path}/rating/history`, { limit: 10 }, draw);
  /** @type {Awaited<ReturnType<typeof scoresOf>>} */
  let scores;
  /** @type {Schemas["ModeratedPlayer"] | null} */
  let moderation = null;
  let blocked = false;

  async function refresh() {
    scores = await scoresOf(api, id);
    if (isStaff) moderation = await api.get(`${path}/moderation`);
    else if (!own) blocked = await isBlocked();
    await (own || isStaff ? rated.refresh() : draw());
  }

  async function isBlocked() {
    for (let cursor = null; ; ) {
      /** @type {{items: {player_id: string}[], next_cursor: string | null}} */
      const page = await api.get("/v1/me/blocks", { limit: 100, cursor });
      if (page.items.some((each) => each.player_id === id)) return true;
      cursor = page.next_cursor;
      if (!cursor) return false;
    }
  }

  async function toggleBlock() {
    const block = `/v1/me/blocks/${encodeURIComponent(id)}`;
    await (blocked ? api.delete(block) : api.put(block));
    await refresh();
  }

  const report = task(async (/** @type {{reason: string}} */ { reason }) => {
    const consequence = say`Staff will read what you wrote about ${named(scores.name)}, who is not told.`;
    if (!(await confirmed("Send this report?", consequence, "Send"))) return;
    await api.post("/v1/reports", { player_id: id, game_id, reason });
    form.clear();
    draw();
    toast("Your report is with the staff.");
  });

  function draw() {
    const safety = [
      panel(
        "Block",
        h("p.muted", "You are never matched with someone whom you block, and they cannot join your table."),
        h("div.row", button(blocked ? "Unblock" : "Block", toggleBlock), blocked && pill("Blocked", "bad")),
      ),
      h(
        "form.panel",
        { onsubmit: report },
        h("h2", "Report"),
        field("What did they do?", textArea(form.text("reason"))),
        h("div.row", h("button", "Send the report")),
      ),
    ];
    const content = [
      h(
        "div.row.spread",
        h("h1", named(scores.name)),
        game_id &&
          (query.get("from") === "replay"
            ? link("See the game", `#/replay/${game_id}`, "quiet")
            : link("Back to the table", `#/game/${game_id}`, "quiet")),
      ),
      scores.tiles,
      moderation && moderationPanel(moderation, api, who.role === "operator", refresh),
      own || isStaff
        ? panel("Rated games", rows(rated.items.map(ratedRow), "No rated game yet."), rated.more())
        : safety,
    ];
    screen.show("Player", h("div.stack.column", { key: "player" }, content));
  }

  await refresh();
  await screen.keepFresh(refresh);
}
