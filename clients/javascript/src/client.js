// @ts-check
// One account's way to its games.

import { Catalogue } from "./catalogue.js";
import { Connection } from "./connection.js";
import { gamePath, LiveGame } from "./game.js";
import { Moves } from "./moves.js";
import { isVisible, storageOf } from "./platform.js";
import { Problem } from "./problem.js";
import { Saved } from "./saved.js";
import { Seeds } from "./seeds.js";

/** @import { SigningKey } from "./chain.js" */
/** @import { ConnectionOptions } from "./connection.js" */
/** @import { Storage } from "./saved.js" */
/** @import { GameEvent, Receipt, Schemas, Update } from "./types.js" */

/**
 * @typedef {object} ClientOptions
 * @property {Storage} [storage] Keeps seeds, receipts and the device's key. A page's `localStorage` by default.
 * @property {SigningKey[]} [signingKeys] The only keys of the server's to trust.
 * @property {() => boolean} [inUse] Whether the player is at this device. By default, whether the page shows.
 * @property {(event: GameEvent, game: LiveGame) => void} [onForeignMove] Told of each move of the player's
 *   seat that this device did not make.
 */

// A game that names an older rule set has no ready check unless it asks for one.
const FIRST_SEALING_RULES = 3;

/** @param {GameEvent} event @param {LiveGame} game */
const warn = (event, game) =>
  console.warn(`Event ${event.seq} of game ${game.id} is a move of your seat that this device did not make.`);

/** @param {Schemas["NewGame"]} terms */
const optionsOf = ({ options, rules_version }) => ({
  ready_check: options?.ready_check ?? (rules_version ?? Infinity) >= FIRST_SEALING_RULES,
});

export class Client extends Connection {
  /** @type {Saved<Receipt[]>} */
  receipts;
  #keys;
  #pinned;

  /**
   * @param {string} url the server's, or "" on a page that it serves
   * @param {ConnectionOptions & ClientOptions} [options]
   */
  constructor(url, { storage, signingKeys, inUse = isVisible, onForeignMove = warn, ...options } = {}) {
    super(url, options);
    const kept = storageOf(storage);
    this.seeds = new Seeds(this.crypto, kept);
    this.moves = new Moves(this.crypto, kept);
    this.receipts = new Saved("receipts", kept);
    this.inUse = inUse;
    this.onForeignMove = onForeignMove;
    this.#keys = signingKeys ?? [];
    this.#pinned = Boolean(signingKeys);
  }

  /** Makes a player, and goes on as them. Store the token: it is shown once. @param {string} name */
  async signUp(name) {
    const player = await this.post("/v1/players", { name });
    this.token = player.token;
    return player;
  }

  /** A game to follow. Nothing is fetched yet. @param {string} id */
  game(id) {
    return new LiveGame(this, id);
  }

  /** @param {Schemas["NewGame"]} [terms] */
  async createGame(terms = {}) {
    const seed = await this.seeds.fresh(optionsOf(terms));
    const game = await this.#opened(await this.post("/v1/games", { ...terms, ...(seed.seed_hash && seed) }));
    if (seed.seed) await game.post("seed", seed);
    return game;
  }

  /** @param {Schemas["QuickMatch"]} [terms] */
  async quickMatch(terms = {}) {
    return this.#opened(await this.#takeSeat("/v1/quick-match", terms, optionsOf(terms)));
  }

  /**
   * Asks quick match again for a table that it closed. A LiveGame calls this itself.
   * @param {string} id the closed table's @param {Schemas["QuickMatch"]} terms
   */
  requeue(id, terms) {
    const ask = (/** @type {string | null} */ key) =>
      this.#takeSeat("/v1/quick-match", terms, optionsOf(terms), key);
    // The key is refused if another device has used it. With none, the server gives the table that it got.
    return ask(`requeue-${id}`).catch((error) => (error.status === 422 ? ask(null) : Promise.reject(error)));
  }

  /** Takes a seat by invitation, or at a public table. @param {{invite_code: string} | {id: string}} table */
  async join(table) {
    const invitation = "invite_code" in table ? { invite_code: table.invite_code } : {};
    const { id, options } = await ("invite_code" in table
      ? this.post("/v1/invites/lookup", { invite_code: table.invite_code })
      : this.get(gamePath(table.id)));
    return this.#opened(await this.#takeSeat(`${gamePath(id)}/join`, invitation, options));
  }

  /** Gives the new game. @param {string} id the old one's */
  async rematch(id) {
    const { options } = await this.get(gamePath(id));
    return this.#opened(await this.#takeSeat(`${gamePath(id)}/rematch`, {}, options));
  }

  async catalogue() {
    return new Catalogue(await this.get("/v1/catalogue"));
  }

  /** A key that is not known here may be the server's new one. @param {string} keyId */
  async signingKey(keyId) {
    const known = () => this.#keys.find((each) => each.key_id === keyId);
    if (!known() && !this.#pinned) this.#keys = (await this.get("/v1/signing-keys")).keys;
    return known();
  }

  /**
   * @param {string} path @param {object} body @param {{ready_check?: boolean}} options @param {string | null} [key]
   * @returns {Promise<Update>}
   */
  async #takeSeat(path, body, options, key) {
    const seeded = { ...body, ...(await this.seeds.fresh(options)) };
    return this.request("POST", path, { body: seeded, key }).catch((error) => {
      // Someone who comes back to a table keeps the open seed that they first brought.
      if (error instanceof Problem && error.code === "already_seeded")
        return this.request("POST", path, { body });
      throw error;
    });
  }

  /** @param {Update} update */
  async #opened(update) {
    const game = this.game(update.view.id);
    await game.take(update);
    return game;
  }
}
