// @ts-check
// A player's part in the shuffle: an open seed, or at a table with a ready check, a sealed one.

import { canHash, randomHex, sha256 } from "./hashing.js";
import { Saved } from "./saved.js";

/** @import { GameEvent } from "./types.js" */
/** @import { Storage } from "./saved.js" */

const SEED_BYTES = 32;

/** Sealed seeds, by their hashes. Each is saved before its hash is sent, so a reload can still reveal it. */
export class Seeds {
  /** @type {Saved<{seed: string, shown?: {check: string, next_seed_hash: string}}>} */
  #saved;

  /** @param {Storage} [storage] */
  constructor(storage) {
    this.#saved = new Saved("seeds", storage);
  }

  /** The field to add to a request for a seat. @param {{ready_check?: boolean | null} | null} [options] */
  async fresh(options) {
    return seals(options) ? { seed_hash: await this.#seal() } : { seed: randomHex(SEED_BYTES) };
  }

  /** Whether the seed is here, and still a secret. @param {string | null} hash */
  isUnspent(hash) {
    const saved = hash && this.#saved.get(hash);
    return Boolean(saved && !saved.shown);
  }

  /** @param {string} hash @param {string} check the hash of the event that opened it */
  wasShownTo(hash, check) {
    return this.#saved.get(hash)?.shown?.check === check;
  }

  /**
   * The body for `/ready`, or null. A seed is shown to one check only: a server that asks again, in a
   * history that it has rewritten, could have chosen the other seeds to suit it.
   * @param {string} hash @param {string} check the hash of the event that opened it
   */
  async reveal(hash, check) {
    const next_seed_hash = this.isUnspent(hash) ? await this.#seal() : "";
    // Read after the wait, in which another tab may have answered.
    const saved = this.#saved.get(hash);
    if (!saved) return null;
    saved.shown ??= { check, next_seed_hash };
    this.#saved.set(hash, saved);
    return saved.shown.check === check
      ? { seed: saved.seed, next_seed_hash: saved.shown.next_seed_hash }
      : null;
  }

  async #seal() {
    const seed = randomHex(SEED_BYTES);
    const hash = await sha256(seed);
    this.#saved.set(hash, { seed });
    return hash;
  }
}

/** @param {{ready_check?: boolean | null} | null} [options] */
export const seals = (options) => Boolean(options?.ready_check) && canHash();

/** What a player has put into a game's shuffle. @param {GameEvent[]} events @param {string} playerId */
export function seedsOf(events, playerId) {
  /** @type {{open: boolean, sealed: string | null}} */
  const own = { open: false, sealed: null };
  let next = null;
  for (const { type, data } of events) {
    if (type === "game_started") break;
    if (type === "game_created" && data.players[0]?.player_id === playerId)
      own.sealed = data.seed_hash ?? null;
    if (type === "ready_check_failed") [own.sealed, next] = [next, null];
    if (!("player_id" in data) || data.player_id !== playerId) continue;
    // By field and not by type, since joining, checking in and sealing can each bring either kind.
    if (type === "seed_revealed") next = data.next_seed_hash;
    else if ("seed" in data && data.seed) own.open = true;
    if ("seed_hash" in data) own.sealed = data.seed_hash ?? null;
  }
  return own;
}
