// @ts-check
// One account's way to its games.

import { Catalogue } from "./catalogue.js";
import { Connection } from "./connection.js";
import { gamePath, LiveGame } from "./game.js";
import { Problem } from "./problem.js";
import { Saved } from "./saved.js";
import { Seeds } from "./seeds.js";

/** @import { SigningKey } from "./chain.js" */
/** @import { ConnectionOptions } from "./connection.js" */
/** @import { Storage } from "./saved.js" */
/** @import { Receipt, Schemas, Update } from "./types.js" */

export class Client extends Connection {
  /** @type {Saved<Receipt[]>} */
  receipts;
  #keys;
  #pinned;

  /**
   * @param {string} url the server's, or "" on a page that it serves
   * @param {ConnectionOptions & {storage?: Storage, signingKeys?: SigningKey[]}} [options] `storage` keeps
   *   sealed seeds and receipts past a restart. With `signingKeys`, no other key is trusted.
   */
  constructor(url, { storage, signingKeys, ...options } = {}) {
    super(url, options);
    this.seeds = new Seeds(storage);
    this.receipts = new Saved("receipts", storage);
    this.#keys = signingKeys ?? [];
    this.#pinned = Boolean(signingKeys);
  }

  /** Makes a player, and goes on as them. Store the token: it is shown once. @param {string} name */
  async signUp(name) {
    /** @type {Schemas["NewPlayer"] & {id: string, token: string}} */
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
    const seed = await this.seeds.fresh(terms.options);
    const game = await this.#opened(await this.post("/v1/games", { ...terms, ...(seed.seed_hash && seed) }));
    if (seed.seed) await game.post("seed", seed);
    return game;
  }

  /** @param {Schemas["QuickMatch"]} [terms] */
  quickMatch(terms = {}) {
    return this.#takeSeat("/v1/quick-match", terms, terms.options);
  }

  /** Takes a seat by invitation, or at a public table. @param {{invite_code: string} | {id: string}} table */
  async join(table) {
    const invitation = "invite_code" in table ? { invite_code: table.invite_code } : {};
    const { id, options } = await ("invite_code" in table
      ? this.post("/v1/invites/lookup", invitation)
      : this.get(gamePath(table.id)));
    return this.#takeSeat(`${gamePath(id)}/join`, invitation, options);
  }

  /** Gives the new game. @param {string} id the old one's */
  async rematch(id) {
    return this.#takeSeat(`${gamePath(id)}/rematch`, {}, (await this.get(gamePath(id))).options);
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

  /** @param {string} path @param {object} body @param {Schemas["OptionsInput"] | null} [options] */
  async #takeSeat(path, body, options) {
    const seeded = { ...body, ...(await this.seeds.fresh(options)) };
    const update = await this.post(path, seeded).catch((error) => {
      // Someone who comes back to a table keeps the open seed that they first brought.
      if (error instanceof Problem && error.code === "already_seeded") return this.post(path, body);
      throw error;
    });
    return this.#opened(update);
  }

  /** @param {Update} update */
  async #opened(update) {
    const game = this.game(update.view.id);
    await game.take(update);
    return game;
  }
}
