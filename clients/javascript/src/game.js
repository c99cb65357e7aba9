// @ts-check

import { badChain, checkChain, worthKeeping } from "./chain.js";
import { PromptClock, startOf } from "./clock.js";
import { Problem } from "./problem.js";
import { seals, seedsOf } from "./seeds.js";
import { backoffMs, pause } from "./waiting.js";

/** @import { Checked } from "./chain.js" */
/** @import { Client } from "./client.js" */
/** @import { Action, GameEvent, Schemas, Update, View } from "./types.js" */

// An answer that has had no reply for this long is sent again, while its window may still be open.
const ANSWER_TIMEOUT_MS = 1_500;
// Two devices of one player each want their own seed sealed, and must not take turns for ever.
const MAX_SEEDINGS = 3;

/** @param {string} id */
export const gamePath = (id) => `/v1/games/${encodeURIComponent(id)}`;

/** @param {{status: string} | null} view */
export const isOver = (view) => view?.status === "finished" || view?.status === "cancelled";

/** One game as it stands. It takes Updates from the stream and from replies, in any order. */
export class LiveGame {
  /** @type {GameEvent[]} */
  events = [];
  /** @type {View | null} */
  view = null;
  connected = true;
  /** The seats that are connected, while it is followed with `presence`. @type {number[] | null} */
  present = null;
  /** How much of the latest Update was checked. @type {Checked} */
  checked = "nothing";

  #client;
  #clock = new PromptClock();
  /** @type {Set<() => void>} */
  #listeners = new Set();
  #taking = Promise.resolve();
  #seedings = 0;

  /** @param {Client} client @param {string} id */
  constructor(client, id) {
    this.#client = client;
    this.id = id;
    this.path = gamePath(id);
  }

  /** For `ninelives verify --receipt`. There is more than one if the server has changed the history. */
  get receipts() {
    return this.#client.receipts.get(this.id) ?? [];
  }

  /** What is left of the open prompt, ready check or check-in, or null while none is running. */
  get timeLeftMs() {
    return this.#clock.leftMs();
  }

  /** Whether the deal waited for a seed that this client sealed, and showed only to the frozen table. */
  get sealedDeal() {
    const { view, events } = this;
    if (!view?.you || !events.some((event) => event.type === "game_started")) return false;
    const { sealed } = seedsOf(events, view.players[view.you.seat].player_id);
    const check = events.findLast((event) => event.type === "ready_check_opened");
    return Boolean(sealed && check && this.#client.seeds.wasShownTo(sealed, check.hash));
  }

  /**
   * The proof of a game that is over, as one file for `ninelives verify`, with the receipts kept here.
   * @returns {Promise<Schemas["Record"] & {receipts: object[]}>}
   */
  async proof() {
    const bundle = await this.#client.get(`${this.path}/bundle`);
    return { ...bundle, receipts: [...bundle.receipts, ...this.receipts] };
  }

  /** Answers a prompt, with `think_ms` where the rules take it. @param {Action} action */
  async act(action) {
    const think_ms = action.think_ms ?? this.#clock.thinkMs(action.prompt);
    const body = (this.view?.rules_version ?? 1) > 1 ? { ...action, think_ms } : action;
    await this.#send("actions", { body, timeoutMs: ANSWER_TIMEOUT_MS });
  }

  /** Posts to a route of the game that replies with an Update, such as `start`. @param {string} route @param {object} [body] */
  post(route, body) {
    return this.#send(route, { body });
  }

  /** Checks an Update, and takes what is new in it. @param {Update} update */
  take(update) {
    const taken = this.#taking.then(() => this.#take(update));
    this.#taking = taken.catch(() => {});
    return taken;
  }

  /**
   * Follows the game until it is over or `signal` aborts. Meanwhile it seeds the shuffle, and answers ready
   * checks. It throws a Problem that reconnecting would not cure.
   * @param {{onChange?: (view: View) => unknown, signal?: AbortSignal, presence?: boolean}} [options]
   */
  async follow({ onChange, signal, presence } = {}) {
    const stop = new AbortController();
    const end = () => stop.abort();
    /** @type {unknown[]} */
    const faults = [];
    const seed = this.#seeder();
    const changed = () => {
      const { view } = this;
      if (!view || stop.signal.aborted) return;
      Promise.all([(async () => onChange?.(view))(), seed()]).catch((error) => {
        faults.push(error);
        end();
      });
      if (isOver(view)) end();
    };
    if (signal?.aborted) return;
    signal?.addEventListener("abort", end);
    this.#listeners.add(changed);
    try {
      changed();
      while (!stop.signal.aborted) await this.#read(stop.signal, presence);
    } finally {
      this.#listeners.delete(changed);
      signal?.removeEventListener("abort", end);
    }
    if (faults.length) throw faults[0];
  }

  /**
   * Follows the game, and asks `choose` once about each prompt that the player may answer.
   * @param {(view: View) => Action | null | undefined | Promise<Action | null | undefined>} choose
   * @param {{signal?: AbortSignal}} [options]
   */
  play(choose, { signal } = {}) {
    let asked = "";
    /** @param {View} view */
    const onChange = async (view) => {
      const start = startOf(view);
      if (!view.you?.actions.length || start === asked) return;
      asked = start;
      const action = await choose(view);
      if (!action || signal?.aborted) return;
      await this.act(action).catch((error) => {
        // Unless the server was away, the game has moved on, or is paused and will ask again.
        if (error.transient && asked === start) asked = "";
        else if (!error.transient && error.status !== 409) throw error;
      });
    };
    return this.follow({ onChange, signal });
  }

  /** @param {AbortSignal} signal @param {boolean} [presence] */
  async #read(signal, presence) {
    const query = () => ({ after: this.events.length, after_hash: this.events.at(-1)?.hash, presence });
    try {
      for await (const { event, data } of this.#client.stream(`${this.path}/stream`, { query, signal })) {
        this.connected = event !== "disconnected";
        if (event === "update") await this.take(data);
        else if (event === "presence" || !this.connected) {
          this.present = data?.connected ?? null;
          this.#tell();
        }
      }
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      // The signing keys could not be fetched.
      if (error.transient) return pause(backoffMs(1, error.retryAfterMs), signal);
      if (error.code !== "history_changed") throw error;
      await this.#taking;
      [this.events, this.view] = [[], null];
    }
  }

  /** @param {string} route @param {{body?: object, timeoutMs?: number}} options */
  async #send(route, options) {
    const update = await this.#client
      .request("POST", `${this.path}/${route}`, options)
      .catch(async (error) => {
        if (error.update) await this.take(error.update);
        throw error;
      });
    if (update) await this.take(update);
  }

  /** @param {Update} update */
  async #take({ events, view, receipt }) {
    const held = this.events;
    if ([...events, receipt].some(({ seq, hash }) => held[seq - 1] && held[seq - 1].hash !== hash))
      throw new Problem({
        status: 409,
        code: "history_changed",
        detail: "The server has changed the history.",
      });
    const fresh = events.filter((event) => event.seq > held.length);
    // It is old, or leaves a gap that the stream will fill.
    if (view.version < held.length || (events[0]?.seq ?? view.version + 1) > held.length + 1) return;
    if (receipt.seq !== view.version || view.version !== held.length + fresh.length)
      throw badChain(`The update to version ${view.version} lacks events, or its receipt is for another.`);
    const keyOf = (/** @type {string} */ keyId) => this.#client.signingKey(keyId);
    this.checked = await checkChain(this.id, held.at(-1)?.hash ?? null, fresh, receipt, keyOf);
    this.events = [...held, ...fresh];
    this.view = view;
    this.#client.receipts.set(this.id, worthKeeping(this.receipts, this.events, receipt));
    this.#clock.show(view);
    this.#tell();
  }

  #tell() {
    for (const listener of this.#listeners) listener();
  }

  /** Gives a function to call after each change. It makes one request at a time. */
  #seeder() {
    let last = Promise.resolve();
    return () => {
      last = last.then(() =>
        this.#seed().catch((error) => {
          // The deal, the deadline or another tab came first. What is still needed is sent at the next change.
          if (!error.transient && ![403, 404, 409].includes(error.status)) throw error;
        }),
      );
      return last;
    };
  }

  async #seed() {
    const { view, events } = this;
    if (view?.status !== "lobby" || !view.you) return;
    // Checking in brings the seed.
    if (view.check_in?.waiting_for.includes(view.you.seat)) return;
    const { seeds } = this.#client;
    const own = seedsOf(events, view.players[view.you.seat].player_id);
    if (view.ready_check) {
      const opened = events.findLast((event) => event.type === "ready_check_opened");
      const awaited = view.ready_check.waiting_for.includes(view.you.seat);
      const body = awaited && own.sealed && opened && (await seeds.reveal(own.sealed, opened.hash));
      if (body) await this.post("ready", body);
    } else if (!(seals(view.options) ? seeds.isUnspent(own.sealed) : own.open)) {
      if (this.#seedings++ < MAX_SEEDINGS) await this.post("seed", await seeds.fresh(view.options));
    }
  }
}
