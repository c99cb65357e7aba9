// @ts-check
// The player's own stream, whichever page is open: their games, and the notices that stand.

import { client, isOver, Problem, pause } from "./api.js";
import { hiddenForMs, isListening, takeTurnsListening } from "./attention.js";
import { missedIn } from "./missed.js";
import { player } from "./session.js";
import { isSlow } from "./terms.js";

/** @import { Client, LiveGame, Schemas } from "./client/index.js" */
/** @typedef {Schemas["GameSummary"]} Summary */
/** @typedef {Schemas["Notice"]} Notice */

const HEARTBEAT_MS = 5_000;
const SUSPENDED_RETRY_MS = 5_000;
// Long enough to send an invitation from another app. After that the player may have gone.
const ASIDE_MS = 60_000;

/** It fires `news` when the server has some, `change` whenever what is held here changes, and `reinstated`. */
export const feed = Object.assign(new EventTarget(), {
  /** @type {Map<string, Summary>} */
  games: new Map(),
  /** By what they are about. @type {Map<string, Notice>} */
  notices: new Map(),
  /** By game. @type {Map<string, import("./missed.js").Missed>} */
  missed: new Map(),
  /** @type {Problem | null} */
  suspension: null,
  /** The game whose page is open. @type {string | null} */
  table: null,
});

/** @type {{token: string, stop: AbortController} | null} */
let line = null;
/** @type {Map<string, AbortController>} */
const attended = new Map();
/** Each open game as it was last heard of. Unlike `feed.games`, it outlasts a connection. @type {Map<string, Summary>} */
const lastKnown = new Map();

/** The game that the player is looking at, which the page follows on a stream of its own. */
export const watched = () => (document.hidden ? null : feed.table);

function connect() {
  const token = isListening() ? player.get()?.token : undefined;
  if (token === line?.token) return;
  line?.stop.abort();
  line = token ? { token, stop: new AbortController() } : null;
  feed.suspension = null;
  feed.missed.clear();
  lastKnown.clear();
  reset();
  if (line) follow(client(line, HEARTBEAT_MS), line.stop.signal);
}

/** Each connection starts with all that still stands. */
function reset() {
  feed.games.clear();
  feed.notices.clear();
  changed();
}

const changed = () => feed.dispatchEvent(new Event("change"));

/** @param {Client} api @param {AbortSignal} signal */
async function follow(api, signal) {
  try {
    for await (const { event, data } of api.stream("/v1/me/stream", { signal })) {
      if (event === "disconnected") {
        reset();
        continue;
      }
      if (event === "game") takeGame(api, data, signal);
      if (event === "notice") takeNotice(data);
      changed();
      feed.dispatchEvent(new Event("news"));
    }
  } catch (error) {
    // Pages refresh without it, and say for themselves what is wrong.
    if (!(error instanceof Problem)) throw error;
    if (error.code === "suspended") await awaitReinstatement(api, error, signal);
  }
}

/** @param {Client} api @param {Problem} suspension @param {AbortSignal} signal */
async function awaitReinstatement(api, suspension, signal) {
  feed.suspension = suspension;
  reset();
  while (feed.suspension) {
    await pause(SUSPENDED_RETRY_MS, signal);
    const refusal =
      signal.aborted ||
      (await api.get("/v1/me/games", { limit: 1 }).then(
        () => null,
        (error) => error,
      ));
    if (signal.aborted) return;
    if (!refusal || refusal.code === "suspended") feed.suspension = refusal;
    changed();
  }
  feed.dispatchEvent(new Event("reinstated"));
  follow(api, signal);
}

/** @param {Client} api @param {Summary} game @param {AbortSignal} signal */
function takeGame(api, game, signal) {
  const [me, before] = [player.get()?.id, lastKnown.get(game.id)];
  const seated = game.players.some((each) => each.player_id === me);
  // The stream trails a table that the player has just left.
  const latest = before && seated && before.version > game.version ? before : game;
  for (const games of [feed.games, lastKnown]) {
    if (seated && !isOver(latest)) games.set(game.id, latest);
    else games.delete(game.id);
  }
  if (seated) feed.notices.delete(game.id);
  if (game.id === watched()) return;
  if (latest.status === "lobby" && latest.waiting_for_you && mayDealUnseen(latest))
    attend(api, game.id, signal);
  if (before && before.version < game.version)
    missedIn(api, me, before, game, game.id === feed.table).then((missed) => {
      if (!missed || signal.aborted || game.id === watched()) return;
      feed.missed.set(game.id, missed);
      changed();
    });
}

/** @param {Notice} notice */
function takeNotice(notice) {
  const { type, rematch_id, dispute_id, tournament_id, game_id, at_ms } = notice;
  const about =
    type === "game_voided" ? `voided ${game_id}` : (rematch_id ?? dispute_id ?? tournament_id ?? type);
  // The notices that stand are not sent in the order of their times.
  if (at_ms < (feed.notices.get(about)?.at_ms ?? 0)) return;
  if (type === "rematch_withdrawn") feed.notices.delete(about);
  else feed.notices.set(about, notice);
}

/** Whether the player may be dealt in while they are not looking at the table. @param {Summary} game */
const mayDealUnseen = (game) =>
  !game.quick_match && (Boolean(game.tournament_id) || isSlow(game) || hiddenForMs() < ASIDE_MS);

/** Answers a ready check for a player who is on another page. @param {Client} api @param {string} id @param {AbortSignal} signal */
async function attend(api, id, signal) {
  if (attended.has(id)) return;
  const stop = new AbortController();
  const end = () => stop.abort();
  attended.set(id, stop);
  signal.addEventListener("abort", end, { signal: stop.signal });
  try {
    await api.game(id).follow({
      signal: stop.signal,
      onChange: ({ ready_check, you }) => (you && ready_check?.waiting_for.includes(you.seat)) || end(),
    });
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
  } finally {
    attended.delete(id);
  }
}

export const waitingElsewhere = () =>
  [...feed.games.values()].filter((game) => game.waiting_for_you && game.id !== watched());

/** The page shows this game until `signal` aborts. @param {LiveGame} game @param {AbortSignal} signal */
export function sitAt(game, signal) {
  /** The table knows better than the stream what the player has seen and answered. */
  function handOver() {
    const [listed, { view }] = [lastKnown.get(game.id), game];
    if (!listed || !view || view.version <= listed.version) return;
    const wait = view.status === "paused" ? null : (view.prompt ?? view.ready_check ?? view.check_in);
    const waiting_for_you = Boolean(view.you && wait?.waiting_for.includes(view.you.seat));
    const { version, status, players } = view;
    Object.assign(listed, {
      version,
      status,
      players,
      waiting_for_you,
      deadline_ms: view.prompt?.deadline_ms,
    });
  }
  function look() {
    if (document.hidden) handOver();
    else feed.missed.delete(game.id);
    changed();
  }
  feed.table = game.id;
  look();
  document.addEventListener("visibilitychange", look, { signal });
  signal.addEventListener("abort", () => {
    handOver();
    feed.table = null;
    changed();
  });
}

export function startFeed() {
  addEventListener("account", connect);
  takeTurnsListening(connect);
}
