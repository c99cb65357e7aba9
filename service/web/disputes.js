// Disputes in a replay: opening one, its evidence, and the ruling.

import { refuse } from "./api.js";
import { h } from "./dom.js";
import { draft } from "./drafts.js";
import { evidence } from "./evidence.js";
import { verdictPill } from "./proof.js";
import { tell } from "./story.js";
import { button, choices, confirmed, control, field, link, panel, pill, task, tick } from "./widgets.js";
import { dateTime, named, say, seatName } from "./words.js";

const MAX_TEXT_CHARS = 2_000;
export const OUTCOMES = [
  ["upheld", "Uphold"],
  ["rejected", "Reject"],
];
const STATUSES = { open: ["Open", "hot"], upheld: ["Upheld", "good"], rejected: ["Rejected"] };

export const textArea = (state) =>
  h("textarea", { required: true, rows: 3, maxlength: MAX_TEXT_CHARS, dir: "auto", ...state });
export const quote = (text) => h("blockquote", { dir: "auto", tabindex: text.length > 300 && 0 }, text);

export const statusPill = ({ status }) => pill(...(STATUSES[status] ?? [status]));

export function complainant(dispute, game) {
  if (dispute.seat == null) return named(dispute.staff_name ?? "A referee");
  return game ? seatName(game, dispute.seat) : named(dispute.player_name);
}

/** The form is open while its draft names an event, and stays on that one wherever the replay goes. */
export function disputeForm(screen, history, form, close) {
  const { api, path, view } = history;
  const seq = form.get("seq");
  const onsubmit = task(async ({ reason }) => {
    const dispute = await api.post(`${path}/disputes`, { seq, reason });
    form.clear();
    screen.go(`#/replay/${view.id}?dispute=${dispute.id}`);
  });
  return h(
    "form.panel.flagged",
    { key: "disputing", onsubmit },
    h("h2", `Dispute event ${seq}`),
    h("p", tell(history.eventsFor(history.usualEyes)[seq - 1], view)),
    field("What went wrong?", textArea(form.text("reason"))),
    view.status === "playing" && h("p.muted", "The game goes on meanwhile. What you write is kept if you leave."),
    h("div.row", h("button.primary", "Open the dispute"), control("Cancel", close, "quiet")),
  );
}

export function disputeList({ disputes, view }) {
  const row = (each) =>
    h(
      "li",
      h(
        "div.grow",
        h("p.row.tight", complainant(each, view), statusPill(each)),
        h("p.clipped", { dir: "auto" }, each.reason),
      ),
      link(`Event ${each.seq}`, `#/replay/${view.id}?dispute=${each.id}`),
    );
  return disputes.length > 0 && panel("Disputes", h("ul.rows", disputes.map(row)));
}

/** The report holds the complainant's cards, so where that read is logged it waits to be asked for. */
export async function loadCase(history, id) {
  const path = `${history.path}/disputes/${id}`;
  const read = () => history.inTurn(() => history.api.get(path));
  const form = draft(`ruling ${id}`);
  return { id, path, form, read, report: history.logged ? null : await read() };
}

export function caseFile(history, inquiry, go, redraw) {
  const { report } = inquiry;
  const dispute = history.disputes.find((each) => each.id === inquiry.id);
  async function reveal() {
    inquiry.report = await inquiry.read();
    const { refused_actions, other_refused_actions } = inquiry.report;
    if (!history.annex.events.length)
      history.annex.events = [...(refused_actions ?? []), ...(other_refused_actions ?? [])];
    redraw();
  }
  const unasked = [
    h(
      "p.muted",
      "The game is running, and the evidence shows the complainant's cards. Your look will be logged.",
    ),
    h("div.row", button("Show the evidence", reveal)),
  ];
  return h(
    "section.panel.flagged.case",
    { key: "case", "aria-label": "Dispute", tabindex: -1, "data-anchor": true },
    h(
      "div",
      h("h2.row.tight", "Dispute", statusPill(dispute)),
      h("p", say`${complainant(dispute, history.view)} wrote on ${dateTime(dispute.opened_ms)}:`),
      quote(dispute.reason),
      h(
        "div.row",
        control(`Go to event ${dispute.seq}`, () => go(dispute.seq)),
      ),
    ),
    h(
      "div",
      h("h2.row.tight", "Evidence", verdictPill(report?.verdict)),
      report ? evidence(report, history.view) : unasked,
    ),
    h("div", h("h2", "Ruling"), ruling(history, inquiry, dispute, redraw)),
  );
}

function ruling(history, { form, path, report }, dispute, redraw) {
  const { view, referee } = history;
  const voidable = view.status === "finished" && !view.voided;
  const blind = !report
    ? "You have not looked at the evidence. "
    : report.secrets_withheld
      ? "Cards and refused answers are withheld from you until the game ends, so a late Nope would not show. "
      : "";
  async function give(body, question) {
    const voiding = body.void ? "The result will be voided, and count in no standings. " : "The result stands. ";
    if (!(await confirmed(question, `${blind}${view.status === "finished" ? voiding : ""}A ruling is final.`, "Rule"))) return;
    await history.api.post(`${path}/ruling`, body);
    form.clear();
    await history.refresh();
    redraw();
  }

  const given = dispute.ruling;
  if (given) {
    const desk = history.isStaff ? "#/arbiter" : `#/tournament/${view.tournament_id}`;
    const early = referee && voidable && view.rules_version > 1 && given.ruled_ms < history.events.at(-1).at_ms;
    const voidLate = () => give({ outcome: given.outcome, note: given.note, void: true }, "Void the result?");
    return [
      h(
        "p",
        { role: "status" },
        say`${named(given.staff_name ?? "An arbiter")} ${given.outcome} it${given.voided && " and voided the result"}:`,
      ),
      quote(given.note),
      referee && view.status === "paused" && h("p.notice", "The game is still paused, and its players are waiting."),
      referee && h("div.row", link("Back to the open disputes", desk, "primary"), early && button("Void the result", voidLate)),
    ];
  }
  if (!referee) return h("p.muted", { role: "status" }, "Waiting for an arbiter. You will be told of the ruling.");
  const onsubmit = task(async ({ outcome, note, void: voids }) => {
    if (!/[^\s\p{Default_Ignorable_Code_Point}\u2800]/u.test(note)) throw refuse("Write a note that tells the player why.");
    const verb = outcome === "upheld" ? "Uphold" : "Reject";
    const question = voids ? `${verb} the dispute and void the game?` : `${verb} the dispute?`;
    await give({ outcome, note, void: Boolean(voids) }, question);
  });
  return h(
    "form",
    { onsubmit },
    blind && h("p.notice", blind),
    choices("Outcome", "outcome", OUTCOMES, form.get("outcome"), (outcome) => form.set("outcome", outcome)),
    field("Note to the player", textArea(form.text("note"))),
    h("div.row.spread", voidable && tick("Void the result", form.tick("void")), h("button.primary", "Give the final ruling")),
  );
}
