// Names, numbers and times, as people read them.

import { h } from "./dom.js";

/** A template whose values may be elements. */
export const say = (parts, ...values) => parts.map((part, index) => [part, values[index]]);

/** Isolated, so that a right-to-left name cannot reorder the sentence round it. */
export const named = (name) => h("bdi.name", name ?? "Erased player");

const looks = (name) => name?.normalize("NFKC").toLowerCase().replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, "");

const lookalikes = new WeakMap();

/** Namesakes are numbered, by their ids, so that each keeps a number when seats move. */
export function nameAmong(people, { player_id, name }) {
  if (!lookalikes.has(people)) lookalikes.set(people, people.map((each) => looks(each.name)));
  const [all, own] = [lookalikes.get(people), looks(name)];
  const namesakes = people.filter((_, at) => all[at] === own).map((each) => each.player_id);
  const number = namesakes.length > 1 && namesakes.sort().indexOf(player_id) + 1;
  return number ? h("span.namesake", named(name), " ", h("b", number)) : named(name);
}

export const seatName = ({ players }, seat) => nameAmong(players, players[seat] ?? {});
export const playerName = (view, id) => seatName(view, view.players.findIndex((each) => each.player_id === id));
export const everyone = (people, chosen = (_) => true) => listed(people.filter(chosen).map((each) => nameAmong(people, each)));
export const profileLink = (view, player) =>
  h("a", { href: `#/player/${player.player_id}?game=${view.id}` }, nameAmong(view.players, player));
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const listed = (items) =>
  items.map((item, index) => [index > 0 && (index === items.length - 1 ? " and " : ", "), item]);

export function duration(ms) {
  const rounded = (value, unit) => `${Number(value.toFixed(2))} ${unit}`;
  if (ms < 1_000) return `${ms} ms`;
  if (ms < 120_000 && ms !== 60_000) return rounded(ms / 1_000, "s");
  return ms < 3_600_000 ? rounded(ms / 60_000, "min") : rounded(ms / 3_600_000, "h");
}

export const dateTime = (ms) => new Date(ms).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const instant = (ms) => `${new Date(ms).toISOString().slice(11, 23)} UTC`;
export const depth = (position) => (position === 0 ? "on top" : `under ${counted(position, "card")}`);
