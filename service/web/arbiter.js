// The arbiter's desk: sign in with a staff key, and go through disputes, paused games, reports and suspensions.

import { client } from "./api.js";
import { complainant, statusPill } from "./disputes.js";
import { h } from "./dom.js";
import { forgetDrafts } from "./drafts.js";
import { gameRow, rows } from "./listing.js";
import { askWho } from "./naming.js";
import { reportRow, suspensionRow } from "./reports.js";
import { staff } from "./session.js";
import { button, link, paged, pill, tabs } from "./widgets.js";
import { counted, dateTime, everyone, named, say } from "./words.js";

const GAME_STATUSES = { lobby: ["Lobby"], playing: ["Running", "good"], paused: ["Paused", "bad"], cancelled: ["Cancelled"] };
const disputes = (status) => ({ tab: "Disputes", path: "/v1/disputes", query: { status, with_staff: true }, row: disputeRow });
const reports = (status) => ({ tab: "Reports", path: "/v1/reports", query: { status }, row: reportRow });
// A queue with a `backlog` is called out from every other.
const QUEUES = {
  open: { ...disputes("open"), part: "Open", none: "There are no open disputes.", backlog: ["dispute", "to rule on"] },
  ruled: { ...disputes("ruled"), part: "Ruled", none: "No dispute has been ruled on." },
  paused: {
    tab: "Paused",
    path: "/v1/games",
    query: { status: "paused" },
    row: pausedRow,
    none: "No game is paused.",
    backlog: ["game", "paused, with players waiting"],
  },
  reports: { ...reports("open"), part: "Open", none: "There are no open reports.", backlog: ["report", "to read"] },
  closed: { ...reports("closed"), part: "Closed", none: "No report has been closed." },
  suspended: { tab: "Suspended", path: "/v1/suspensions", query: {}, row: suspensionRow, none: "Nobody is suspended." },
};

export async function arbiterPage(screen, _, query) {
  if (!staff.get()) await askWho(screen, "Arbiter", "Sign in to review disputes and reports.", ["key"]);
  const who = staff.get();
  const api = client(who);
  const chosen = Object.hasOwn(QUEUES, query.get("status")) ? query.get("status") : "open";
  const queues = Object.entries(QUEUES).map(([name, each]) => ({
    ...each,
    name,
    href: `#/arbiter?status=${name}`,
    list: paged(api, each.path, each.query, draw),
  }));
  const queue = queues.find((each) => each.name === chosen);
  const others = queues.filter((each) => each.backlog && each !== queue);

  // The server limits a caller's heavy reads at one time.
  async function refresh() {
    for (const each of [...others, queue]) await each.list.refresh();
  }

  function signOut() {
    staff.set(null);
    forgetDrafts();
    screen.reload();
  }

  function backlogLine({ backlog: [noun, what], list, name, href }) {
    const count = `${list.more() ? "At least " : ""}${counted(list.items.length, noun)}`;
    return list.items.length > 0 && h("a", { key: name, href }, `${count} ${what}.`);
  }

  function draw() {
    if (!queue.list.loaded) return;
    const waiting = others.map(backlogLine).filter(Boolean);
    const firsts = queues.filter((each) => each === queues.find(({ tab }) => tab === each.tab));
    const parts = queues.filter((each) => each.part && each.tab === queue.tab);
    const content = [
      h("div.row.spread", h("h1", "Arbiter's desk"), button("Sign out", signOut, "quiet")),
      h(
        "p.muted",
        say`Signed in as ${named(who.name ?? who.role)}. This key ${who.live ? "may" : "may not"} see the cards of a running game.`,
      ),
      waiting.length > 0 && h("p.notice.backlog", waiting),
      tabs(firsts.map(({ tab, href }) => [tab, href]), queue.tab),
      parts.length > 0 && h("div.parts", tabs(parts.map(({ part, href }) => [part, href]), queue.part)),
      rows(
        queue.list.items.map((item) => queue.row(item, api, refresh)),
        queue.none,
      ),
      queue.list.more(),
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
