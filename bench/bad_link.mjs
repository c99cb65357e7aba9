// @ts-check
// The players of bad_link.py. It prints the id of each game, once they have stopped.

import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../clients/javascript/src/index.js";

const { server, link, tables, seconds, graces_ms } = JSON.parse(process.argv[2]);
const SEATS = 4;

/** Sitting down is not what is measured, so it goes straight to the server. @param {number} grace_ms */
async function seated(grace_ms) {
  const clients = Array.from({ length: SEATS }, () => new Client(server));
  for (const client of clients) await client.signUp("Phone");
  const game = await clients[0].createGame({ visibility: "public", options: { nope_ms: 2_000, grace_ms } });
  for (const client of clients.slice(1)) await client.join(game);
  return { game, phones: clients.map(({ token }) => new Client(link, { token }).game(game.id)) };
}

/** Nobody Nopes, so a window waits for every answer. @param {import("../clients/javascript/src/index.js").View} view */
async function choose({ you }) {
  const offer = you?.actions.find(({ body }) => body.type !== "nope");
  if (!offer) return;
  await sleep(1_200 + 600 * Math.random());
  const choices = Object.entries(offer.choose).map(([name, values]) => [name, values[0]]);
  return { ...offer.body, ...Object.fromEntries(choices) };
}

const all = [];
for (let count = 0; count < tables; count++) for (const each of graces_ms) all.push(await seated(each));
const signal = AbortSignal.timeout(seconds * 1_000);
setMaxListeners(0, signal);
const playing = all.flatMap(({ phones }) => phones.map((phone) => phone.play(choose, { signal })));
for (const { game, phones } of all) {
  while (!phones.every((phone) => phone.view) && !signal.aborted) await sleep(20);
  await game.post("start");
}
await Promise.all(playing);
console.log(JSON.stringify(all.map(({ game }) => game.id)));
