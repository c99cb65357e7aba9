// The drawings on the cards: layers of [paint, path] on a 64 by 64 grid. cards.css defines the paints.

import { h } from "./dom.js";

const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;
const face = (y) => ["ink", `M25 ${y}v2.5M39 ${y}v2.5M28 ${y + 7}q2 3 4 0q2 3 4 0`];
const head = (y) => ["paper", `M16 ${y}l-1-17 11 7q6-1.5 12 0l11-7-1 17q3 18-16 19q-19-1-16-19Z`];

const DRAWINGS = {
  exploding_kitten: [
    [
      "flame",
      "M32 1l6 11 11-7-1 13 14 1-8 11 9 9-12 4 3 14-13-4-8 10-7-10-14 5 3-14L1 40l9-9-8-11 14-1-1-14 11 7Z",
    ],
    ["paper", "M19 32l-1-14 9 6q5-1 10 0l9-6-1 14q2 15-13 16q-15-1-13-16Z"],
    ["ink", `M24 31l4 4m0-4-4 4M36 31l4 4m0-4-4 4${disc(32, 41, 1.8)}`],
  ],
  defuse: [
    ["paper", "M32 6q10 7 22 7q2 33-22 45Q8 46 10 13q12 0 22-7Z"],
    ["own", `${disc(22, 29, 3)}${disc(28.5, 22, 3)}${disc(36.5, 22, 3)}${disc(43, 29, 3)}`],
    ["own", "M32.5 30q4 0 8 8q1 6-8 4.5q-9 1.5-8-4.5q4-8 8-8Z"],
  ],
  attack: [
    ["paper", "M28 6Q22 28 6 44q2-22 22-38ZM46 7Q38 36 15 57q6-30 31-50ZM59 19Q52 42 34 58q3-23 25-39Z"],
  ],
  skip: [
    ["paper", "M23 36h18v22H23Z"],
    ["stroke", "M8 42C10 8 48 6 54 38M44 32l10 8 6-12"],
  ],
  favor: [
    ["paper", "M12 32h40v24H12ZM8 22h48v10H8Z"],
    ["gold", "M28 22h8v34h-8ZM32 22Q14 22 17 11q10-6 15 11q5-17 15-11q3 11-15 11Z"],
  ],
  shuffle: [["stroke", "M7 19h7c16 0 16 26 32 26h10M7 45h7c16 0 16-26 32-26h10M49 11l8 8-8 8M49 37l8 8-8 8"]],
  see_the_future: [
    ["paper", "M4 37q28-32 56 0q-28 30-56 0Z"],
    ["gold", disc(32, 36.5, 11)],
    ["solid", "M32 28q5 8.5 0 17q-5-8.5 0-17Z"],
    ["stroke", "M32 6v7M15 11l3 6M49 11l-3 6"],
  ],
  nope: [
    ["paper", "M22 7h20l15 15v20L42 57H22L7 42V22Z"],
    ["own", "M17 27h30v10H17Z"],
  ],
  tacocat: [
    head(23),
    face(22),
    ["leaf", "M5 39q2-7 8-3q4-5 9-1q5-4 10 0q5-4 10 0q5-4 9 1q6-4 8 3Z"],
    ["gold", "M6 39h52q-3 20-26 20T6 39Z"],
    ["ink", "M20 47h.1M32 52h.1M43 46h.1"],
  ],
  cattermelon: [
    ["leaf", "M4 24h56a28 31 0 0 1-56 0Z"],
    ["pink", "M10 24l3-15 11 10h16L51 9l3 15a22 24.5 0 0 1-44 0Z"],
    face(28),
    ["ink", "M17 29l1 2M47 29l-1 2M23 41l1-1M41 41l-1-1"],
  ],
  hairy_potato_cat: [
    [
      "ink",
      "M9 30l-5-2M8 40H3M12 50l-4 4M55 30l5-2M56 41h5M51 51l4 4M29 17l-1-6M35 17l1-6M25 56l-1 5M39 56l1 5",
    ],
    ["tan", "M14 25l1-15 10 8q7-2 14 0l11-8v15q9 9 5 19q-4 13-22 12Q12 58 9 44q-3-11 5-19Z"],
    face(31),
    ["ink", "M17 44h.1M45 47h.1M26 50h.1"],
  ],
  beard_cat: [
    head(22),
    ["tan", "M15 28q8 6 17 2q9 4 17-2q2 17-8 24l-3-3-6 11-6-11-3 3q-10-7-8-24Z"],
    ["ink", "M25 22v2.5M39 22v2.5M22 38q7 2 10-4q3 6 10 4M29 43h6"],
  ],
  rainbow_ralphing_cat: [
    ["pink", "M2 36a30 30 0 0 1 60 0Z"],
    ["gold", "M8 36a24 24 0 0 1 48 0Z"],
    ["leaf", "M14 36a18 18 0 0 1 36 0Z"],
    head(40),
    ["ink", `M22 41l4 2-4 2M42 41l-4 2 4 2${disc(32, 51, 2.5)}`],
  ],
  back: [head(31), ["ink", "M37 33a5 5 0 1 0-5 5 5 5 0 0 0 5-5c0 7-2 11-8 11"]],
};

export function art(name) {
  const layers = (DRAWINGS[name] ?? DRAWINGS.back).map(([paint, d]) => h("path", { class: paint, d }));
  return h("svg.art", { viewBox: "0 0 64 64", "aria-hidden": true }, layers);
}
