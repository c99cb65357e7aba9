// @ts-check
// Who signed each move: the seat's usual key, another key, or nobody.

import { h } from "./dom.js";
import { fieldsOf } from "./story.js";
import { counted, listed, say, seatName } from "./words.js";

/** @import { GameEvent, Schemas, View } from "./client/index.js" */
/** @typedef {Schemas["Move"]} Move */

const FIRST_SIGNED_RULES = 3;
const KEY_CHARS = 8;
/** @type {Record<string, string>} */
const SIGNERS = {
  usual_key: "Signed by the usual key",
  other_key: "Signed by another key",
  hidden_key: "Signed",
  nobody: "Not signed",
};

/** @param {View} view */
export const takesSignatures = (view) => (view.rules_version ?? 1) >= FIRST_SIGNED_RULES;

/** @param {string} key */
const shortKey = (key) => h("code", key.slice(0, KEY_CHARS));

/** The key that signed most of a seat's moves or, of several such, the first. @param {Omit<Move, "signed_by">[]} moves @param {number} seat */
function usualKey(moves, seat) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { seat: own, public_key: key } of moves)
    if (own === seat && key) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/**
 * A verdict's `moves`, read off the log, since a running game and a spectator have no verdict.
 * @param {GameEvent[]} events @param {View} view @returns {Move[]}
 */
export function movesIn(events, view) {
  const moves = events.flatMap(({ seq, type, data }) => {
    const answered = "by" in data && data.by === "player" && "prompt" in data;
    if (!("seat" in data) || !(answered || type === "player_conceded")) return [];
    const signing = events[seq]?.type === "move_signed" && fieldsOf(events[seq]);
    const public_key = signing?.signed?.public_key ?? null;
    return { seq, seat: Number(data.seat), public_key, signed_by: signing ? "hidden_key" : "nobody" };
  });
  const usual = view.players.map(({ seat }) => usualKey(moves, seat));
  for (const move of moves)
    if (move.public_key) move.signed_by = move.public_key === usual[move.seat] ? "usual_key" : "other_key";
  return moves;
}

/** A move is `odd` if its seat signs, and not with this. @param {Move} move @param {Move[]} moves @param {View} view */
export function signerOf({ seat, signed_by }, moves, view) {
  if (view.players[seat].bot) return { tone: "signer", words: "Made by the server's bot" };
  const signs = () => moves.some((each) => each.seat === seat && each.signed_by !== "nobody");
  const odd = signed_by === "other_key" || (signed_by === "nobody" && signs());
  return { tone: odd ? "odd" : "signer", words: SIGNERS[signed_by] ?? "Signed" };
}

/** As `signerOf`, with the key and what follows from it. @param {Move} move @param {Move[]} moves @param {View} view */
export function signatureWords(move, moves, view) {
  const { tone, words } = signerOf(move, moves, view);
  const detail = move.public_key
    ? say`, ${shortKey(move.public_key)}.`
    : move.signed_by === "nobody"
      ? ", so it rests on the server's word."
      : ". The key is withheld until the game ends.";
  return h("span", { class: tone === "odd" && "odd" }, words, detail);
}

/** For an `action_refused`, whose signature is kept with it. @param {any} fields @param {Move[]} moves */
export function refusalSigner({ seat, signed }, moves) {
  if (!signed) return SIGNERS.nobody;
  const usual = usualKey(moves, seat);
  return usual ? SIGNERS[signed.public_key === usual ? "usual_key" : "other_key"] : "Signed";
}

/** One seat's part of a verdict. @param {Schemas["Authorship"]} authorship @param {View} view */
export function authorshipWords({ seat, keys, unsigned }, view) {
  const parts = [
    ...keys.map(({ moves, public_key }) => say`${counted(moves, "move")} signed by ${shortKey(public_key)}`),
    unsigned.length > 0 &&
      `${counted(unsigned.length, "move")} on the server's word${keys.length ? `, at event ${unsigned.join(", ")}` : ""}`,
  ].filter(Boolean);
  return say`${seatName(view, seat)}: ${parts.length ? listed(parts) : "no moves"}.`;
}
