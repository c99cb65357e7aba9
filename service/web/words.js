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
  return number ? h("span.namesake", named(name), " ", h("b", number)) : distinct(people, name);
}

// A seat on a phone shows about this many letters.
const FITS = 7;

/** Where names begin alike, it is the common beginning that a tight place cuts short. */
function distinct(people, name) {
  const letters = [...(name ?? "")];
  const shared = (other) => letters.findIndex((letter, at) => letter.toLowerCase() !== other[at]?.toLowerCase());
  const alike = Math.max(...people.map((each) => shared([...(each.name ?? "")])));
  if (letters.length <= FITS || alike < FITS / 2) return named(name);
  const word = letters.lastIndexOf(" ", alike) + 1;
  const cut = alike - word < FITS / 2 ? word : alike;
  return h("bdi.name.alike", h("span", letters.slice(0, cut).join("")), h("span", letters.slice(cut).join("")));
}

export const seatName = ({ players }, seat) => nameAmong(players, players[seat] ?? {});
export const playerName = (view, id) => seatName(view, view.players.findIndex((each) => each.player_id === id));
export const everyone = (people, chosen = (_) => true) => listed(people.filter(chosen).map((each) => nameAmong(people, each)));
/** `from` is the page that the profile leads back to. */
export const profileLink = (view, player, from = "game") =>
  h("a", { href: `#/player/${player.player_id}?game=${view.id}&from=${from}` }, nameAmong(view.players, player));
/** Bots and erased players have no profile. */
export const everyoneLinked = (game) =>
  listed(game.players.map((each) => (each.bot || each.name == null ? nameAmong(game.players, each) : profileLink(game, each, "replay"))));
export const ordinal = (place) => `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const listed = (items) =>
  items.map((item, index) => [index > 0 && (index === items.length - 1 ? " and " : ", "), item]);

const UNITS = [["s", 1_000], ["min", 60_000], ["h", 3_600_000], ["days", 86_400_000]];

/** From a minute up, in its two largest units. */
export function duration(ms) {
  if (ms < 1_000) return `${ms} ms`;
  if (ms < 59_995) return `${Number((ms / 1_000).toFixed(2))} s`;
  const size = ms < 3_599_500 ? 0 : ms < 172_770_000 ? 1 : 2;
  const [[small, smallMs], [large, largeMs]] = UNITS.slice(size);
  const [count, each] = [Math.round(ms / smallMs), largeMs / smallMs];
  return `${Math.floor(count / each)} ${large}${count % each ? ` ${count % each} ${small}` : ""}`;
}

export const dateTime = (ms) => new Date(ms).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const TO_THE_MS = new Intl.DateTimeFormat([], { hour: "numeric", minute: "2-digit", second: "2-digit", fractionalSecondDigits: 3 });
export const instant = (ms) => TO_THE_MS.format(ms);
export const depth = (position) => (position === 0 ? "on top" : `under ${counted(position, "card")}`);
