// @ts-check
// A player on the JavaScript library, for test_scenarios.py. player.py is its twin.

import { webcrypto } from "node:crypto";
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../../clients/javascript/src/index.js";

const { url, token, folder, platform, way, argument, ...asked } = JSON.parse(process.argv[2]);
const say = (/** @type {object} */ line) => console.log(JSON.stringify(line));
const any = (/** @type {any[]} */ values) => values[Math.floor(Math.random() * values.length)];

/** @type {Record<string, (...given: string[]) => any>} */
const files = {
  getItem: (key) => (existsSync(`${folder}/${key}`) ? readFileSync(`${folder}/${key}`, "utf8") : null),
  removeItem: (key) => rmSync(`${folder}/${key}`, { force: true }),
  setItem(key, text) {
    writeFileSync(`${folder}/new`, text);
    renameSync(`${folder}/new`, `${folder}/${key}`);
  },
};
/** @type {any} */
const options = {
  token,
  storage: files,
  onForeignMove: (/** @type {any} */ { seq }) => say({ foreign: seq }),
};
if (platform === "react_native") {
  await import("./react_native.mjs");
  options.crypto = webcrypto;
  for (const [name, call] of Object.entries(files))
    files[name] = (...given) => sleep(3 * Math.random()).then(() => call(...given));
}

const client = new Client(url, options);
const ways = {
  join: () => client.join({ invite_code: argument }),
  quick_match: () => client.quickMatch(argument),
  game: () => client.game(argument),
};
const game = await ways[/** @type {keyof typeof ways} */ (way)]();
say({ seated: game.id });
const outcome = await game.play(({ you }) => {
  if (!you || asked.skips-- > 0) return void say({ skipped: true });
  const { body, choose } = any(you.actions);
  return { ...body, ...Object.fromEntries(Object.entries(choose).map(([name, all]) => [name, any(all)])) };
});
const proof = outcome === "unseated" ? null : await game.proof({ statement: "Zoë’s" });
say({ outcome, id: game.id, sealed_deal: game.sealedDeal, receipts: game.receipts, proof });
