// A live game, for a player or a spectator: its lobby, its table and its end.

import { newAnimation } from "./animation.js";
import { Problem, client, explain, isOver } from "./api.js";
import { notificationSwitch, whileShown } from "./attention.js";
import { board, chips, headline } from "./board.js";
import { caption } from "./captions.js";
import { countdown, runCountdown } from "./countdown.js";
import { h } from "./dom.js";
import { newEnding } from "./ending.js";
import { feed, sitAt } from "./feed.js";
import { newHand } from "./hand.js";
import { markFollowed } from "./happenings.js";
import { KITTEN } from "./layout.js";
import { lobby, unseated } from "./lobby.js";
import { leaveQueueWhenGone } from "./matching.js";
import { requireAnyone, turnAway } from "./naming.js";
import { lastToLay } from "./nopes.js";
import { newNotes } from "./notes.js";
import { steadily } from "./presses.js";
import { announce } from "./screen.js";
import { playSound, soundSwitch } from "./sounds.js";
import { actionName, isMove, tell, toneOf } from "./story.js";
import { terms } from "./terms.js";
import { button, confirmed, link, shortcuts, toast } from "./widgets.js";
import { counted, listed, profileLink, say } from "./words.js";

const GOAL = [h("b", "Be the last one left."), " Draw an Exploding Kitten with no Defuse, and you are out."];

export async function gamePage(screen, id) {
  const who = await requireAnyone(screen, "Pick a name to see this table.");
  const api = client(who);
  const game = api.game(id);
  const hand = newHand(screen.root, act, draw);
  const notes = newNotes(game, draw);
  const animation = newAnimation(screen, game, draw);
  const ending = newEnding(screen, api, game, draw);
  const tick = runCountdown(screen.root, screen.signal, game);
  let [sending, announced] = [null, null];

  async function act(action) {
    if (sending?.prompt === action.prompt) {
      toast(say`${actionName(sending)} is still on its way, so ${actionName(action)} was not sent.`);
      return false;
    }
    sending = action;
    notes.pass(action, Boolean(screen.root.querySelector(".news ul")));
    draw();
    try {
      await game.act(action);
      return true;
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (!error.update && error.code !== "unavailable") toast(explain(error));
      // An allow that comes after its window has lost nothing.
      else if (action.type !== "allow" || !error.update) notes.fail(action, error);
      return false;
    } finally {
      if (sending === action) sending = null;
      draw();
    }
  }

  function draw() {
    const { view, events } = game;
    screen.setStale(!game.connected);
    if (!view || screen.signal.aborted) return;
    // Quick match has moved the player to another table.
    if (game.id !== id) {
      id = feed.table = game.id;
      history.replaceState(null, "", `#/game/${id}`);
    }
    if (!events.some((event) => event.type === "game_started")) {
      screen.show("Lobby", lobby(screen, api, game, who, draw));
      return tick();
    }
    if (view.you && !isOver(view)) markFollowed(id);
    animation.catchUp();
    const asked = view.status === "playing" && view.prompt.waiting_for.includes(view.you?.seat);
    const playing = screen.root.querySelector(".playing:not(.over)");
    screen.show(asked ? "Your move" : "Table", table(view, events));
    // Someone who is out may have scrolled down to the moves.
    if (playing?.matches(".over")) steadily(() => scrollTo(0, 0));
    tick();
    const moment = `${view.status} ${view.prompt?.id}`;
    if (moment === announced) return;
    announced = moment;
    const hint = view.you?.actions.length ? hand.hint() : null;
    const [title, detail] = headline(view, view.you?.seat, events);
    announce([title, ". ", detail, " ", hint]);
    cue(view, events);
    if (!hint) return;
    steadily(() => scrollTo(0, 0));
    hand.focusChoice();
  }

  /** A window sounds whatever the hand holds, so that nobody within earshot learns of a Nope. */
  function cue({ status, you, players, prompt }, events) {
    if (status !== "playing" || !players[you?.seat]?.alive) return;
    if (prompt.kind === "nope") return lastToLay(events) !== you.seat && playSound("window");
    const turns = events.filter((event) => event.type === "turn_opened");
    const goesOn = prompt.kind === "place_kitten" || turns.at(-2)?.data.seat === you.seat;
    if (prompt.waiting_for.includes(you.seat) && (prompt.kind === "favor" || !goesOn)) playSound("turn");
  }

  function table(view, events) {
    const me = view.you && view.players[view.you.seat];
    const told = me && notes.show(view, me.seat);
    const dealt = events.findIndex((event) => event.type === "game_started");
    const moves = events.slice(dealt).filter((event) => isMove(event) && event.type !== "play_allowed");
    // The last move is seen out before the ending takes the table.
    const ended = isOver(view) && !animation.busy;
    return h(
      "div.table",
      { key: "table" },
      h(
        "div.playing",
        { class: ended && "over" },
        h("h1.unseen", "Table"),
        ended ? [told && h("div.tray", told), ending(view)] : inPlay(view, me, moves, told),
      ),
      chronicle(view, me, moves),
    );
  }

  function inPlay(view, me, moves, told) {
    const progress = game.connected && navigator.onLine ? "Sending" : "No connection. Still trying to send";
    const pending = sending && sending.prompt === view.prompt?.id ? say`${progress} ${actionName(sending)}…` : null;
    const own = me?.alive
      ? hand.show(game, pending, told)
      : h("div.sidelines", told && h("div.tray", told), h("p.panel", me ? "You are out." : "You are watching.", me && !isOver(view) && " Stay and see who wins."));
    const learning = me?.alive && !moves.some(({ type, data }) => type === "card_drawn" && data.seat === me.seat);
    const felt = board(animation.unspoiled(view), {
      events: game.events,
      me: me?.seat,
      present: game.present,
      layout: animation.layout,
      pile: me?.alive && hand.answering("draw"),
      printed: learning ? GOAL : odds(view),
      caption: caption(moves, animation.seq, view, game.events),
      clock: view.status === "playing" && countdown(view.prompt),
      corner: soundSwitch(draw),
    });
    return [felt, own];
  }

  function chronicle(view, me, moves) {
    const line = (event) => h("li", { key: event.seq, class: toneOf(event) }, tell(event, view));
    const others = view.players.filter((each) => !each.bot && each !== me);
    return h(
      "aside.panel.chronicle",
      h("h2", "What happened"),
      h(
        "div.scroll",
        { role: "log", tabindex: 0, "aria-label": "What happened" },
        h("ol.story", moves.toReversed().map(line)),
      ),
      h("details", h("summary", "Discards"), chips(view.discard_pile)),
      h(
        "details",
        h("summary", "Clocks and players"),
        terms(view),
        others.length > 0 &&
          h("p.muted", "To block or report: ", listed(others.map((each) => profileLink(view, each)))),
      ),
      !isOver(view) && [
        me?.alive && notificationSwitch(draw),
        h(
          "div.row",
          link("Look back", `#/replay/${id}`, "quiet"),
          me?.alive && button("Concede", view.status === "playing" && concede, "quiet"),
        ),
      ],
    );
  }

  async function concede() {
    if (!(await confirmed("Concede this game?", "You will be out, and your cards discarded.", "Concede"))) return;
    if (game.view.status === "paused") toast("The game has been paused. You can concede once it goes on.");
    else if (!isOver(game.view)) await game.post("concede");
  }

  sitAt(game, screen.signal);
  leaveQueueWhenGone(screen, api, game);
  feed.addEventListener("change", draw, { signal: screen.signal });
  shortcuts(screen.signal, (event) => screen.root.querySelector(".mine") && hand.shortcut(event));
  try {
    // A hidden tab hears of every game, this one too, from the player's own stream.
    await whileShown(screen.signal, (signal) => game.follow({ onChange: draw, signal, presence: true }));
  } catch (error) {
    if (error.status !== 404) throw error;
    if (!game.view) return turnAway(screen, ["code"]);
    feed.removeEventListener("change", draw);
    screen.show("Lobby", unseated(game.view));
  }
}

function odds({ players, discard_pile, draw_pile, prompt }) {
  const kittens = players.length - 1 - discard_pile.filter((card) => card === KITTEN).length;
  return prompt && prompt.kind !== "place_kitten" && [h("b", counted(kittens, "Kitten")), ` in ${counted(draw_pile, "card")}`];
}
