// What the cards are called and how they look. What may be played is for the server to say.

import { catalogue } from "./api.js";
import { art } from "./art.js";
import { h } from "./dom.js";
import { toast } from "./widgets.js";

export const cardName = (card) => catalogue.cardName(card);
export const cardUse = (card) => catalogue.cards.get(card)?.text ?? "";

/** As [card, copies], in the order given. */
export function grouped(cards) {
  const copies = new Map();
  for (const card of cards) copies.set(card, (copies.get(card) ?? 0) + 1);
  return [...copies];
}

export function cardFace(card, copies = 1) {
  return h(
    "span.card",
    { "data-card": card, class: copies > 1 && "stacked" },
    art(card),
    h("span.title", cardName(card)),
    copies > 1 && h("span.copies", `×${copies}`),
  );
}

export const cardBack = () => h("span.card.stacked", { "data-card": "back" }, art("back"));

const explainCard = (card) => toast([h("b", cardName(card)), ": ", cardUse(card)]);

/** A tap on it says what the card does. The log and the replay have hundreds, so few are tab stops. */
export function readable(card, content, focusable = false) {
  const props = { title: cardUse(card), onclick: () => explainCard(card) };
  return focusable
    ? h("button.readable", { ...props, type: "button", "data-safe": true }, content)
    : h("span.readable", props, content);
}

export function cardChip(card, copies = 1, focusable = false) {
  const chip = h("span.chip", { "data-card": card }, art(card), cardName(card), copies > 1 && ` ×${copies}`);
  return readable(card, chip, focusable);
}

export function playName({ cards }) {
  const many = ["", "", "a pair of ", "three of "][cards.length] ?? "";
  return readable(cards[0], h("b", many + cardName(cards[0])));
}
