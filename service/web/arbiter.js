// The arbiter's desk: sign in with a staff key, and go through disputes, paused games and reports.

import { client } from "./api.js";
import { complainant, statusPill } from "./disputes.js";
import { h } from "./dom.js";
import { forgetDrafts } from "./drafts.js";
import { gameRow, rows } from "./listing.js";
import { askWho } from "./naming.js";
import { reportRow } from "./reports.js";
import { staff } from "./session.js";
import { button, link, paged, pill, tabs } from "./widgets.js";
import { counted, dateTime, everyone, named, say } from "./words.js";

const GAME_STATUSES = { lobby: ["Lobby"], playing: ["Running", "good"], paused: ["Paused", "bad"], cancelled: ["Cancelled"] };
const QUEUES = {
  open: ["Disputes", "/v1/disputes", "open", disputeRow, "There are no open disputes."],
  ruled: ["Ruled", "/v1/disputes", "ruled", disputeRow, "No dispute has been ruled on."],
  paused: ["Paused", "/v1/games", "paused", pausedRow, "No game is paused."],
  reports: ["Reports", "/v1/reports", "open", reportRow, "There are no open reports."],
  closed: ["Closed", "/v1/reports", "closed", reportRow, "No report has been closed."],
};

export async function arbiterPage(screen, _, query) {
  if (!staff.get()) await askWho(screen, "Arbiter", "Sign in to review disputes and reports.", ["key"]);
  const who = staff.get();
  const api = client(who);
  const [label, path, status, row, none] = QUEUES[Object.hasOwn(QUEUES, query.get("status")) ? query.get("status") : "open"];
  const queue = paged(api, path, path === "/v1/disputes" ? { status, with_staff: true } : { status }, draw);
  const paused = paged(api, "/v1/games", { status: "paused" }, draw);
  const refresh = () => Promise.all([queue.refresh(), label !== "Paused" && paused.refresh()]);

  function signOut() {
    staff.set(null);
    forgetDrafts();
    screen.reload();
  }

  function draw() {
    if (!queue.loaded) return;
    const waiting = paused.items.length;
    const content = [
      h("div.row.spread", h("h1", "Arbiter's desk"), button("Sign out", signOut, "quiet")),
      h(
        "p.muted",
        say`Signed in as ${named(who.name ?? who.role)}. This key ${who.live ? "may" : "may not"} see the cards of a running game.`,
      ),
      waiting > 0 &&
        h("p.notice", `${counted(waiting, "game")}${paused.more() ? " or more" : ""} paused, with players waiting.`, link("See them", "#/arbiter?status=paused")),
      tabs(
        Object.entries(QUEUES).map(([name, [words]]) => [words, `#/arbiter?status=${name}`]),
        label,
      ),
      rows(
        queue.items.map((item) => row(item, api, refresh)),
        none,
      ),
      queue.more(),
    ];
    screen.show("Arbiter", h("section.panel.narrow.wider", { key: "desk" }, content));
  }
  await refresh();
  await screen.keepFresh(refresh);
}

const gamePill = ({ status, voided }) => (voided ? pill("Voided", "bad") : pill(...(GAME_STATUSES[status] ?? ["Finished"])));

export function disputeRow(dispute) {
  const { game } = dispute;
  return h(
    "li",
    { key: dispute.id },
    h(
      "div.grow.lines",
      h("p.row.tight", complainant(dispute, game), statusPill(dispute), h("small", dateTime(dispute.opened_ms))),
      h("p.clipped", { dir: "auto" }, dispute.reason),
      game && h("p.row.tight.muted", gamePill(game), h("span", everyone(game.players))),
    ),
    link("Review", `#/replay/${dispute.game_id}?dispute=${dispute.id}`),
  );
}

function pausedRow(game) {
  return gameRow(game, gamePill(game), `since ${dateTime(game.updated_ms)}`, link("Open", `#/replay/${game.id}`));
}
