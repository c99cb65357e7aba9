// Nope windows drawn to scale, with every answer and every refused attempt at its time.

import { h } from "./dom.js";
import { attempt, fieldsOf, playPhrase, refusal } from "./story.js";
import { after, before, stepButton } from "./timeline.js";
import { duration, say, seatName } from "./words.js";

// The axis runs this far past the deadline, to leave room for late attempts.
const AXIS = 1.25;
const ANSWERS = { nope_played: "nope", play_allowed: "allow" };
const VERBS = { nope: "plays Nope", allow: "allows" };
const ENDS_A_WINDOW = new Set([
  "nope_played",
  "nope_window_closed",
  "turn_opened",
  "game_finished",
  "game_cancelled",
]);

/** Each play with its windows, read off the game's events and the annex. */
export function playsIn(events, annex) {
  const plays = [];
  const windows = new Map();
  let open = null;
  for (const { type, seq, at_ms, data } of events) {
    if (type === "cards_played") plays.push({ ...data, seq, windows: [] });
    if (type === "nope_window_opened") {
      open = { openedMs: at_ms, deadlineMs: data.deadline_ms, closedMs: null, marks: [] };
      windows.set(seq, open);
      plays.at(-1).windows.push(open);
    }
    if (!open) continue;
    if (type === "prompt_extended" || type === "game_resumed") open.deadlineMs = data.deadline_ms;
    if (type in ANSWERS) open.marks.push({ kind: ANSWERS[type], seat: data.seat, atMs: at_ms, data });
    if (type === "nope_window_closed") plays.at(-1).cancelled = data.cancelled;
    if (ENDS_A_WINDOW.has(type)) [open.closedMs, open] = [at_ms, null];
  }
  for (const fields of annex.filter((each) => each.type === "action_refused").map(fieldsOf)) {
    windows
      .get(fields.prompt)
      ?.marks.push({ kind: "refused", seat: fields.seat, atMs: fields.received_ms, fields });
  }
  return plays;
}

export function windowsPanel(plays, view, at, go) {
  const play = plays.findLast((each) => each.seq <= at);
  const seqs = plays.map((each) => each.seq);
  const name = (seat) => seatName(view, seat);
  const fate = play?.cancelled == null ? "" : play.cancelled ? " It was cancelled." : " It stood.";
  return h(
    "section.panel.windows",
    h(
      "div.row.spread",
      h("h2", "Nope windows", play && h("small", ` play ${plays.indexOf(play) + 1} of ${plays.length}`)),
      h(
        "div.steps",
        stepButton("Previous", "Previous play", before(seqs, play?.seq ?? at), go),
        stepButton("Next", "Next play", after(seqs, at), go),
      ),
    ),
    play
      ? [
          h("p", say`${name(play.seat)} played ${playPhrase(play, name)}.${fate}`),
          play.windows.map((each, index) => chart(each, index, name)),
        ]
      : h("p.muted", "No card has been played yet."),
  );
}

function chart({ openedMs, deadlineMs, closedMs, marks }, index, name) {
  const lengthMs = deadlineMs - openedMs;
  const share = (ms) => Math.max(0, (ms - openedMs) / (lengthMs * AXIS));
  const early = closedMs != null && closedMs < deadlineMs;
  const ending =
    closedMs == null ? "still open" : early ? `closed after ${duration(closedMs - openedMs)}` : "ran out";

  function lane({ kind, seat, atMs, fields, data }) {
    const what = fields ? say`sends ${attempt(fields)}: refused, ${refusal(fields)}` : VERBS[kind];
    const thinkMs = (fields ?? data).think_ms;
    const thought = thinkMs != null && `, after ${duration(thinkMs)} to think`;
    const place = { "--at": Math.min(1, share(atMs)), class: share(atMs) > 1 && "beyond" };
    return h(
      "li",
      { class: kind },
      h(
        "p",
        h("span", name(seat), " ", what, thought),
        h("small", `at ${duration(Math.max(0, atMs - openedMs))}`),
      ),
      h("div.lane", h("i", place)),
    );
  }

  return h(
    "figure.window",
    { "--deadline": share(deadlineMs), "--closed": share(early ? closedMs : deadlineMs) },
    h("figcaption", h("b", index ? `After Nope ${index}` : "After the play"), h("small", ending)),
    marks.length
      ? h("ol", marks.toSorted((a, b) => a.atMs - b.atMs).map(lane))
      : [h("p.muted", "Nobody answered."), h("div.lane")],
    h("div.axis", h("small", "0"), h("small", `deadline ${duration(lengthMs)}`)),
  );
}
