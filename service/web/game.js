// A live game, for a player or a spectator: its lobby, its table and its end.

import { Problem, client, explain, gamePath, isOver, pause } from "./api.js";
import { board } from "./board.js";
import { countdown, runCountdown } from "./countdown.js";
import { h } from "./dom.js";
import { newHand } from "./hand.js";
import { lobby } from "./lobby.js";
import { requirePlayer } from "./naming.js";
import { isMove, tell, toneOf } from "./story.js";
import { button, confirmed, link, shortcuts, toast } from "./widgets.js";
import { duration, listed, named, say } from "./words.js";

const REMATCH_LOOKS = 40;
const REMATCH_LOOK_MS = 3_000;

export async function gamePage(screen, id) {
  const who = await requirePlayer(screen, "Pick a name to see this table.");
  const [api, path] = [client(who), gamePath(id)];
  const game = api.game(id);
  const hand = newHand(screen.root, act, draw);
  const tick = runCountdown(screen.root, screen.signal, game);
  let [answering, rematch, refused] = [null, null, null];

  async function act(action) {
    if (answering === action.prompt) return;
    answering = action.prompt;
    draw();
    try {
      await game.act(action);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      // An allow that comes after its window has lost nothing.
      if (!error.update) toast(explain(error));
      else if (action.type !== "allow") refused = { seq: action.prompt, lateMs: error.late_by_ms };
    } finally {
      if (answering === action.prompt) answering = null;
      draw();
    }
  }

  function draw() {
    const { view, events } = game;
    if (!view) return;
    const offline =
      !game.connected && h("p.notice.floating", { role: "alert" }, "Connection lost. Reconnecting…");
    if (!events.some((event) => event.type === "game_started")) {
      screen.show("Lobby", [offline, lobby(screen, api, game, who)]);
      return;
    }
    screen.show(view.you?.actions.length ? "Your move" : "Table", [offline, table(view, events)]);
    tick();
  }

  function table(view, events) {
    const me = view.you && view.players[view.you.seat];
    const playing = me?.alive && !isOver(view);
    const moves = events.filter((event) => isMove(event) && event.type !== "play_allowed");
    const clock = view.status === "playing" && countdown(view.prompt);
    const caption = tell(
      moves.findLast((event) => event.type !== "game_finished"),
      view,
    );
    const line = (event) => h("li", { key: event.seq, class: toneOf(event) }, tell(event, view));
    return h(
      "div.table",
      { key: "table" },
      h(
        "div.stack",
        h("h1.unseen", "Table"),
        board(view, { me: me?.seat, clock, caption }),
        playing &&
          me.away &&
          h(
            "p.notice",
            "You are away, so your time is cut short.",
            button("I am back", () => game.post("back")),
          ),
        refused && refusalNotice(),
        playing ? hand.show(view, answering === view.prompt?.id) : sidelines(view, me),
      ),
      h(
        "aside.panel.chronicle",
        h("h2", "What happened"),
        h(
          "div.scroll",
          { role: "log", tabindex: 0, "aria-label": "What happened" },
          h("ol.story", moves.toReversed().map(line)),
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

  function refusalNotice() {
    const why = refused.lateMs == null ? "after the game had moved on" : `${duration(refused.lateMs)} late`;
    const dismiss = () => {
      refused = null;
      draw();
    };
    return h(
      "p.notice",
      { role: "alert" },
      `Your move arrived ${why}, and did not count.`,
      h("span.row", link("See that moment", `#/replay/${id}?at=${refused.seq}`), button("Dismiss", dismiss)),
    );
  }

  function sidelines(view, me) {
    if (!isOver(view))
      return h("p.panel.sidelines", me ? "You are out. Stay and see who wins." : "You are watching.");
    const waiting = rematch?.players.filter((each) => !each.bot).map((each) => named(each.name));
    const again = async () => screen.go(`#/game/${(await api.rematch(id)).id}`);
    return h(
      "section.panel.sidelines",
      { tabindex: -1, "data-anchor": true, "aria-label": "Game over" },
      h(
        "p",
        { role: "status" },
        waiting ? say`${listed(waiting)} asked for a rematch.` : "The game is over.",
      ),
      h(
        "div.row",
        me && button("Rematch", again, "primary"),
        link("Watch the replay", `#/replay/${id}`),
        link("Home", "#/"),
      ),
    );
  }

  async function concede() {
    if (await confirmed("Concede this game?", "You will be out, and your cards discarded.", "Concede"))
      await game.post("concede");
  }

  // No stream tells of a rematch, so look for one for a couple of minutes.
  async function watchForRematch() {
    for (let looks = 0; looks < REMATCH_LOOKS && !rematch && !screen.signal.aborted; looks++) {
      const found = await api.get(`${path}/rematch`).catch(() => null);
      if (found && found.status !== "lobby") return;
      rematch = found;
      draw();
      await pause(REMATCH_LOOK_MS);
    }
  }

  shortcuts(screen.signal, (event) => screen.root.querySelector(".mine") && hand.shortcut(event));
  await game.follow({ onChange: draw, signal: screen.signal }).catch((error) => {
    if (error.status !== 404 || !game.view) throw error;
    throw new Problem({ status: 404, detail: "You no longer have a seat at this table." });
  });
  const people = game.view?.players.filter((each) => !each.bot) ?? [];
  if (game.view?.status === "finished" && game.view.you && people.length > 1) await watchForRematch();
}
