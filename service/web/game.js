// A live game, for a player or a spectator: its lobby, its table and its end.

import { Problem, client, explain, isOver } from "./api.js";
import { board, chips, headline } from "./board.js";
import { countdown, runCountdown } from "./countdown.js";
import { h } from "./dom.js";
import { ending } from "./ending.js";
import { feed, sitAt } from "./feed.js";
import { newHand } from "./hand.js";
import { markSeen, unseen } from "./happenings.js";
import { lobby, unseated } from "./lobby.js";
import { requireAnyone, turnAway } from "./naming.js";
import { steadily } from "./presses.js";
import { announce } from "./screen.js";
import { actionName, isMove, tell, toneOf } from "./story.js";
import { terms } from "./terms.js";
import { button, confirmed, link, shortcuts, toast } from "./widgets.js";
import { duration, listed, profileLink, say } from "./words.js";

export async function gamePage(screen, id) {
  const who = await requireAnyone(screen, "Pick a name to see this table.");
  const api = client(who);
  const game = api.game(id);
  const hand = newHand(screen.root, act, draw);
  const tick = runCountdown(screen.root, screen.signal, game);
  let [sending, refused, announced] = [null, null, null];

  async function act(action) {
    if (sending?.prompt === action.prompt) {
      toast(say`${actionName(sending)} is still on its way, so ${actionName(action)} was not sent.`);
      return false;
    }
    sending = action;
    if (action.type === "draw" && screen.root.querySelector(".news ul")) markSeen(id, game.events);
    draw();
    try {
      await game.act(action);
      return true;
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      // An allow that comes after its window has lost nothing.
      if (!error.update) toast(explain(error));
      else if (action.type !== "allow") refused = { action, lateMs: error.late_by_ms };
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
    if (!events.some((event) => event.type === "game_started")) {
      screen.show("Lobby", lobby(screen, api, game, who));
      return tick();
    }
    const asked = view.you && view.prompt?.waiting_for.includes(view.you.seat);
    screen.show(asked ? "Your move" : "Table", table(view, events));
    tick();
    const moment = `${view.status} ${view.prompt?.id}`;
    if (moment === announced) return;
    announced = moment;
    const hint = view.you?.actions.length ? hand.hint() : null;
    const [title, detail] = headline(view, view.you?.seat);
    announce([title, ". ", detail, " ", hint]);
    if (!hint) return;
    steadily(() => scrollTo(0, 0));
    hand.focusChoice();
  }

  function table(view, events) {
    const me = view.you && view.players[view.you.seat];
    const playing = me?.alive && !isOver(view);
    const dealt = events.findIndex((event) => event.type === "game_started");
    const moves = events.slice(dealt).filter((event) => isMove(event) && event.type !== "play_allowed");
    const clock = view.status === "playing" && countdown(view.prompt);
    const caption = tell(
      moves.findLast((event) => event.type !== "game_finished"),
      view,
    );
    const line = (event) => h("li", { key: event.seq, class: toneOf(event) }, tell(event, view));
    const others = view.players.filter((each) => !each.bot && each !== me);
    const told = me && news(view, me, playing);
    const sidelines = isOver(view)
      ? ending(screen, api, game, view)
      : h("p.panel.sidelines", me ? "You are out. Stay and see who wins." : "You are watching.");
    return h(
      "div.table",
      { key: "table" },
      h(
        "div.playing",
        h("h1.unseen", "Table"),
        board(view, { me: me?.seat, clock, caption, present: isOver(view) ? null : game.present }),
        playing
          ? hand.show(game, sending?.prompt === view.prompt?.id ? sending : null, told)
          : [told && h("div.tray", told), sidelines],
      ),
      h(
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
        !isOver(view) &&
          h(
            "div.row",
            link("Look back", `#/replay/${id}`, "quiet"),
            playing && button("Concede", concede, "quiet"),
          ),
      ),
    );
  }

  /** What has happened to the player. It stays until they dismiss it, or draw. */
  function news(view, me, playing) {
    if (playing && me.away) {
      const back = button("I am back", () => game.post("back"));
      return h("div.news", { key: "away" }, h("p", "You are away, so your time is cut short."), back);
    }
    const lines = unseen(id, game.events, me.seat).map((event) => h("li", { key: event.seq }, tell(event, view)));
    if (refused) lines.push(refusal());
    const dismiss = () => {
      markSeen(id, game.events);
      refused = null;
      draw();
    };
    const list = h("ul", { tabindex: 0, "aria-label": "What happened to you" }, lines.toReversed());
    return lines.length > 0 && h("div.news", { key: "news" }, list, button("OK", dismiss));
  }

  function refusal() {
    const { action, lateMs } = refused;
    const why = lateMs == null ? "after the game had moved on" : `${duration(lateMs)} late`;
    const moment = h("a", { href: `#/replay/${id}?at=${action.prompt}` }, "See that moment");
    const words = say`Your ${actionName(action)} arrived ${why}, and did not count. `;
    return h("li", { key: "refused" }, h("span", { role: "alert" }, words), moment);
  }

  async function concede() {
    if (await confirmed("Concede this game?", "You will be out, and your cards discarded.", "Concede"))
      await game.post("concede");
  }

  sitAt(game, screen.signal);
  feed.addEventListener("change", () => isOver(game.view) && draw(), { signal: screen.signal });
  shortcuts(screen.signal, (event) => screen.root.querySelector(".mine") && hand.shortcut(event));
  try {
    await game.follow({ onChange: draw, signal: screen.signal, presence: true });
  } catch (error) {
    if (error.status !== 404) throw error;
    if (!game.view) return turnAway(screen, ["code"]);
    screen.show("Lobby", unseated(game.view));
  }
}
