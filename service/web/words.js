// Names, numbers and times, as people read them.

import { h } from "./dom.js";

/** A template whose values may be elements. */
export const say = (parts, ...values) => parts.map((part, index) => [part, values[index]]);

/** Isolated, so that a right-to-left name cannot reorder the sentence round it. */
export const named = (name) => h("bdi.name", name ?? "Erased player");
export const seatName = (view, seat) => named(view.players[seat]?.name);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const listed = (items) =>
  items.map((item, index) => [index > 0 && (index === items.length - 1 ? " and " : ", "), item]);

export function duration(ms) {
  const rounded = (value, unit) => `${Number(value.toFixed(2))} ${unit}`;
  if (ms < 1_000) return `${ms} ms`;
  if (ms < 120_000) return rounded(ms / 1_000, "s");
  return ms < 7_200_000 ? rounded(ms / 60_000, "min") : rounded(ms / 3_600_000, "h");
}

export const dateTime = (ms) => new Date(ms).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const instant = (ms) => `${new Date(ms).toISOString().slice(11, 23)} UTC`;
export const depth = (position) => (position === 0 ? "on top" : `under ${counted(position, "card")}`);
