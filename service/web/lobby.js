// A table before the deal.

import { gamePath } from "./api.js";
import { avatar } from "./board.js";
import { canHash } from "./client/hashing.js";
import { seedsOf } from "./client/seeds.js";
import { countdown } from "./countdown.js";
import { h } from "./dom.js";
import { takeSeat } from "./seating.js";
import { tell } from "./story.js";
import { terms } from "./terms.js";
import { button, confirmed, control, copy, field, link, pill } from "./widgets.js";
import { duration, everyone, listed, profileLink, say, seatName } from "./words.js";

export function lobby(screen, api, game, who) {
  const { view, events } = game;
  const path = gamePath(view.id);
  if (view.status === "cancelled") {
    const why = h("p", tell(events.at(-1), view));
    return h(
      "section.panel.narrow",
      h("h1", "This table has closed"),
      why,
      h("div.row", view.tournament_id ? link("Back to the tournament", `#/tournament/${view.tournament_id}`, "primary") : link("Home", "#/", "primary")),
    );
  }
  const isMe = (each) => each.player_id === who.id;
  const frozen = Boolean(view.ready_check);
  const drawn = Boolean(view.tournament_id);
  const kind = drawn ? "Tournament" : view.rated ? "Rated" : view.visibility === "public" ? "Public" : "Private";
  const absent = (seat) => view.check_in?.waiting_for.includes(seat);
  const hosting = view.you?.seat === view.host && !frozen;
  const reserved = "role" in who || drawn || view.rated || (events[0].data.hosted_by_app && !events[0].data.players.some(isMe));
  const free = drawn ? 0 : view.max_players - view.players.length;
  const leave = () => api.post(`${path}/leave`).then(() => screen.go("#/"));
  const join = () => takeSeat(api, { id: view.id });
  const failed = events.findLast((event) => event.type === "ready_check_failed");

  async function remove(player) {
    const consequence = say`${seatName(view, player.seat)} will not be able to sit here again.`;
    if (player.bot || (await confirmed("Remove this player?", consequence, "Remove")))
      await game.take(await api.delete(`${path}/players/${player.player_id}`));
  }

  const taken = (player) =>
    h(
      "li",
      { key: player.player_id },
      avatar(player, game.present),
      h(
        "p.grow.row.tight",
        player.bot || isMe(player) ? seatName(view, player.seat) : profileLink(view, player),
        player.seat === view.host && pill("Host"),
        player.bot && pill("Bot"),
        seedPill(seedsOf(events, player.player_id)),
        absent(player.seat) && pill("Not checked in", "hot"),
        !player.bot && game.present?.includes(player.seat) === false && pill("Offline"),
      ),
      hosting && player.seat !== view.host && button("Remove", () => remove(player), "quiet"),
    );
  const empty = () => h("li.muted", h("span.avatar.vacant"), "Free seat");

  return h(
    "section.panel.narrow.lobby",
    { key: "lobby", tabindex: -1, "data-anchor": true },
    h("div.row.spread", h("h1", `${kind} table`), (frozen || view.check_in) && countdown()),
    terms(view),
    view.invite_code && !drawn && !view.rated && invitation(view.invite_code),
    h("ul.rows", { "aria-label": "Seats" }, view.players.map(taken), Array.from({ length: free }, empty)),
    // Each keeps its place, whether or not it can be pressed.
    h(
      "div.row",
      hosting && button("Deal", view.players.length > 1 && (() => game.post("start")), "primary"),
      hosting && button("Add a bot", free > 0 && (() => game.post("bots"))),
      !view.you && !reserved && !frozen && free > 0 && button("Take a seat", join, "primary"),
      absent(view.you?.seat) && button("Check in", join, "primary"),
      view.you && !frozen && !drawn && button("Leave", leave, "quiet"),
      drawn && link("The tournament", `#/tournament/${view.tournament_id}`, "quiet"),
    ),
    h("div.stack", { role: "status" }, h("p.muted", waitingFor(view, hosting)), hosting && warning(view, events)),
    failed && h("p.notice", h("span", tell(failed, view))),
    view.options.ready_check &&
      !canHash() &&
      h("p.muted", "This page came over plain HTTP, so it cannot seal your seed. It adds an open one."),
  );
}

export function unseated({ invite_code }) {
  return h(
    "section.panel.narrow",
    h("h1", "You no longer have a seat"),
    h("p", "You left, or the host removed you, or this page was not open when the deal asked for your seed."),
    h("div.row", invite_code && link("Back to the invitation", `#/join/${invite_code}`, "primary"), link("Home", "#/")),
  );
}

const seedPill = ({ open, sealed }) => (sealed || open) && pill(sealed ? "Sealed" : "Seeded", "good");

function invitation(code) {
  const url = `${location.origin}/#/join/${code}`;
  const input = h("input", { readonly: true, value: url, onfocus: (event) => event.target.select() });
  return h(
    "div.invitation",
    h(
      "div.joined",
      field("Invite link", input),
      control("Copy", () => copy(url)),
    ),
    h("p.muted", "Or read out the code ", h("code", code.replace(/^.{4}/, "$&-"))),
  );
}

function waitingFor(view, hosting) {
  const awaited = view.ready_check?.waiting_for.map((seat) => seatName(view, seat));
  if (awaited) return say`Ready check: the deal waits for the sealed seed of ${listed(awaited)}.`;
  if (view.check_in) return "The deal waits for everyone to check in. Whoever has not in time comes last.";
  if (view.rated) return "The game starts when the table is full. Leaving after that is a loss.";
  if (view.auto_start) return "The game starts by itself when the table is full.";
  if (view.host === null) return "Waiting for the deal.";
  const stay = view.you && view.options.ready_check && " Keep this page open, so that it can answer the ready check.";
  if (!hosting) return say`Waiting for ${seatName(view, view.host)} to deal.${stay}`;
  return view.players.length > 1 ? "Deal when everyone is here." : "Invite someone or add a bot, then deal.";
}

/** The ways in which a host's public table can start without them. */
function warning(view, events) {
  if (view.visibility !== "public" || events[0].data.auto_start) return null;
  const matched = (player) =>
    events.findLast(({ type, data }) => type === "player_joined" && data.player_id === player.player_id)?.data
      .quick_match;
  if (view.auto_start)
    return h("p.notice", h("span", everyone(view.players, matched), " came by quick match, so the game starts as soon as every seat is taken."));
  const waitMs = Math.min(view.options.turn_ms, events[0].data.lobby_idle_ms / 2);
  return h(
    "p.muted",
    `Once every seat is taken, the game starts by itself after ${duration(waitMs)}, or at once if anyone came by quick match.`,
  );
}
