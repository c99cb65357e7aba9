// Disputes in a replay: opening one, its evidence, and the ruling.

import { h } from "./dom.js";
import { finding, verdictPill } from "./proof.js";
import { actionName, tell } from "./story.js";
import { button, choices, field, link, panel, pill, task } from "./widgets.js";
import { dateTime, duration, instant, listed, named, say } from "./words.js";

const MAX_TEXT_CHARS = 2_000;
const OUTCOMES = [
  ["upheld", "Uphold"],
  ["rejected", "Reject"],
];
const STATUSES = { open: ["Open", "hot"], upheld: ["Upheld", "good"], rejected: ["Rejected"] };

const textArea = (name) =>
  h("textarea", { name, required: true, rows: 3, maxlength: MAX_TEXT_CHARS, dir: "auto" });
const quote = (text) => h("blockquote", { dir: "auto", tabindex: text.length > 300 && 0 }, text);

export const statusPill = ({ status }) => pill(...(STATUSES[status] ?? [status]));

export function disputeForm(screen, { api, path, view }, seq, sentence, close) {
  const onsubmit = task(async ({ reason }) => {
    const dispute = await api.post(`${path}/disputes`, { seq, reason });
    screen.go(`#/replay/${view.id}?dispute=${dispute.id}`);
  });
  return h(
    "form.panel.flagged",
    { onsubmit },
    h("h2", `Dispute event ${seq}`),
    h("p", sentence),
    field("What went wrong?", textArea("reason")),
    h("div.row", h("button.primary", "Open the dispute"), button("Cancel", close, "quiet")),
  );
}

export function disputeList({ disputes, view }) {
  const row = (each) =>
    h(
      "li",
      h(
        "div.grow",
        h("p.row.tight", named(each.player_name), statusPill(each)),
        h("p.clipped", { dir: "auto" }, each.reason),
      ),
      link(`Event ${each.seq}`, `#/replay/${view.id}?dispute=${each.id}`),
    );
  return disputes.length > 0 && panel("Disputes", h("ul.rows", disputes.map(row)));
}

/** The report holds the complainant's cards, so where that read is logged it waits to be asked for. */
export async function loadCase(history, dispute) {
  const path = `${history.path}/disputes/${dispute.id}`;
  return { dispute, path, outcome: null, report: history.logged ? null : await history.api.get(path) };
}

export function caseFile(history, inquiry, go, redraw) {
  const { dispute, report } = inquiry;
  async function reveal() {
    inquiry.report = await history.api.get(inquiry.path);
    if (!history.annex.events.length) history.annex.events = inquiry.report.refused_actions ?? [];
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
    { "aria-label": "Dispute", tabindex: -1, "data-anchor": true },
    h(
      "div",
      h("h2.row.tight", "Dispute", statusPill(dispute)),
      h("p", say`${named(dispute.player_name)} wrote on ${dateTime(dispute.opened_ms)}:`),
      quote(dispute.reason),
      h(
        "div.row",
        button(`Go to event ${dispute.seq}`, () => go(dispute.seq)),
      ),
    ),
    h(
      "div",
      h("h2.row.tight", "Evidence", verdictPill(report?.verdict)),
      report ? evidence(report) : unasked,
    ),
    h("div", h("h2", "Ruling"), ruling(history, inquiry, redraw)),
  );
}

function evidence({ event, view, view_before, prompt, refused_actions, secrets_withheld, verdict }) {
  const fact = (label, content) => content && h("div", h("dt", label), h("dd", content));
  const offers = view_before.you?.actions.map((offer) => actionName(offer.body));
  const refusals = (refused_actions ?? []).map((each) => h("p", tell(each, view)));
  return [
    h(
      "dl.facts",
      fact("Event", [tell(event, view), " ", h("small", instant(event.at_ms))]),
      fact(
        "Deadline",
        prompt && `${instant(prompt.deadline_ms)}, after ${duration(prompt.deadline_ms - prompt.since_ms)}`,
      ),
      fact("On offer", offers && [offers.length ? listed(offers) : "Nothing", ", just before it"]),
      fact("Refused", !secrets_withheld && (refusals.length ? refusals : "Nothing near this event")),
      fact("Verifier", !verdict.sound && finding(verdict)),
    ),
    secrets_withheld &&
      h(
        "p.muted",
        "Cards and refused actions are withheld until the game ends: this key was not made with --live.",
      ),
  ];
}

function ruling(history, inquiry, redraw) {
  const given = inquiry.dispute.ruling;
  if (given) {
    return [
      h(
        "p",
        say`${named(given.staff_name ?? "An arbiter")} ${given.outcome} it${given.voided && " and voided the result"}:`,
      ),
      quote(given.note),
      history.isStaff && h("div.row", link("Back to the open disputes", "#/arbiter", "primary")),
    ];
  }
  if (!history.isStaff)
    return h("p.muted", "Waiting for an arbiter. The ruling will be here, and this game is in your history.");
  const onsubmit = task(async (form) => {
    const body = { outcome: form.outcome, note: form.note, void: "void" in form };
    inquiry.dispute = await history.api.post(`${inquiry.path}/ruling`, body);
    await history.refresh();
    redraw();
  });
  return h(
    "form",
    { onsubmit },
    choices("Outcome", "outcome", OUTCOMES, inquiry.outcome, (outcome) => (inquiry.outcome = outcome)),
    field("Note to the player", textArea("note")),
    h(
      "div.row.spread",
      history.view.status === "finished" &&
        h("label.tick", h("input", { type: "checkbox", name: "void" }), "Void the result"),
      h("button.primary", "Give the final ruling"),
    ),
  );
}
