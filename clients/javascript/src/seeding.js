// @ts-check
// What a device does in a lobby: it seals a seed, and answers ready checks.

import { playerOf } from "./moves.js";
import { needsPresence } from "./quick_match.js";
import { seedsOf } from "./seeds.js";
import { pause, until } from "./waiting.js";

/** @import { Client } from "./client.js" */
/** @import { LiveGame } from "./game.js" */

// Before this, a seed is only ever revealed, so a device has to replace one that it does not hold.
const FIRST_WITHHOLDING_RULES = 3;
// Two such devices must not take turns for ever.
const MAX_REPLACEMENTS = 3;
// The device that holds the seed gets this long to reveal it, or a quarter of the check.
const HOLDER_MS = 2_000;

export class Seeder {
  #last = Promise.resolve();
  #replacements = 0;
  #client;
  #game;

  /** @param {Client} client @param {LiveGame} game */
  constructor(client, game) {
    this.#client = client;
    this.#game = game;
  }

  /** Sends what the lobby needs now, after any earlier call has ended. @param {AbortSignal} [signal] */
  step(signal) {
    const step = this.#last.then(() => this.#step(signal));
    this.#last = step.catch(() => {});
    return step.catch((error) => {
      // The deal, the deadline or another device came first. What is still needed is sent at the next change.
      if (!error.transient && ![403, 404, 409].includes(error.status)) throw error;
    });
  }

  /** @param {AbortSignal} [signal] */
  async #step(signal) {
    const [game, { seeds, inUse }] = [this.#game, this.#client];
    // Strangers are not dealt in with someone who has put the page away.
    if (needsPresence(game.view) && game.view?.ready_check) await until(inUse, signal);
    const { view, events } = game;
    const player = playerOf(view);
    if (signal?.aborted || view?.status !== "lobby" || !view.you || !player) return;
    // Checking in brings the seed.
    if (view.check_in?.waiting_for.includes(view.you.seat)) return;
    const { open, sealed } = seedsOf(events, player);
    const canWithhold = (view.rules_version ?? 1) >= FIRST_WITHHOLDING_RULES;
    if (view.ready_check) return this.#answer(sealed, canWithhold, signal);
    if (!seeds.seals(view.options) ? open : sealed && !(await this.#mustReplace(sealed, canWithhold))) return;
    await game.post("seed", await seeds.fresh(view.options));
  }

  /** @param {string} sealed @param {boolean} canWithhold */
  async #mustReplace(sealed, canWithhold) {
    const held = await this.#client.seeds.find(sealed);
    if (held) return Boolean(held.shown);
    return !canWithhold && this.#client.inUse() && this.#replacements++ < MAX_REPLACEMENTS;
  }

  /** @param {string | null} sealed @param {boolean} canWithhold @param {AbortSignal} [signal] */
  async #answer(sealed, canWithhold, signal) {
    const [game, { seeds }] = [this.#game, this.#client];
    const check = this.#openCheck();
    if (!check || !sealed) return;
    const body = await seeds.reveal(sealed, check);
    if (body) return game.post("ready", body);
    if (!canWithhold) return;
    await pause(Math.min(HOLDER_MS, (game.timeLeftMs ?? 0) / 4), signal);
    if (signal?.aborted || this.#openCheck() !== check) return;
    await game.post("ready", { without_seed: true, next_seed_hash: await seeds.seal() });
  }

  /** The hash of the event that opened the ready check, if that waits for this seat. */
  #openCheck() {
    const { view, events } = this.#game;
    if (!view?.you || !view.ready_check?.waiting_for.includes(view.you.seat)) return null;
    return events.findLast((event) => event.type === "ready_check_opened")?.hash;
  }
}
