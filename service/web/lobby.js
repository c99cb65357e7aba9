// A table before the deal.

import { gamePath } from "./api.js";
import { notificationSwitch } from "./attention.js";
import { avatar } from "./board.js";
import { seedsOf } from "./client/seeds.js";
import { countdown } from "./countdown.js";
import { h } from "./dom.js";
import { lookUp } from "./lookups.js";
import { matchAgain, waitingRoom } from "./matching.js";
import { hasRoom, takeSeat } from "./seating.js";
import { tell } from "./story.js";
import { terms } from "./terms.js";
import { button, confirmed, control, copy, field, link, pill } from "./widgets.js";
import { duration, everyone, listed, nameAmong, profileLink, say, seatName } from "./words.js";

const UNSEATING = {
  player_removed: "The host removed you from this table.",
  player_left: "You left this table, or were dealt into another game, or blocked someone here.",
  check_in_closed: "You were not here in time, and lost your seat.",
  ready_check_failed: "This page was not open when the cards were to be dealt, so you lost your seat.",
};

/** The event by which a player who has no seat lost it. */
const unseating = ({ view, events }, id) =>
  !view.you && events.findLast(({ type, data }) => type in UNSEATING && (data.player_id === id || data.player_ids?.includes(id)));

function notice(title, why, ...actions) {
  return h("section.panel.narrow", { key: title }, h("h1", title), h("p", why), h("div.row", actions));
}

export function lobby(screen, api, game, who, redraw) {
  const { view, events } = game;
  const path = gamePath(view.id);
  const lost = unseating(game, who.id);
  const again = view.quick_match && (view.you || lost) && button("Look again", () => matchAgain(screen, api, view), "primary");
  const onward = view.tournament_id
    ? link("Back to the tournament", `#/tournament/${view.tournament_id}`, "primary")
    : [again, link("Home", "#/", again ? "" : "primary")];
  if (lost && lost.data.player_id && view.tournament_id) return notice("You no longer have a seat", "You are out of the tournament.", onward);
  if (lost && (view.tournament_id || view.quick_match)) return notice("You no longer have a seat", UNSEATING[lost.type], onward);
  if (view.status === "cancelled") {
    const last = events.at(-1);
    if (last.data.reason !== "no_opponent") return notice("This table has closed", tell(last, view), onward);
    return notice(view.you ? "You win by walkover" : say`${seatName(view, 0)} wins by walkover`, "Nobody else came to the table in time.", onward);
  }
  if (view.quick_match && view.you) return waitingRoom(screen, api, view, redraw);
  const isMe = (each) => each.player_id === who.id;
  const previous = events[0].data.rematch_of;
  const frozen = Boolean(view.ready_check);
  const drawn = Boolean(view.tournament_id);
  const kind = drawn ? "Tournament" : view.rated ? "Rated" : view.visibility === "public" ? "Public" : "Private";
  const former = previous && view.you && lookUp(gamePath(previous))?.players;
  const invited = (former || []).filter((each) => !view.players.some(({ player_id }) => player_id === each.player_id));
  const absent = (seat) => view.check_in?.waiting_for.includes(seat);
  const hosting = view.you?.seat === view.host && !frozen;
  const reserved = "role" in who || lost?.type === "player_removed" || (events[0].data.hosted_by_app && !events[0].data.players.some(isMe));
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
  const empty = (_, index) =>
    h("li.muted", h("span.avatar.vacant"), h("p", invited[index] ? say`Waiting for ${nameAmong(former, invited[index])}` : "Free seat"));

  return h(
    "section.panel.narrow.lobby",
    { key: "lobby", tabindex: -1, "data-anchor": true },
    h(
      "div.half",
      h("div.row.spread", h("h1", previous ? "Rematch" : `${kind} table`), (frozen || view.check_in) && countdown()),
      terms(view),
      view.invite_code && !previous && !drawn && !view.rated && invitation(view.invite_code),
    ),
    h(
      "div.half",
      h("ul.rows", { "aria-label": "Seats" }, view.players.map(taken), Array.from({ length: free }, empty)),
      // Each keeps its place, whether or not it can be pressed.
      h(
        "div.row",
        hosting && button("Deal", view.players.length > 1 && (() => game.post("start")), "primary"),
        hosting && button("Add a bot", free > 0 && (() => game.post("bots"))),
        !view.you && !reserved && !frozen && hasRoom(view) && button("Take a seat", join, "primary"),
        absent(view.you?.seat) && button("Check in", join, "primary"),
        view.you && !frozen && !drawn && button("Leave", leave, "quiet"),
        drawn && link("The tournament", `#/tournament/${view.tournament_id}`, "quiet"),
      ),
      h("div.stack", { role: "status" }, h("p.muted", waitingFor(view, hosting, invited)), hosting && warning(view, events)),
      lost && h("p.notice", UNSEATING[lost.type]),
      !lost && failed?.data.player_ids.length > 0 && h("p.notice", h("span", tell(failed, view))),
      view.you && notificationSwitch(redraw),
      view.options.ready_check &&
        !isSecureContext &&
        h("p.muted", "This page came over plain HTTP, so it cannot seal your seed. It adds an open one."),
    ),
  );
}

/** A private table tells nothing more to someone who has lost their seat. */
export function unseated({ invite_code, tournament_id }) {
  const title = "You no longer have a seat";
  if (tournament_id)
    return notice(title, "You did not check in in time, or are out of the tournament.", link("Back to the tournament", `#/tournament/${tournament_id}`, "primary"));
  const why = "You left or were dealt into another game, or the host removed you, or this page was not open at the deal.";
  return notice(title, why, invite_code && link("Back to the invitation", `#/join/${invite_code}`, "primary"), link("Home", "#/"));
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

function waitingFor(view, hosting, invited) {
  const awaited = view.ready_check?.waiting_for.map((seat) => seatName(view, seat));
  if (awaited) return say`Ready check: the deal waits for ${listed(awaited)}.`;
  if (view.check_in) return `The deal waits for everyone to check in.${view.tournament_id ? " Whoever has not in time comes last." : ""}`;
  if (invited.length && view.players.length < view.max_players) return say`The rematch starts once it is accepted by ${everyone(invited)}.`;
  if (view.rated) return "The game starts when the table is full. Leaving after that is a loss.";
  if (view.auto_start) return "The game starts by itself when the table is full.";
  if (view.host === null) return "Waiting for the deal.";
  const stay = view.you && view.options.ready_check && " Stay near: the deal needs this page to be open.";
  if (!hosting) return say`Waiting for ${seatName(view, view.host)} to deal.${stay}`;
  return view.players.length > 1 ? "Deal when everyone is here." : "Invite someone or add a bot, then deal.";
}

/** A host's public table can start without them. */
function warning(view, events) {
  if (view.visibility !== "public" || view.auto_start) return null;
  const waitMs = Math.min(view.options.turn_ms, events[0].data.lobby_idle_ms / 2);
  return h("p.muted", `Once every seat is taken, the game starts by itself after ${duration(waitMs)}.`);
}
