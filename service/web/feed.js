// @ts-check
// The player's own stream, whichever page is open: their games, and the notices that stand.

import { client, isOver, Problem, pause } from "./api.js";
import { player } from "./session.js";

/** @import { Client, Schemas } from "./client/index.js" */
/** @typedef {Schemas["GameSummary"]} Summary */
/** @typedef {Schemas["Notice"]} Notice */

const HEARTBEAT_MS = 5_000;
const RECHECK_MS = 3_000;

/** It fires `news` when the server has some, and `change` whenever what is held here changes. */
export const feed = Object.assign(new EventTarget(), {
  /** @type {Map<string, Summary>} */
  games: new Map(),
  /** By what they are about. @type {Map<string, Notice>} */
  notices: new Map(),
  /** The game that the page follows on a stream of its own. @type {string | null} */
  table: null,
});

/** @type {{token: string, stop: AbortController} | null} */
let line = null;
/** @type {Map<string, AbortController>} */
const attended = new Map();

/** Browsers keep six connections to a host, so a hidden tab holds one at most. */
function connect() {
  const needed = !document.hidden || (!feed.table && feed.games.size > 0);
  const token = needed ? player.get()?.token : undefined;
  if (token === line?.token) return;
  line?.stop.abort();
  line = token ? { token, stop: new AbortController() } : null;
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
  recheck(api, signal);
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
  }
}

/** @param {Client} api @param {Summary} game @param {AbortSignal} signal */
function takeGame(api, game, signal) {
  const seated = game.players.some((each) => each.player_id === player.get()?.id);
  if (seated && !isOver(game)) feed.games.set(game.id, game);
  else feed.games.delete(game.id);
  if (seated) feed.notices.delete(game.id);
  if (game.status === "lobby" && game.waiting_for_you && game.id !== feed.table) attend(api, game.id, signal);
}

/** @param {Notice} notice */
function takeNotice(notice) {
  if (notice.type === "rematch_withdrawn") feed.notices.delete(notice.rematch_id ?? "");
  else
    feed.notices.set(notice.rematch_id ?? notice.dispute_id ?? notice.tournament_id ?? notice.type, notice);
}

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

/** The stream says when a game begins to wait for the player, but not when it stops. @param {Client} api @param {AbortSignal} signal */
async function recheck(api, signal) {
  for (; !signal.aborted; await pause(RECHECK_MS, signal)) {
    if (!waitingElsewhere().length) continue;
    const page = await api.get("/v1/me/games", { limit: 100 }).catch(() => null);
    for (const game of page?.items ?? [])
      if (game.version >= (feed.games.get(game.id)?.version ?? Infinity)) feed.games.set(game.id, game);
    changed();
  }
}

export const waitingElsewhere = () =>
  [...feed.games.values()].filter((game) => game.waiting_for_you && game.id !== feed.table);

/** The page follows this game until `signal` aborts. @param {import("./client/index.js").LiveGame} game @param {AbortSignal} signal */
export function sitAt(game, signal) {
  feed.table = game.id;
  changed();
  signal.addEventListener("abort", () => {
    const [listed, { view }] = [feed.games.get(game.id), game];
    // The table knows better than the stream whether the player has answered.
    if (listed && view && view.version >= listed.version)
      listed.waiting_for_you = Boolean(view.you && view.prompt?.waiting_for.includes(view.you.seat));
    feed.table = null;
    changed();
  });
}

export function startFeed() {
  addEventListener("account", connect);
  document.addEventListener("visibilitychange", connect);
  connect();
}
