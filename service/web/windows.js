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
      open = { openedMs: at_ms, deadlineMs: data.deadline_ms, closedMs: null, marks: [], pauses: [], outages: [] };
      windows.set(seq, open);
      plays.at(-1).windows.push(open);
    }
    if (!open) continue;
    if (type === "game_paused") open.pauses.push({ fromMs: at_ms, untilMs: null });
    if (type === "game_resumed") open.pauses.at(-1).untilMs = at_ms;
    if (type === "prompt_extended") open.outages.push({ missedMs: data.missed_deadline_ms, atMs: at_ms });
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

/** `withheld` says why refused attempts may be missing, if they may. */
export function windowsPanel(plays, view, at, go, withheld) {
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
          play.windows.map((each, index) => chart(each, index, name, view.options.grace_ms ?? 0, withheld)),
          withheld && h("p.muted", withheld),
        ]
      : h("p.muted", "No card has been played yet."),
  );
}

/** The axis is the window's own clock, which stands still in a pause. */
function chart({ openedMs, deadlineMs, closedMs, marks, pauses, outages }, index, name, graceMs, withheld) {
  const pausedBy = (ms, among) =>
    among.reduce((sum, { fromMs, untilMs }) => sum + Math.max(0, Math.min(ms, untilMs ?? ms) - fromMs), 0);
  const onClock = (ms) => Math.max(0, ms - openedMs - pausedBy(ms, pauses));
  // A pause that has not ended has not moved the deadline.
  const lengthMs = deadlineMs - openedMs - pausedBy(Infinity, pauses.filter((each) => each.untilMs != null));
  const share = (ms) => ms / ((lengthMs + graceMs) * AXIS);
  const openMs = closedMs == null ? lengthMs : Math.min(lengthMs, onClock(closedMs));
  const stopped = pauses.at(-1)?.untilMs === null;
  const ending =
    closedMs == null ? (stopped ? "paused" : "still open") : openMs < lengthMs ? `closed after ${duration(openMs)}` : "ran out";

  function lane(kind, words, atMs) {
    const at = share(onClock(atMs));
    return h(
      "li",
      { class: kind },
      h("p", h("span", words), h("small", `at ${duration(onClock(atMs))}`)),
      h("div.lane", h("i", { "--at": Math.min(1, at), class: at > 1 && "beyond" })),
    );
  }

  function answer({ kind, seat, atMs, fields, data }) {
    const what = fields ? say`sends ${attempt(fields)}: refused, ${refusal(fields)}` : VERBS[kind];
    const thinkMs = (fields ?? data).think_ms;
    const excused = !fields && graceMs > 0 && onClock(atMs) > lengthMs && ", within the grace";
    const thought = thinkMs != null && `, after ${duration(thinkMs)} to think`;
    return [kind, [name(seat), " ", what, excused, thought], atMs];
  }

  const pause = ({ fromMs, untilMs }) => ["pause", untilMs == null ? "Paused" : `Paused for ${duration(untilMs - fromMs)}`, fromMs];
  const outage = ({ missedMs, atMs }) => [
    "outage",
    `After an outage, the clock starts again (the deadline was at ${duration(onClock(missedMs))})`,
    atMs,
  ];
  const lanes = [...marks.map(answer), ...pauses.map(pause), ...outages.map(outage)].sort((a, b) => a[2] - b[2]);
  return h(
    "figure.window",
    { "--deadline": share(lengthMs), "--grace": share(lengthMs + graceMs), "--closed": share(openMs) },
    h("figcaption", h("b", index ? `After Nope ${index}` : "After the play"), h("small", ending)),
    !marks.length && h("p.muted", closedMs == null ? "No answer yet." : withheld ? "No answer counted." : "Nobody answered."),
    lanes.length ? h("ol", lanes.map((each) => lane(...each))) : h("div.lane"),
    h("div.axis", h("small", "0"), h("small", `deadline ${duration(lengthMs)}`)),
    graceMs > 0 && h("small.grace", `then ${duration(graceMs)} of grace`),
  );
}
