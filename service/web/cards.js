// What the cards are called and how they look. What may be played is for the server to say.

import { art } from "./art.js";
import { h } from "./dom.js";

const CAT = "Does nothing alone. Two of them steal a card.";

export const CARDS = {
  exploding_kitten: ["Exploding Kitten", "Draw it with no Defuse in hand, and you are out."],
  defuse: ["Defuse", "Spent for you when you draw a Kitten, which you then hide in the pile."],
  attack: ["Attack", "End your turns with no draw. The next player owes two more."],
  skip: ["Skip", "End one turn with no draw."],
  favor: ["Favor", "An opponent hands you a card of their choice."],
  shuffle: ["Shuffle", "Put the draw pile in a new order."],
  see_the_future: ["See the Future", "Look at the top three cards in private."],
  nope: ["Nope", "Cancel a play, or another Nope, while its window is open."],
  tacocat: ["Tacocat", CAT],
  cattermelon: ["Cattermelon", CAT],
  hairy_potato_cat: ["Hairy Potato Cat", CAT],
  beard_cat: ["Beard Cat", CAT],
  rainbow_ralphing_cat: ["Rainbow Ralphing Cat", CAT],
};

export const cardName = (card) => CARDS[card]?.[0] ?? card.replaceAll("_", " ");
export const cardUse = (card) => CARDS[card]?.[1] ?? "";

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

export function cardChip(card, copies = 1) {
  return h("span.chip", { "data-card": card }, art(card), cardName(card), copies > 1 && ` ×${copies}`);
}

export function playName({ cards }) {
  const many = ["", "", "a pair of ", "three of "][cards.length] ?? "";
  return h("b", many + cardName(cards[0]));
}
