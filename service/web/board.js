// The table as a View shows it: seats, piles and the open prompt. Play and replay share it.

import { cardBack, cardChip, cardFace, cardUse, grouped, readable } from "./cards.js";
import { h } from "./dom.js";
import { playPhrase } from "./story.js";
import { counted, say, seatName } from "./words.js";

const MAX_BACKS = 10;
const COMBINATIONS = { 2: "It steals a card at random.", 3: "It takes that card, if they have one." };

/** `present` is the seats that are connected, where that is known. */
export function avatar({ seat, name, bot }, present = null) {
  // Every bot's name begins with the same word.
  const [initial] = (bot ? name?.split(" ").at(-1) : name) ?? "?";
  const connected = present && !bot && String(present.includes(seat));
  const props = { "data-seat": seat, "data-connected": connected, "aria-hidden": true };
  return h("span.avatar", props, initial.toUpperCase());
}

/** `me` is the reader's own seat, if they are playing now. */
export function board(view, { me = null, clock = null, caption = null, present = null } = {}) {
  return h(
    "section.felt",
    { "aria-label": "Table" },
    h(
      "ol.seats",
      { "data-count": view.players.length },
      view.players.map((each) => seat(view, each, me, present)),
    ),
    h("div.middle", drawPile(view), stage(view, me, clock, caption), discardPile(view)),
    view.prompt && knownCards(view.you?.known_cards ?? []),
  );
}

function seat(view, player, me, present) {
  const onTurn = view.turn?.seat === player.seat;
  const deciding = view.prompt?.kind !== "turn" && view.prompt?.waiting_for.includes(player.seat);
  const badges = [
    view.winner === player.seat && "Winner",
    !player.alive && "Out",
    onTurn && (view.turn.under_attack ? counted(view.turn.turns_left, "turn") : "Turn"),
    player.alive && !player.bot && present?.includes(player.seat) === false && "Offline",
    player.alive && player.away && "Away",
    deciding && !onTurn && "Deciding",
  ].filter(Boolean);
  const backs = Array.from({ length: Math.min(player.cards, MAX_BACKS) }, () => h("i"));
  const role = player.seat === me ? "you" : player.bot && "bot";
  return h(
    "li.seat",
    {
      key: player.player_id,
      class: [(onTurn || view.winner === player.seat) && "lit", !player.alive && "out", role],
    },
    avatar(player, present),
    h("span.who", seatName(view, player.seat), role && h("small", role)),
    h("span.held", h("span.backs", backs), counted(player.cards, "card")),
    h(
      "span.badges",
      badges.map((each) => h("span", each)),
    ),
  );
}

const pile = (top, label, count) =>
  h("div.pile", top ?? h("span.card.empty"), h("span", `${label} `, h("b", count)));
const drawPile = (view) => pile(view.draw_pile ? cardBack() : null, "Draw", view.draw_pile);

function discardPile({ discard_pile: cards }) {
  return pile(
    cards.length ? h("span.laid", { key: cards.length }, readable(cards.at(-1), cardFace(cards.at(-1)), true)) : null,
    "Discard",
    cards.length,
  );
}

function stage(view, me, clock, caption) {
  const [title, detail] = headline(view, me);
  return h("div.stage", clock, h("div", h("h2", title), h("p", detail ?? caption)));
}

export function headline(view, me) {
  const at = (each) => seatName(view, each);
  const { prompt, turn, winner } = view;
  if (view.status === "lobby") return ["In the lobby"];
  if (view.status === "paused") return ["Paused", "An arbiter has stopped the clock."];
  if (view.status === "cancelled") return ["Game cancelled"];
  if (winner != null) {
    return [
      winner === me ? "You win!" : say`${at(winner)} wins`,
      view.voided ? "A ruling has voided this result." : null,
    ];
  }
  const [asked] = prompt?.waiting_for ?? [];
  switch (prompt?.kind) {
    case "turn": {
      const owed = turn.under_attack
        ? `Under attack, with ${counted(turn.turns_left, "turn")} to take.`
        : null;
      return [turn.seat === me ? "Your turn" : say`${at(turn.seat)} to play`, owed];
    }
    case "nope": {
      const { nopes, cards } = prompt.play;
      const effect = cards.length === 1 ? `It reads: “${cardUse(cards[0])}”` : COMBINATIONS[cards.length];
      const fate = `${counted(nopes, "Nope")}: as it stands, the play ${nopes % 2 ? "is cancelled" : "goes ahead"}.`;
      return [
        say`${at(prompt.play.seat)} plays ${playPhrase(prompt.play, at)}`,
        nopes ? fate : effect,
      ];
    }
    case "favor":
      return [say`${asked === me ? "You owe" : say`${at(asked)} owes`} ${at(prompt.play.seat)} a card`];
    case "place_kitten":
      return [asked === me ? "Defused! Hide the Kitten" : say`${at(asked)} is hiding the Kitten`];
    default:
      return ["Waiting"];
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
