// A game's past, one moment at a time. The server supplies each view, so nothing is worked out here.

import { Problem, explain, isOver } from "./api.js";
import { board, chips } from "./board.js";
import { cardChip } from "./cards.js";
import { caseFile, disputeForm, disputeList, loadCase } from "./disputes.js";
import { h } from "./dom.js";
import { draft } from "./drafts.js";
import { feed } from "./feed.js";
import { loadHistory } from "./history.js";
import { notesOn } from "./lateness.js";
import { askWho, turnAway } from "./naming.js";
import { annexPanel, downloadProof, verdictPanel, verdictPill } from "./proof.js";
import { refereeBar } from "./refereeing.js";
import { player, staff } from "./session.js";
import { movesIn } from "./signatures.js";
import { isMove, tell, toneOf } from "./story.js";
import { noteLine, stepKeys, timeline } from "./timeline.js";
import { button, control, copy, link, pill, shortcuts, task, toast } from "./widgets.js";
import { playsIn, windowsPanel } from "./windows.js";
import { dateTime, everyoneLinked, seatName } from "./words.js";

const ADDRESS_DELAY_MS = 150;

export async function replayPage(screen, id, query) {
  if (!staff.get() && (!player.get() || query.has("arbiter"))) {
    await (query.has("dispute")
      ? askWho(screen, "A dispute", "Only arbiters, and the player who opened it, can read a dispute.", ["key", "code"])
      : askWho(screen, "A replay", "A private game opens only to its players and arbiters. For a public one, any name will do.", ["code", "key", "name"]));
  }
  const who = staff.get() ?? player.get();
  const history = await loadHistory(who, id).catch((error) => {
    if (error.status !== 404) throw error;
  });
  if (!history) return turnAway(screen, ["code", "key"]);
  const { api, view: latest, events } = history;
  const wasOver = isOver(latest);
  const dispute = history.disputes.find((each) => each.id === query.get("dispute"));
  const inquiry = dispute && (await loadCase(history, dispute.id));
  const complaint = draft(`dispute ${id} ${who.id}`);

  const start = wasOver
    ? (events.find((each) => each.type === "game_started") ?? events[0])
    : events.findLast(isMove);
  let at = events[Number(query.get("at")) - 1]?.seq ?? dispute?.seq ?? start.seq;
  // A link must not make a member of staff look at live cards.
  let eyes = history.eyes.includes(query.get("as")) && !history.logged ? query.get("as") : history.usualEyes;
  const wanted = new Set([at, ...history.disputes.map((each) => each.seq)]);
  const stepsNow = () => events.filter((event) => isMove(event) || wanted.has(event.seq)).map((event) => event.seq);
  let [steps, shown, fetching, addressTimer] = [stepsNow(), null, false, null];

  const address = () => `#/replay/${id}?at=${at}&as=${eyes}${dispute ? `&dispute=${dispute.id}` : ""}`;

  async function refresh() {
    const version = latest.version;
    await history.refresh();
    // Its end opens every card, and the verdict. Drafts and the address outlast that.
    if (isOver(latest) && !wasOver) return screen.reload();
    const unsettled = !history.logged && inquiry?.report.prompts.some((each) => each.closed_ms === null);
    if (unsettled && latest.version !== version) inquiry.report = await inquiry.read();
    steps = stepsNow();
    draw();
  }

  // A look that is logged is at one moment, so a step away from it shows no cards.
  function go(seq, newEyes = history.logged ? history.usualEyes : eyes) {
    if (seq == null) return;
    [at, eyes] = [seq, newEyes];
    clearTimeout(addressTimer);
    // Browsers limit how often the address may change.
    addressTimer = setTimeout(
      () => screen.signal.aborted || window.history.replaceState(null, "", address()),
      ADDRESS_DELAY_MS,
    );
    draw();
    followInStory();
    catchUp().catch((error) => {
      if (!(error instanceof Problem)) throw error;
      toast(explain(error));
    });
  }

  // One request at a time, always for the latest moment: a scrub neither floods nor draws out of order.
  async function catchUp() {
    if (fetching) return;
    fetching = true;
    try {
      while (!history.viewAt(eyes, at) && !screen.signal.aborted) await history.fetch(eyes, at);
    } finally {
      fetching = false;
    }
    draw();
  }

  function followInStory() {
    const line = screen.root.querySelector(".story [aria-current=step]");
    const list = line?.closest(".scroll");
    if (list) list.scrollTop = line.offsetTop - list.clientHeight / 2;
  }

  function setDisputing(seq) {
    if (seq) complaint.set("seq", seq);
    else complaint.clear();
    draw();
    screen.root.querySelector(seq ? ".flagged [name=reason]" : "[data-disputes]")?.focus();
  }

  function heading() {
    const started = events.some((each) => each.type === "game_started");
    const mayDispute = started && (history.seated || (history.referee && latest.rules_version > 1));
    const facts = [
      h("small", dateTime(events[0].at_ms)),
      wasOver ? verdictPill(history.verdict) : pill(latest.status === "paused" ? "Paused" : "Still running", "hot"),
      latest.voided && pill("Result voided", "bad"),
      history.isStaff && pill("Seen with a staff key"),
    ];
    const disputing = { "data-disputes": true, "data-safe": true, onclick: () => setDisputing(at) };
    return [
      h(
        "div.row.spread",
        h("div.grow", h("h1.clipped", everyoneLinked(latest)), h("p.row.tight", facts)),
        h(
          "div.row",
          !wasOver && !history.isStaff && link("Back to the table", `#/game/${id}`, "primary"),
          control("Copy link", () => copy(`${location.origin}/${address()}`)),
          history.open && button("Download the proof", () => history.inTurn(() => downloadProof(api.game(id)))),
          mayDispute && h("button", disputing, "Dispute this moment"),
        ),
      ),
      !wasOver && history.referee && started && refereeBar(history, refresh),
    ];
  }

  // Buttons, since among radio buttons the arrows that step would choose.
  function eyesPicker() {
    const label = (each) =>
      ({ all: "All cards", public: "Spectator" })[each] ?? seatName(latest, Number(each));
    const choice = (each) => {
      const state = { "aria-pressed": each === eyes, "data-safe": !history.logged || each === history.usualEyes };
      return h("button", { ...state, onclick: task(() => go(at, each)) }, label(each));
    };
    return [
      h("div.eyes", { role: "group", "aria-label": "See as" }, h("span", "See as"), history.eyes.map(choice)),
      history.logged &&
        h("p.muted", "The game is running. Each look shows this moment only, and is logged for the players to see."),
    ];
  }

  function story(log, notes) {
    const line = (seq) => {
      const props = {
        key: seq,
        class: [toneOf(log[seq - 1]), seq > at && "ahead"],
        "aria-current": seq === at && "step",
      };
      return h(
        "li",
        { ...props, onclick: () => go(seq) },
        h("small", seq),
        h("span", tell(log[seq - 1], latest), notes.get(seq)?.map(noteLine)),
      );
    };
    const list = h(
      "div.scroll",
      { tabindex: 0, role: "group", "aria-label": "Moves" },
      h("ol.story", steps.map(line)),
    );
    return h("section.panel.moves", h("h2", "Moves"), list);
  }

  function withheld() {
    if (history.logged) return "Refused answers are not drawn until you ask to see them.";
    if (wasOver) return "Refused answers are shown only to the players and arbiters.";
    return `${history.seated ? "Other players' refused" : "Refused"} answers are withheld until the game ends.`;
  }

  function draw() {
    const exact = history.viewAt(eyes, at);
    shown = exact ?? shown;
    const log = history.eventsFor(eyes);
    const sentence = tell(log[at - 1], latest);
    const plays = playsIn(log, history.annex.events);
    const notes = notesOn(log, history.annex.events, steps, latest, history.verdict?.moves ?? movesIn(events, latest));
    const page = [
      heading(),
      query.has("dispute") &&
        !dispute &&
        h("p.notice", "That dispute is not yours to see, or does not exist.", !history.isStaff && link("Sign in as an arbiter", `#/replay/${id}?dispute=${query.get("dispute")}&arbiter`)),
      inquiry && caseFile(history, inquiry, go, draw),
      complaint.get("seq") && disputeForm(screen, history, complaint, () => setDisputing(null)),
      h(
        "div.replay",
        h(
          "div.stack",
          h(
            "section.panel",
            { "aria-label": "Timeline" },
            timeline(history, steps, notes, at, sentence, go),
            eyesPicker(),
          ),
          h(
            "div.stack.moment",
            { "aria-busy": !exact },
            board({ ...shown, voided: latest.voided }, { events: log.slice(0, shown.version) }),
            faceUp(shown),
          ),
        ),
        h(
          "div.stack",
          windowsPanel(plays, latest, at, (seq) => go(seq), !history.wholeAnnex && withheld()),
          story(log, notes),
        ),
      ),
      h("div.lists", verdictPanel(history), disputeList(history), annexPanel(history)),
    ];
    screen.show("Replay", h("div.stack", { key: "replay" }, page));
  }

  await history.fetch(eyes, at);
  const windows = () => playsIn(events, []).map((play) => play.seq);
  shortcuts(screen.signal, (event) => stepKeys(event, steps, windows(), at, go));
  feed.addEventListener("change", draw, { signal: screen.signal });
  draw();
  followInStory();
  await screen.keepFresh(refresh);
}

function faceUp(view) {
  const hands = view.revealed
    ? [...view.revealed.hands.entries()]
    : view.you
      ? [[view.you.seat, view.you.hand]]
      : [];
  const row = (label, content) => h("div", h("dt", label), h("dd", content));
  const inOrder = (cards) =>
    h(
      "ol.chips",
      cards.map((card, index) => h("li", h("small", index + 1), cardChip(card))),
    );
  return h(
    "dl.panel.face-up",
    hands.map(([seat, cards]) => row(seatName(view, seat), chips(cards))),
    view.revealed && row("Draw pile", inOrder(view.revealed.draw_pile)),
    row("Discards", chips(view.discard_pile)),
  );
}
