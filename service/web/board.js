// The table as a View shows it: seats, piles and the open prompt. Play and replay share it.

import { art } from "./art.js";
import { cardBack, cardChip, cardFace, grouped, readable } from "./cards.js";
import { h } from "./dom.js";
import { KITTEN, layoutOf } from "./layout.js";
import { windowHeadline } from "./nopes.js";
import { counted, say, seatName } from "./words.js";

const MAX_BACKS = 9;

/** `present` is the seats that are connected, where that is known. */
export function avatar({ seat, name, bot }, present = null) {
  // Every bot's name begins with the same word.
  const [initial] = (bot ? name?.split(" ").at(-1) : name) ?? "?";
  const connected = present && !bot && String(present.includes(seat));
  const props = { "data-seat": seat, "data-connected": connected, "aria-hidden": true };
  return h("span.avatar", props, initial.toUpperCase());
}

/**
 * `events` are those that led to the view. A live table adds the rest: `me`, the reader's own seat; `layout`, while
 * it trails the view; `pile`, the properties of the draw pile as a button; and `printed`, for the bare felt.
 */
export function board(view, { events, me = null, present = null, layout, pile, printed, caption, clock, corner }) {
  layout ??= layoutOf(events);
  const [title, detail] = headline(view, me, events);
  return h(
    "section.felt",
    { "aria-label": "Table" },
    h(
      "ol.seats",
      { "data-count": view.players.length },
      view.players.map((each) => seat(view, each, me, present)),
    ),
    h("div.middle", drawPile(view, pile), spot(view, layout, me, printed), discardPile(layout.discards)),
    caption,
    view.prompt && knownCards(view.you?.known_cards ?? []),
    h("div.stage", h("div", clock), h("div", h("h2", title), h("p", detail)), h("div", corner)),
  );
}

function seat(view, player, me, present) {
  const onTurn = view.turn?.seat === player.seat;
  const deciding = view.prompt?.kind !== "turn" && view.prompt?.waiting_for.includes(player.seat);
  const offline = player.alive && !player.bot && player.seat !== me && present?.includes(player.seat) === false;
  const away = player.alive && player.away;
  // A phone has room for the first alone. The seat's ring still shows whose turn it is.
  const badges = [
    view.winner === player.seat && "Winner",
    !player.alive && "Out",
    offline && "Offline",
    away && "Away",
    onTurn && (view.turn.under_attack ? counted(view.turn.turns_left, "turn") : "Turn"),
    deciding && !onTurn && "Deciding",
  ].filter(Boolean);
  const count = Math.min(player.cards, MAX_BACKS);
  const backs = Array.from({ length: count }, (_, index) => h("i", { "--place": index - (count - 1) / 2 }));
  const role = player.seat === me ? "you" : player.bot && "bot";
  return h(
    "li.seat",
    {
      key: player.player_id,
      class: [(onTurn || view.winner === player.seat) && "lit", !player.alive && "out", (offline || away) && "absent", role],
    },
    avatar(player, present),
    h("span.who", seatName(view, player.seat), role && h("small", role)),
    h("span.held", h("span.backs", backs), h("span", player.cards, h("span.unit", player.cards === 1 ? " card" : " cards"))),
    h(
      "span.badges",
      badges.map((each) => h("span", each)),
    ),
  );
}

const pile = (name, top, label, count) => h(`div.pile.${name}`, top, h("span", `${label} `, h("b", count)));
const emptyPlace = () => h("span.card.empty");

function drawPile({ draw_pile: count }, button) {
  const top = count ? cardBack() : emptyPlace();
  return pile("draw", button ? h("button", { type: "button", "aria-label": "Draw from the pile", ...button }, top) : top, "Pile", count);
}

function discardPile(cards) {
  const under = cards.slice(-3, -1).map((card) => h("span.under", { "aria-hidden": true }, h("span.card", art(card))));
  const top = cards.length > 0 && readable(cards.at(-1), cardFace(cards.at(-1)), true);
  return pile("discards", top ? h("span.laid", under, top) : emptyPlace(), "Discards", cards.length);
}

/** The middle of the felt, where cards lie until they are settled. */
function spot(view, { open, foreseen, exploded }, me, printed) {
  const laid = ({ card, seat }, index) => {
    const tagged = index === 0 || (card === "nope" && index >= (view.prompt?.play?.cards.length ?? 1));
    const tag = tagged && h("span.tag", { "data-seat": seat }, seat === me ? "You" : seatName(view, seat));
    return h("li", { key: `${index} ${card}`, class: index > 0 && card !== open[0].card && "answer" }, readable(card, cardFace(card)), tag);
  };
  const seen = (card, index) => h("li", readable(card, cardFace(card)), h("span.tag", ["Top", "2nd", "3rd"][index]));
  const content = open.length
    ? h("ol", { key: "open", "aria-label": "On the table", class: open[0].card === KITTEN && open.length === 1 && "ticking" }, open.map(laid))
    : foreseen.length
      ? h("ol.foreseen", { key: "foreseen", "aria-label": "The next cards" }, foreseen.map(seen))
      : exploded
        ? h("div.blast", art(KITTEN), h("b", "Boom!"))
        : printed && h("p.printed", printed);
  return h("div.spot", content);
}

export function headline(view, me, events) {
  const at = (each) => seatName(view, each);
  const { prompt, turn, winner } = view;
  if (view.status === "lobby") return ["In the lobby"];
  if (view.status === "paused") return ["Paused", "An arbiter has stopped the clock."];
  if (view.status === "cancelled")
    return [events.at(-1)?.data.reason === "no_opponent" ? say`${at(0)} wins by walkover` : "Game cancelled"];
  if (winner != null) {
    return [
      winner === me ? "You win!" : say`${at(winner)} wins`,
      view.voided ? "A ruling has voided this result." : null,
    ];
  }
  if (view.status === "finished") return ["Game over"];
  const [asked] = prompt?.waiting_for ?? [];
  switch (prompt?.kind) {
    case "turn": {
      const owed = turn.under_attack
        ? `Under attack, with ${counted(turn.turns_left, "turn")} to take.`
        : null;
      return [turn.seat === me ? "Your turn" : say`${at(turn.seat)} to play`, owed];
    }
    case "nope":
      return windowHeadline(prompt.play, view, events, me);
    case "favor":
      return [say`${asked === me ? "You owe" : say`${at(asked)} owes`} ${prompt.play.seat === me ? "you" : at(prompt.play.seat)} a card`];
    case "place_kitten":
      return [asked === me ? "Defused! Hide the Kitten" : say`${at(asked)} is hiding the Kitten`];
    default:
      return [];
  }
}

function knownCards(known) {
  const item = ({ position, card }) => h("li", h("small", position ? position + 1 : "Top"), cardChip(card, 1, true));
  return known.length > 0 && h("div.known", h("h3", "Known in the pile"), h("ol.chips", known.map(item)));
}

export function chips(cards) {
  const items = grouped(cards).map(([card, copies]) => h("li", cardChip(card, copies)));
  return h("ul.chips", items.length ? items : h("li.muted", "No cards"));
}
