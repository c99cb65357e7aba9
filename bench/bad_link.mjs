// @ts-check
// The players of bad_link.py. Once they have stopped, it prints the ids of each kind's games.

import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../clients/javascript/src/index.js";

/** @import { LiveGame, View } from "../clients/javascript/src/index.js" */
/** @typedef {{options?: object, react_ms: [number, number], plain?: boolean}} Kind */

/** @type {{server: string, link: string, tables: number, seconds: number, kinds: Kind[]}} */
const { server, link, tables, seconds, kinds } = JSON.parse(process.argv[2]);
const SEATS = 4;
const TURN_MS = 1_500;

/** A player's two ways to the server. Sitting down is not what is measured, so it takes the direct one. */
async function player() {
  const items = new Map();
  const storage = {
    getItem: items.get.bind(items),
    setItem: items.set.bind(items),
    removeItem: items.delete.bind(items),
  };
  const direct = new Client(server, { storage });
  const { token } = await direct.signUp("Phone");
  return { direct, phone: new Client(link, { token, storage, onForeignMove() {} }) };
}

/** @param {Kind} kind */
async function seated(kind) {
  const players = await Promise.all(Array.from({ length: SEATS }, player));
  const game = await players[0].direct.createGame({ options: kind.options });
  for (const { direct } of players.slice(1)) await direct.join({ invite_code: game.view?.invite_code ?? "" });
  return { kind, game, seats: players.map(({ phone }) => ({ phone, game: phone.game(game.id) })) };
}

/** Nobody Nopes, so a window waits for every answer. @param {Kind} kind @param {View} view */
async function choose({ react_ms: [least, most] }, { you }) {
  const offer = you?.actions.find(({ body }) => body.type !== "nope");
  if (!offer) return;
  await sleep(offer.body.type === "allow" ? least + (most - least) * Math.random() : TURN_MS);
  const choices = Object.entries(offer.choose).map(([name, values]) => [name, values[0]]);
  return { ...offer.body, ...Object.fromEntries(choices) };
}

/** A plain client posts the bare action, with no `think_ms`. @param {Kind} kind @param {{phone: Client, game: LiveGame}} seat */
function play(kind, { phone, game }) {
  const answer = async (/** @type {View} */ view) => {
    const action = await choose(kind, view);
    if (!action || !kind.plain) return action;
    await phone.post(`${game.path}/actions`, action).catch((error) => {
      if (error.status !== 409) throw error;
    });
  };
  return game.play(answer, { signal });
}

/** @type {Awaited<ReturnType<typeof seated>>[]} */
const all = [];
for (let count = 0; count < tables; count++) for (const kind of kinds) all.push(await seated(kind));
const signal = AbortSignal.timeout(seconds * 1_000);
setMaxListeners(0, signal);
const playing = all.flatMap(({ kind, seats }) => seats.map((seat) => play(kind, seat)));
for (const { game, seats } of all) {
  while (!seats.every((seat) => seat.game.view) && !signal.aborted) await sleep(20);
  await game.post("start");
}
await Promise.all(playing);
const idsOf = (/** @type {Kind} */ kind) =>
  all.filter((each) => each.kind === kind).map(({ game }) => game.id);
console.log(JSON.stringify(kinds.map(idsOf)));
