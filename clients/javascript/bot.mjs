// @ts-check
// A complete player, which moves at random: node bot.mjs SERVER_URL [INVITE_CODE]

import { Client } from "ninelives-client";

const [url, invite_code] = process.argv.slice(2);
const client = new Client(url ?? "http://127.0.0.1:8000");
await client.signUp("Example bot");

const game = await (invite_code ? client.join({ invite_code }) : client.createGame());
if (!invite_code) {
  await game.post("bots");
  await game.post("start");
}
console.log(`Playing ${game.path}`);

/** @template T @param {T[]} values */
const any = (values) => values[Math.floor(Math.random() * values.length)];

const outcome = await game.play(({ you }) => {
  if (!you) return;
  const { body, choose } = any(you.actions);
  const choices = Object.entries(choose).map(([name, values]) => [name, any([...values])]);
  return { ...body, ...Object.fromEntries(choices) };
});

console.log(
  { won: "I won.", lost: "I lost.", unseated: "I lost my seat.", cancelled: "Cancelled." }[
    outcome ?? "cancelled"
  ],
);
console.log(`Checked ${game.checked}. Keep this for \`ninelives verify --receipt\`:`);
console.log(JSON.stringify(game.receipts));
