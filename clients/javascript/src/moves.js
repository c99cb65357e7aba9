// @ts-check
// This device's moves: signing them, and telling them from those that it did not make.

import { DeviceKeys } from "./keys.js";
import { Saved } from "./saved.js";
import { within } from "./waiting.js";

/** @import { WebCrypto } from "./hashing.js" */
/** @import { Storage } from "./saved.js" */
/** @import { GameEvent, View } from "./types.js" */

const FIRST_SIGNED_RULES = 3;
// A busy phone may take seconds to open the key's storage, but an unsigned move is better than a missed one.
const LEAST_KEY_WAIT_MS = 1_000;
const MOST_KEY_WAIT_MS = 5_000;
/** @type {Record<string, string>} */
const ACTION_OF_EVENT = {
  cards_played: "play",
  card_drawn: "draw",
  nope_played: "nope",
  play_allowed: "allow",
  card_given: "give",
  kitten_placed: "place_kitten",
  player_conceded: "concede",
};

/** The viewer's player, if they have a seat. @param {View | null} view */
export const playerOf = (view) => (view?.you ? view.players[view.you.seat].player_id : null);

export class Moves {
  /** What this device has sent, by game and player. @type {Saved<string[]>} */
  #sent;
  #keys;

  /** @param {WebCrypto} crypto @param {Storage} [storage] */
  constructor(crypto, storage) {
    this.#sent = new Saved("moves", storage);
    this.#keys = new DeviceKeys(crypto, storage);
  }

  /**
   * Notes a move as this device's, and gives the field that signs it, if it can be signed.
   * @param {View} view @param {GameEvent} last the event that led to the view @param {object} action
   * @param {number | null} leftMs on the prompt's clock
   */
  async make(view, last, action, leftMs) {
    const sent = (await this.#sent.load(idOf(view))) ?? [];
    const noted = this.#sent.set(idOf(view), [...sent, gist(action)]);
    const [key] = await Promise.all([this.#key(view, leftMs ?? Infinity), noted]);
    if (!key) return {};
    const given = Object.entries(action).filter(([, value]) => value != null && value.length !== 0);
    const { seq, hash } = last;
    const message = { kind: "ninelives-action/1", game_id: view.id, seq, hash };
    const signature = await this.#keys.sign(key, { ...message, action: Object.fromEntries(given) });
    return { signed: { seq, public_key: key.public_key, signature } };
  }

  /**
   * Picks out the seat's moves that this device did not send. It goes by what it noted and not by the
   * signatures in the log, so it works where nothing can be signed too.
   * @param {View} view @param {GameEvent[]} events @param {boolean} over
   */
  async foreign(view, events, over) {
    if (!view.you || !events.length) return [];
    if (!over) this.#key(view);
    const sent = await this.#sent.load(idOf(view));
    // A game that this device first sees when it is over was simply played on another.
    if (!sent && over) return [];
    if (!sent) this.#sent.set(idOf(view), []);
    return events.filter((event) => {
      /** @type {any} */
      const fields = { ...event.data, ...event.secret?.data, type: ACTION_OF_EVENT[event.type] };
      if (!fields.type || fields.seat !== view.you?.seat || fields.by === "deadline") return false;
      return !sent?.includes(gist(fields));
    });
  }

  /**
   * Signs the end of a game's log and the player's own words, which shows who holds the key.
   * @param {View} view @param {GameEvent} last @param {string} statement
   */
  async claims(view, { hash }, statement) {
    const key = await this.#key(view);
    if (!key) return [];
    const { public_key } = key;
    const claim = { kind: "ninelives-key-claim/1", game_id: view.id, hash, public_key, statement };
    return [{ ...claim, signature: await this.#keys.sign(key, claim) }];
  }

  /** @param {View} view */
  async #key(view, leftMs = Infinity) {
    const player = playerOf(view);
    if (!player || (view.rules_version ?? 1) < FIRST_SIGNED_RULES) return null;
    const waitMs = Math.min(Math.max(leftMs / 2, LEAST_KEY_WAIT_MS), MOST_KEY_WAIT_MS);
    return within(waitMs, this.#keys.of(player));
  }
}

/** @param {View} view */
const idOf = (view) => `${view.id}.${playerOf(view)}`;

/** What a move decided, in the same words for an action and for its event. @param {any} move */
function gist({ type, prompt, cards, target, named, card, position }) {
  /** @type {Record<string, unknown[]>} */
  const choices = {
    play: [[...(cards ?? [])].sort(), target, named],
    give: [card],
    place_kitten: [position],
  };
  return [prompt, type, ...(choices[type] ?? [])].join(" ");
}
