// @ts-check
// The notes above a player's hand: what has happened to them, and answers that did not count.

import { tellBriefly } from "./captions.js";
import { h } from "./dom.js";
import { markSeen, seenUpTo, unseen } from "./happenings.js";
import { actionName, tell } from "./story.js";
import { button } from "./widgets.js";
import { counted, duration, say } from "./words.js";

/** @import { Action, LiveGame, Problem, View } from "./client/index.js" */

/** @param {LiveGame} game @param {() => void} redraw */
export function newNotes(game, redraw) {
  /** @type {{action: Action, problem: Problem} | null} */
  let failed = null;
  // A draw clears the other notes, but only a press on OK clears this one.
  const strangers = () => `${game.id} foreign`;

  function dismiss() {
    markSeen(game.id, game.events);
    markSeen(strangers(), game.events);
    failed = null;
    redraw();
  }

  /** @param {number} me */
  function failure(me) {
    if (!failed) return null;
    const { action, problem } = failed;
    // Only its reply may have been lost.
    const arrived = game.events.some(
      ({ data }) =>
        "by" in data &&
        "seat" in data &&
        data.by === "player" &&
        data.seat === me &&
        data.prompt === action.prompt,
    );
    if (arrived && !problem.update) return null;
    const late =
      problem.late_by_ms == null ? "after the game had moved on" : `${duration(problem.late_by_ms)} late`;
    const why = problem.update
      ? `arrived ${late}, and did not count`
      : "was not sent: the server could not be reached";
    return h(
      "li",
      { key: "failed" },
      h("span", { role: "alert" }, say`Your ${actionName(action)} ${why}. `),
      problem.update && h("a", { href: `#/replay/${game.id}?at=${action.prompt}` }, "See that moment"),
    );
  }

  /** @param {View} view */
  function foreignMoves(view) {
    const moves = game.foreignMoves.filter(({ seq }) => seq > seenUpTo(strangers()));
    const last = moves.at(-1);
    if (!last) return null;
    const words = say`${counted(moves.length, "move")} in your seat came from another device: ${tell(last, view)} `;
    return h(
      "li.alarm",
      { key: "foreign" },
      h("span", { role: "alert" }, words),
      h("a", { href: `#/replay/${game.id}?at=${last.seq}` }, "Not you? Dispute it"),
    );
  }

  /** @param {View} view */
  function away({ status }) {
    const onNotice = game.events.findLast(
      (event) => event.type === "player_returned" && event.data.seat === game.view?.you?.seat,
    );
    const mustMove = onNotice?.type === "player_returned" && onNotice.data.on_notice;
    return h(
      "div.news",
      { key: "away" },
      h("p", "You are away, so your time is cut short.", mustMove && " Make a move to come back."),
      !mustMove && status === "playing" && button("I am back", () => game.post("back")),
    );
  }

  return {
    /** @param {Action} action @param {Problem} problem */
    fail(action, problem) {
      failed = { action, problem };
    },

    /** The player has gone on playing. @param {Action} action @param {boolean} shown whether the notes were in sight */
    pass(action, shown) {
      failed = null;
      if (action.type === "draw" && shown) markSeen(game.id, game.events);
    },

    /** @param {View} view @param {number} me */
    show(view, me) {
      const over = !view.prompt;
      const latestFirst = over ? [] : unseen(game.id, game.events, me).toReversed();
      const happened = view.players[me].alive ? latestFirst : latestFirst.slice(0, 1);
      const lines = [
        foreignMoves(view),
        failure(me),
        ...happened.map((event) => h("li", { key: event.seq }, tellBriefly(event, view, game.events))),
      ].filter(Boolean);
      const list = h("ul", { tabindex: 0, "aria-label": "What happened to you" }, lines);
      const news = lines.length > 0 && h("div.news", { key: "news" }, list, button("OK", dismiss));
      if (over || !view.players[me].alive || !view.players[me].away) return news;
      return [foreignMoves(view) && news, away(view)];
    },
  };
}
