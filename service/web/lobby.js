// A table before the deal.

import { gamePath } from "./api.js";
import { avatar } from "./board.js";
import { canHash } from "./client/hashing.js";
import { seedsOf } from "./client/seeds.js";
import { h } from "./dom.js";
import { tell } from "./story.js";
import { button, copy, field, link, pill } from "./widgets.js";
import { duration, listed, named, say, seatName } from "./words.js";

export function terms({ options }) {
  const items = [
    `${duration(options.turn_ms)} a turn`,
    `${duration(options.nope_ms)} to Nope`,
    options.special_combos ? "Any pair or triple" : "Pairs of cats only",
    !options.early_close && "Nope windows run in full",
    options.deal === "booklet" && "Spare Defuses may be dealt",
    options.grace_ms > 0 && `${duration(options.grace_ms)} of grace`,
    options.ready_check && "Sealed seeds",
  ];
  return h(
    "p.row.tight",
    items.filter(Boolean).map((each) => pill(each)),
  );
}

export function lobby(screen, api, game, who) {
  const { view, events } = game;
  const path = gamePath(view.id);
  if (view.status === "cancelled") {
    const why = h("p", tell(events.at(-1), view));
    return h(
      "section.panel.narrow",
      h("h1", "This table has closed"),
      why,
      h("div.row", link("Home", "#/", "primary")),
    );
  }
  const isMe = (each) => each.player_id === who.id;
  const frozen = Boolean(view.ready_check);
  const hosting = view.you?.seat === view.host && !frozen;
  const reserved = events[0].data.hosted_by_app && !events[0].data.players.some(isMe);
  const free = view.max_players - view.players.length;
  const leave = () => api.post(`${path}/leave`).then(() => screen.go("#/"));
  const change = (label, request, look) => button(label, async () => game.take(await request()), look);

  const join = () => api.join({ id: view.id });
  const failed = events.findLast((event) => event.type === "ready_check_failed");

  const taken = (player) =>
    h(
      "li",
      { key: player.player_id },
      avatar(player),
      h("span.grow", named(player.name)),
      player.seat === view.host && pill("Host"),
      player.bot && pill("Bot"),
      seedPill(seedsOf(events, player.player_id)),
      hosting &&
        player.seat !== view.host &&
        change("Remove", () => api.delete(`${path}/players/${player.player_id}`), "quiet"),
    );
  const empty = () => h("li.muted", h("span.avatar.vacant"), "Free seat");

  return h(
    "section.panel.narrow",
    { key: "lobby", tabindex: -1, "data-anchor": true },
    h("h1", view.visibility === "public" ? "Public table" : "Private table"),
    terms(view),
    view.invite_code && invitation(view.invite_code),
    h("ul.rows", { "aria-label": "Seats" }, view.players.map(taken), Array.from({ length: free }, empty)),
    failed && h("p.notice", tell(failed, view)),
    view.options.ready_check &&
      !canHash() &&
      h("p.notice", "This page came over plain HTTP, so it cannot seal your seed. It adds an open one."),
    h("p.muted", { role: "status" }, waitingFor(view, hosting)),
    h(
      "div.row",
      hosting && view.players.length > 1 && change("Deal", () => api.post(`${path}/start`), "primary"),
      hosting && free > 0 && change("Add a bot", () => api.post(`${path}/bots`)),
      !view.you && !reserved && !frozen && free > 0 && button("Take a seat", join, "primary"),
      view.you && !frozen && button("Leave", leave, "quiet"),
    ),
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
      button("Copy", () => copy(url)),
    ),
    h("p.muted", "Or read out the code ", h("code", code.replace(/^.{4}/, "$&-"))),
  );
}

function waitingFor(view, hosting) {
  const awaited = view.ready_check?.waiting_for.map((seat) => seatName(view, seat));
  if (awaited) return say`Ready check: the deal waits for the sealed seed of ${listed(awaited)}.`;
  if (view.auto_start) return "The game starts by itself when the table is full.";
  if (view.host === null) return "Waiting for the deal.";
  if (!hosting) return say`Waiting for ${seatName(view, view.host)} to deal.`;
  return view.players.length > 1 ? "Deal when everyone is here." : "Invite someone or add a bot, then deal.";
}
