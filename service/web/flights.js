// @ts-check
// A card's flight across the table. It is drawn over the page, and no press can land on it.

import { cardBack, cardFace } from "./cards.js";
import { render } from "./dom.js";
import { part } from "./screen.js";

/** A place is a seat's number, or a part of the felt. @typedef {number | "pile" | "spot" | "discards"} Place */
/** With no card it flies face down. @typedef {{card?: string | null, from: Place, to: Place}} Flight */

const FLIGHT_MS = 420;
const STAGGER_MS = 70;
const AT_A_SEAT = 0.35;
const PARTS = { pile: ".pile.draw .card", spot: ".spot", discards: ".pile.discards .card" };
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** Resolves when all have landed. @param {HTMLElement} root @param {Flight[]} flights @param {number} pace below 1 to hurry */
export function fly(root, flights, pace) {
  const width = root.querySelector(PARTS.pile)?.getBoundingClientRect().width;
  if (stillness.matches || !width) return Promise.resolve([]);
  return Promise.all(
    flights.map(async ({ card, from, to }, index) => {
      const [start, end] = [locate(root, from, card), locate(root, to, card)];
      if (!start || !end) return;
      const node = part("flights").appendChild(document.createElement("div"));
      node.style.setProperty("--w", `${width}px`);
      render(node, card ? cardFace(card) : cardBack());
      const side = index % 2 ? -1 : 1;
      const swing = from === to ? side * width * 0.5 : 0;
      const [x, y] = [(start.x + end.x) / 2 + swing, (start.y + end.y) / 2 - width * 0.15];
      const frames = [frame(start, 0), frame({ x, y, scale: 1.1 }, side * 9), frame(end, 0)];
      const timing = { duration: FLIGHT_MS * pace, delay: index * STAGGER_MS * pace, easing: "ease-in-out" };
      await node.animate(frames, timing).finished;
      node.remove();
    }),
  );
}

/** @param {{x: number, y: number, scale: number}} point @param {number} turn */
const frame = ({ x, y, scale }, turn) => ({
  opacity: 1,
  transform: `translate(calc(${x}px - 50%), calc(${y}px - 50%)) rotate(${turn}deg) scale(${scale})`,
});

/** The player's own seat is their hand. @param {HTMLElement} root @param {Place} place @param {Flight["card"]} card */
function locate(root, place, card) {
  const seat = typeof place === "number" ? root.querySelectorAll(".seat")[place] : null;
  const hand = seat?.matches(".you") ? root.querySelector(".hand") : null;
  const element =
    typeof place === "number"
      ? (hand?.querySelector(`[data-card="${card}"]`) ?? hand ?? seat)
      : root.querySelector(PARTS[place]);
  if (!element) return null;
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2, scale: element === seat ? AT_A_SEAT : 1 };
}
