// @ts-check
// A player's part in the shuffle: an open seed, or at a table with a ready check, a sealed one.

import { canHash, randomHex, sha256 } from "./hashing.js";
import { Saved } from "./saved.js";

/** @import { WebCrypto } from "./hashing.js" */
/** @import { GameEvent } from "./types.js" */
/** @import { Storage } from "./saved.js" */

const SEED_BYTES = 32;

/** Sealed seeds, by their hashes. Each is saved before its hash is sent, so a reload can still reveal it. */
export class Seeds {
  /** @type {Saved<{seed: string, shown?: {check: string, next_seed_hash: string}}>} */
  #saved;
  #crypto;
  /** @type {Promise<unknown>} */
  #revealing = Promise.resolve();

  /** @param {WebCrypto} crypto @param {Storage} [storage] */
  constructor(crypto, storage) {
    this.#crypto = crypto;
    this.#saved = new Saved("seeds", storage);
  }

  /** Whether a table with these options gets a sealed seed from here. @param {{ready_check?: boolean | null}} options */
  seals({ ready_check }) {
    return Boolean(ready_check) && canHash(this.#crypto);
  }

  /** Makes the field that brings a seed to a table. @param {{ready_check?: boolean | null}} options */
  async fresh(options) {
    return this.seals(options)
      ? { seed_hash: await this.seal() }
      : { seed: randomHex(this.#crypto, SEED_BYTES) };
  }

  /** Makes and saves a seed, and gives its hash. */
  async seal() {
    const seed = randomHex(this.#crypto, SEED_BYTES);
    const hash = await sha256(this.#crypto, seed);
    await this.#saved.set(hash, { seed });
    return hash;
  }

  /** @param {string} hash */
  find(hash) {
    return this.#saved.load(hash);
  }

  /**
   * Gives the body for `/ready`, or null. A seed is shown to one check only: a server that asks again, in a
   * history that it has rewritten, could have chosen the other seeds to suit it.
   * @param {string} hash @param {string} check the hash of the event that opened it
   */
  reveal(hash, check) {
    const body = this.#revealing.then(() => this.#reveal(hash, check));
    this.#revealing = body.catch(() => {});
    return body;
  }

  /** Whether the deal waited for a seed of the player's that is here. @param {GameEvent[]} events @param {string} playerId */
  async decidedDeal(events, playerId) {
    const { sealed } = seedsOf(events, playerId);
    const check = events.findLast((event) => event.type === "ready_check_opened");
    return Boolean(sealed && check && (await this.find(sealed))?.shown?.check === check.hash);
  }

  /** @param {string} hash @param {string} check */
  async #reveal(hash, check) {
    const before = await this.find(hash);
    const next_seed_hash = before && !before.shown ? await this.seal() : "";
    // Read again after the wait, in which another tab may have answered.
    const saved = await this.find(hash);
    if (!saved) return null;
    const shown = saved.shown ?? { check, next_seed_hash };
    await this.#saved.set(hash, { ...saved, shown });
    return shown.check === check ? { seed: saved.seed, next_seed_hash: shown.next_seed_hash } : null;
  }
}

/** What a player has put into a game's shuffle. @param {GameEvent[]} events @param {string} playerId */
export function seedsOf(events, playerId) {
  /** @type {{open: boolean, sealed: string | null}} */
  const own = { open: false, sealed: null };
  let next = null;
  for (const { type, data } of events) {
    if (type === "game_started") break;
    if (type === "game_created" && data.players[0]?.player_id === playerId)
      own.sealed = data.seed_hash ?? null;
    if (type === "ready_check_failed" || type === "reveal_missed") [own.sealed, next] = [next, null];
    if (!("player_id" in data) || data.player_id !== playerId) continue;
    // By field and not by type, since joining, checking in and sealing can each bring either kind.
    if ("next_seed_hash" in data) next = data.next_seed_hash;
    else if ("seed" in data && data.seed) own.open = true;
    // A seal lasts until its player leaves, even if they check in without one.
    if (type === "player_joined") own.sealed = null;
    if ("seed_hash" in data) own.sealed = data.seed_hash ?? own.sealed;
  }
  return own;
}
