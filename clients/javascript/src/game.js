// @ts-check

import { badChain, checkChain, worthKeeping } from "./chain.js";
import { PromptClock, startOf } from "./clock.js";
import { listen } from "./listening.js";
import { playerOf } from "./moves.js";
import { Problem } from "./problem.js";
import { needsPresence, requeueTerms } from "./quick_match.js";
import { Seeder } from "./seeding.js";
import { backoffMs, linkedTo, pause, until } from "./waiting.js";

/** @import { Checked } from "./chain.js" */
/** @import { Client } from "./client.js" */
/** @import { Action, GameEvent, Receipt, Update, View } from "./types.js" */

// An answer that has had no reply for this long is sent again, while its window may still be open.
const ANSWER_TIMEOUT_MS = 1_500;

/** @param {string} id @returns {`/v1/games/${string}`} */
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
  /** Whether the deal waited for a seed that this client sealed, and showed only to the frozen table. */
  sealedDeal = false;
  /** The moves of the player's seat that this device did not make. @type {GameEvent[]} */
  foreignMoves = [];

  #client;
  #seeder;
  #clock = new PromptClock();
  /** @type {Set<() => void>} */
  #listeners = new Set();
  #taking = Promise.resolve();
  /** @type {Promise<void> | null} */
  #requeueing = null;
  /** The tables that quick match has moved the player from. @type {Set<string>} */
  #left = new Set();
  /** @type {Receipt[]} */
  #receipts = [];
  #restarts = 0;
  #wasSeated = false;
  #shutOut = false;

  /** @param {Client} client @param {string} id */
  constructor(client, id) {
    this.#client = client;
    this.#seeder = new Seeder(client, this);
    /** It changes if quick match moves the player to another table. */
    this.id = id;
  }

  get path() {
    return gamePath(this.id);
  }

  /** For `ninelives verify --receipt`. There is more than one if the server has changed the history. */
  get receipts() {
    return this.#client.receipts.get(this.id) ?? this.#receipts;
  }

  /** How it ended for the player. Null until then, and for a spectator. */
  get outcome() {
    const { view } = this;
    if (this.#shutOut || (this.#wasSeated && view && !view.you)) return "unseated";
    if (!view?.you || !isOver(view)) return null;
    return view.winner === null ? "cancelled" : view.winner === view.you.seat ? "won" : "lost";
  }

  /** What is left of the open prompt, ready check or check-in, or null while none is running. */
  get timeLeftMs() {
    return this.#clock.leftMs();
  }

  /**
   * Gives the proof of a game that is over, as one file for `ninelives verify`. It has the receipts kept here,
   * and this device's signature on the game's end and on `statement`.
   * @param {{statement?: string}} [options]
   */
  async proof({ statement = "" } = {}) {
    const bundle = await this.#client.get(`${this.path}/bundle`);
    // From the end that this device has checked, unless the server now tells another story.
    if (!isOver(this.view))
      await this.#catchUp().catch((error) => error.status === 409 || Promise.reject(error));
    const { view, events } = this;
    const claims = view ? await this.#client.moves.claims(view, events[events.length - 1], statement) : [];
    const receipts = [...bundle.receipts, ...((await this.#client.receipts.load(this.id)) ?? [])];
    return { ...bundle, receipts, ...(claims.length > 0 && { key_claims: claims }) };
  }

  /** Answers a prompt, with `think_ms` and a signature where the rules take them. @param {Action} action */
  async act({ think_ms, ...action }) {
    think_ms ??= this.#clock.thinkMs(action.prompt);
    if (action.prompt > this.events.length) await this.#catchUp();
    const timed = (this.view?.rules_version ?? 1) > 1 ? { ...action, think_ms } : action;
    const body = { ...timed, ...(await this.#signature(timed)) };
    await this.#send("actions", { body, timeoutMs: ANSWER_TIMEOUT_MS });
  }

  /** Posts to a route of the game that replies with an Update, such as `start`. @param {string} route @param {object} [body] */
  async post(route, body) {
    if (route !== "concede") return this.#send(route, { body });
    if (!this.view) await this.#catchUp();
    await this.#send(route, { body: await this.#signature({ type: "concede" }) });
  }

  /** Checks an Update, and takes what is new in it. @param {Update} update */
  take(update) {
    const taken = this.#taking.then(() => this.#take(update));
    this.#taking = taken.catch(() => {});
    return taken;
  }

  /**
   * Follows the game until it is over or `signal` aborts. Meanwhile it seeds the shuffle, answers ready checks,
   * and moves to another table if quick match says so. It throws a Problem that reconnecting would not cure.
   * @param {{onChange?: (view: View) => unknown, signal?: AbortSignal, presence?: boolean}} [options]
   */
  async follow({ onChange, signal, presence } = {}) {
    while (!signal?.aborted) {
      await this.#followTable(onChange, signal, presence);
      if (requeueTerms(this.view, this.events)) {
        await until(this.#client.inUse, signal);
        if (signal?.aborted) return;
        this.#requeueing ??= this.#requeue().finally(() => {
          this.#requeueing = null;
        });
        await this.#requeueing;
      } else if (isOver(this.view)) return;
    }
  }

  /**
   * Follows the game, and asks `choose` once about each prompt that the player may answer. It also ends if the
   * player loses their seat, and gives the `outcome`.
   * @param {(view: View) => Action | null | undefined | Promise<Action | null | undefined>} choose
   * @param {{signal?: AbortSignal}} [options]
   */
  async play(choose, { signal } = {}) {
    const stop = linkedTo(signal);
    let asked = "";
    /** @param {View} view */
    const onChange = async (view) => {
      if (this.outcome === "unseated") return stop.abort();
      // A changed history may have lost the answer to a prompt that is open again.
      const start = `${this.#restarts} ${startOf(view)}`;
      if (!view.you?.actions.length || start === asked) return;
      asked = start;
      const action = await choose(view);
      if (!action || stop.signal.aborted) return;
      await this.act(action).catch((error) => {
        // A signature is refused if the history has changed, which the stream is about to say.
        const again = error.transient || error.errors?.[0]?.pointer.startsWith("/signed");
        if (again && asked === start) asked = "";
        // After a 409 the game has moved on, or is paused and will ask again.
        else if (!again && error.status !== 409) throw error;
      });
    };
    try {
      await this.follow({ onChange, signal: stop.signal });
    } catch (error) {
      if (!this.#shutOut) throw error;
    } finally {
      stop.abort();
    }
    return this.outcome;
  }

  /** @param {((view: View) => unknown) | undefined} onChange @param {AbortSignal} [signal] @param {boolean} [presence] */
  async #followTable(onChange, signal, presence) {
    const stop = linkedTo(signal);
    /** @type {unknown[]} */
    const faults = [];
    const changed = () => {
      const { view } = this;
      if (!view || stop.signal.aborted) return;
      const show = async () => requeueTerms(view, this.events) || onChange?.(view);
      Promise.all([show(), this.#seeder.step(stop.signal)]).catch((error) => {
        faults.push(error);
        stop.abort();
      });
      if (isOver(view)) stop.abort();
    };
    this.#listeners.add(changed);
    try {
      changed();
      while (!stop.signal.aborted) await this.#listen(stop.signal, presence);
    } finally {
      this.#listeners.delete(changed);
      stop.abort();
    }
    if (faults.length) throw faults[0];
  }

  /** @param {AbortSignal} signal @param {boolean} [presence] */
  async #listen(signal, presence) {
    // A page that is put away hangs up, or strangers would be dealt in with someone who has gone.
    const hasGone = () => needsPresence(this.view) && !this.#client.inUse();
    await until(() => !hasGone(), signal);
    const line = linkedTo(signal);
    const isSettled = () => this.view !== null && !needsPresence(this.view);
    until(() => hasGone() || isSettled(), line.signal).then(() => hasGone() && line.abort());
    const options = { cursor: () => this.#cursor(), presence, signal: line.signal };
    try {
      await listen(this.#client, this.path, options, async ({ event, data }) => {
        this.connected = event !== "disconnected";
        if (event === "update") await this.take(data);
        else if (event === "presence" || !this.connected) {
          this.present = data?.connected ?? null;
          this.#tell();
        }
      });
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      // The signing keys could not be fetched.
      if (error.transient) return pause(backoffMs(1, error.retryAfterMs), signal);
      // A private table is not found by someone who has lost their seat at it.
      this.#shutOut = error.status === 404 && this.#wasSeated && this.view?.status === "lobby";
      if (error.code !== "history_changed") throw error;
      await this.#restart();
    } finally {
      line.abort();
    }
  }

  async #requeue() {
    const terms = requeueTerms(this.view, this.events);
    if (!terms) return;
    try {
      const update = await this.#client.requeue(this.id, terms);
      this.#left.add(this.id);
      await this.#restart(update.view.id);
      await this.take(update);
    } catch (error) {
      if (!(error instanceof Problem && error.transient)) throw error;
      await pause(backoffMs(1, error.retryAfterMs));
    }
  }

  /** Forgets the events, for a changed history or another table. */
  #restart(id = this.id) {
    this.#taking = this.#taking.then(() => {
      Object.assign(this, { id, events: [], view: null, present: null, sealedDeal: false, foreignMoves: [] });
      this.#restarts++;
    });
    return this.#taking;
  }

  #cursor() {
    return { after: this.events.length, after_hash: this.events.at(-1)?.hash };
  }

  async #catchUp() {
    await this.take(await this.#client.get(`${this.path}/events`, this.#cursor()));
  }

  /** @param {object} action */
  async #signature(action) {
    const { view, events } = this;
    if (!view?.you) return {};
    return this.#client.moves.make(view, events[events.length - 1], action, this.#clock.leftMs());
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
    if (this.#left.has(view.id)) return;
    const [client, held] = [this.#client, this.events];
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
    this.checked = await checkChain(client, this.id, held.at(-1)?.hash ?? null, fresh, receipt);
    const [all, player] = [[...held, ...fresh], playerOf(view)];
    const [kept, foreign] = await Promise.all([
      client.receipts.load(this.id),
      client.moves.foreign(view, fresh, isOver(view)),
    ]);
    this.#receipts = worthKeeping(kept ?? [], all, receipt);
    const saving = client.receipts.set(this.id, this.#receipts);
    // A seed is revealed only once the frozen table's receipt is safe, and an app may close at the end.
    if (view.status !== "playing") await saving;
    if (player && fresh.some((event) => event.type === "game_started"))
      this.sealedDeal = await client.seeds.decidedDeal(all, player);
    [this.events, this.view, this.#shutOut] = [all, view, false];
    this.#wasSeated ||= Boolean(player);
    if (foreign.length) this.foreignMoves = [...this.foreignMoves, ...foreign];
    this.#clock.show(view);
    this.#tell();
    for (const event of foreign) client.onForeignMove(event, this);
  }

  #tell() {
    for (const listener of this.#listeners) listener();
  }
}
