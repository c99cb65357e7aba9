// A game's past, one moment at a time. The server supplies each view, so nothing is worked out here.

import { Problem, explain, isOver } from "./api.js";
import { board, chips } from "./board.js";
import { cardChip } from "./cards.js";
import { caseFile, disputeForm, disputeList, loadCase } from "./disputes.js";
import { h } from "./dom.js";
import { loadHistory } from "./history.js";
import { requirePlayer } from "./naming.js";
import { annexPanel, downloadReceipts, downloadRecord, verdictPanel, verdictPill } from "./proof.js";
import { staff } from "./session.js";
import { isMove, tell, toneOf } from "./story.js";
import { stepKeys, timeline } from "./timeline.js";
import { button, choices, copy, link, pill, shortcuts, toast } from "./widgets.js";
import { playsIn, windowsPanel } from "./windows.js";
import { dateTime, listed, named, seatName } from "./words.js";

const ADDRESS_DELAY_MS = 150;

export async function replayPage(screen, id, query) {
  const who =
    staff.get() ??
    (await requirePlayer(screen, "Pick a name to see this replay. An arbiter signs in under Arbiter."));
  const history = await loadHistory(who, id);
  const { api, path, view: latest, events } = history;
  const dispute = history.disputes.find((each) => each.id === query.get("dispute"));
  const inquiry = dispute && (await loadCase(history, dispute));

  const start = isOver(latest)
    ? (events.find((each) => each.type === "game_started") ?? events[0])
    : events.findLast(isMove);
  let at = events[Number(query.get("at")) - 1]?.seq ?? dispute?.seq ?? start.seq;
  // A link must not make a member of staff look at live cards.
  let eyes = history.eyes.includes(query.get("as")) && !history.logged ? query.get("as") : history.usualEyes;
  const wanted = new Set([at, ...history.disputes.map((each) => each.seq)]);
  const steps = events.filter((event) => isMove(event) || wanted.has(event.seq)).map((event) => event.seq);
  let [shown, fetching, disputing, addressTimer] = [null, false, false, null];

  const address = () => `#/replay/${id}?at=${at}&as=${eyes}${dispute ? `&dispute=${dispute.id}` : ""}`;

  function go(seq, newEyes = eyes) {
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

  function setDisputing(open) {
    disputing = open;
    draw();
    screen.root.querySelector(open ? "textarea" : "[data-disputes]")?.focus();
  }

  function heading() {
    const paused = latest.status === "paused";
    const togglePause = () => api.post(`${path}/${paused ? "resume" : "pause"}`).then(screen.reload);
    const started = events.some((each) => each.type === "game_started");
    const facts = [
      h("small", dateTime(events[0].at_ms)),
      isOver(latest) ? verdictPill(history.verdict) : pill(paused ? "Paused" : "Still running", "hot"),
      latest.voided && pill("Result voided", "bad"),
      history.isStaff && pill("Seen with a staff key"),
    ];
    return h(
      "div.row.spread",
      h(
        "div.grow",
        h("h1.clipped", listed(latest.players.map((each) => named(each.name)))),
        h("p.row.tight", facts),
      ),
      h(
        "div.row",
        !isOver(latest) && !history.isStaff && link("Back to the table", `#/game/${id}`, "primary"),
        !isOver(latest) &&
          history.isStaff &&
          started &&
          button(paused ? "Resume the game" : "Pause the game", togglePause),
        button("Copy link", () => copy(`${location.origin}/${address()}`)),
        history.open && button("Download record", () => downloadRecord(history)),
        history.open && api.receipts.get(id) && button("Download receipts", () => downloadReceipts(history)),
        history.seated &&
          started &&
          h("button", { "data-disputes": true, onclick: () => setDisputing(true) }, "Dispute this moment"),
      ),
    );
  }

  function eyesPicker() {
    const label = (each) =>
      ({ all: "All cards", public: "Spectator" })[each] ?? seatName(latest, Number(each));
    return [
      choices(
        "See as",
        "eyes",
        history.eyes.map((each) => [each, label(each)]),
        eyes,
        (chosen) => go(at, chosen),
      ),
      history.logged &&
        h("p.muted", "The game is running: each look at its cards is logged for the players to see."),
    ];
  }

  function story(log) {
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
        h("span", tell(log[seq - 1], latest)),
      );
    };
    const list = h(
      "div.scroll",
      { tabindex: 0, role: "group", "aria-label": "Moves" },
      h("ol.story", steps.map(line)),
    );
    return h("section.panel.moves", h("h2", "Moves"), list);
  }

  function draw() {
    const exact = history.viewAt(eyes, at);
    shown = exact ?? shown;
    const log = history.eventsFor(eyes);
    const sentence = tell(log[at - 1], latest);
    const plays = playsIn(log, history.annex.events);
    const page = [
      heading(),
      query.has("dispute") &&
        !dispute &&
        h("p.notice", "That dispute is not yours to see, or does not exist."),
      inquiry && caseFile(history, inquiry, go, draw),
      disputing && disputeForm(screen, history, at, sentence, () => setDisputing(false)),
      h(
        "div.replay",
        h(
          "div.stack",
          h(
            "section.panel",
            { "aria-label": "Timeline" },
            timeline(history, steps, at, sentence, go),
            eyesPicker(),
          ),
          h(
            "div.stack.moment",
            { "aria-busy": !exact },
            board({ ...shown, voided: latest.voided }),
            faceUp(shown),
          ),
        ),
        h(
          "div.stack",
          windowsPanel(plays, latest, at, (seq) => go(seq)),
          story(log),
        ),
      ),
      h("div.lists", verdictPanel(history), disputeList(history), annexPanel(history)),
    ];
    screen.show("Replay", h("div.stack", { key: "replay" }, page));
  }

  await history.fetch(eyes, at);
  const windows = playsIn(events, []).map((play) => play.seq);
  shortcuts(screen.signal, (event) => stepKeys(event, steps, windows, at, go));
  draw();
  followInStory();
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
