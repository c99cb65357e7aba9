// @ts-check
// Run by test_library.py, which names a real server in SERVER.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../../clients/javascript/src/index.js";

/** @import { LiveGame, Schemas } from "../../clients/javascript/src/index.js" */
/** @import { TestContext } from "node:test" */

const url = process.env.SERVER ?? "";
const realFetch = fetch;

/** @param {ConstructorParameters<typeof Client>[1]} [options] */
async function player(options) {
  const client = new Client(url, options);
  await client.signUp("Player");
  return client;
}

/** @param {Schemas["OptionsInput"]} [options] @param {Client} [given] the host */
async function table(options, given) {
  const [host, guest] = [given ?? (await player()), await player()];
  const game = await host.createGame({ options });
  const invitation = { invite_code: game.view?.invite_code ?? "" };
  return { host, guest, game, invitation, other: await guest.join(invitation) };
}

/** @param {TestContext} t @param {LiveGame} game */
function following(t, game) {
  const stop = new AbortController();
  const done = game.follow({ signal: stop.signal });
  t.after(() => {
    stop.abort();
    return done;
  });
}

/** @param {LiveGame} game */
function firstUpdateOf(game) {
  const stop = new AbortController();
  return game.follow({ signal: stop.signal, onChange: () => stop.abort() });
}

/** @param {() => unknown} condition */
async function until(condition) {
  for (const endMs = Date.now() + 30_000; !condition(); await sleep(10))
    assert.ok(Date.now() < endMs, `gave up waiting for ${condition}`);
}

/** @param {LiveGame} game @param {string} type @returns {any[]} */
const dataOf = (game, type) => game.events.filter((event) => event.type === type).map((event) => event.data);

function storage(items = new Map()) {
  return {
    items,
    getItem: (/** @type {string} */ key) => items.get(key) ?? null,
    setItem: items.set.bind(items),
    removeItem: items.delete.bind(items),
  };
}

test("a lost reply, a proxy's error and a portal's page make one game", async (t) => {
  const client = await player();
  const faults = [
    () => Promise.reject(new TypeError()),
    () => new Response("", { status: 502 }),
    () => new Response("<html>"),
  ];
  const ids = new Set();
  t.mock.method(globalThis, "fetch", async (/** @type {Parameters<typeof fetch>} */ ...request) => {
    ids.add((await (await realFetch(...request)).json()).view.id);
    return faults.shift()?.() ?? realFetch(...request);
  });
  const { view } = await client.post("/v1/games", {});
  assert.deepEqual([faults, [...ids]], [[], [view.id]]);
});

test("a refusal is not sent again, and nor is a request that must wait too long", async (t) => {
  const client = await player();
  const { mock } = t.mock.method(globalThis, "fetch");
  await assert.rejects(client.post("/v1/games", { max_players: 9 }), { code: "invalid_request" });
  mock.mockImplementation(async () => new Response("", { status: 429, headers: { "Retry-After": "60" } }));
  await assert.rejects(client.get("/v1/me"), { status: 429, retryAfterMs: 60_000 });
  assert.equal(mock.callCount(), 2);
  mock.mockImplementation(() => Promise.reject(new TypeError()));
  await assert.rejects(new Client(url, { retryMs: 50 }).get("/v1/me"), { code: "unavailable" });
  assert.throws(() => new Client("localhost:8000"), /must begin with http/);
});

test("an overloaded server, and one that has had too many heavy reads, get the rest they ask", async (t) => {
  const { host, game } = await table();
  const { mock } = t.mock.method(globalThis, "fetch");
  /** @type {[number, string, () => Promise<unknown>][]} */
  const cases = [
    [429, "rate_limited", () => host.get(game.path, { at: 1 })],
    [503, "unavailable", () => game.post("start")],
    [503, "unavailable", () => firstUpdateOf(host.game(game.id))],
  ];
  for (const [status, code, request] of cases) {
    mock.mockImplementationOnce(async () =>
      Response.json({ code }, { status, headers: { "Retry-After": "1" } }),
    );
    const [calls, beganMs] = [mock.callCount(), performance.now()];
    await request();
    assert.ok(performance.now() - beganMs >= 990, code);
    assert.equal(mock.callCount() - calls, 2);
  }
});

test("a stream whose read never settles, even when aborted, is replaced", async (t) => {
  const { host, game } = await table();
  const { mock } = t.mock.method(globalThis, "fetch");
  mock.mockImplementationOnce(async () => new Response(new ReadableStream()));
  const again = new Client(url, { token: host.token, heartbeatMs: 1_000 }).game(game.id);
  await firstUpdateOf(again);
  assert.equal(again.events.length, 3);
});

test("a follower is told who is connected", async (t) => {
  const { game, other } = await table();
  const stop = new AbortController();
  t.after(() => stop.abort());
  game.follow({ signal: stop.signal, presence: true });
  await until(() => `${game.present}` === "0");
  following(t, other);
  await until(() => `${game.present}` === "0,1");
});

test("an answer that vanishes is sent again with the same think_ms", async (t) => {
  const { game } = await table({ grace_ms: 2_000 });
  await game.post("start", { first_seat: 0 });
  await until(() => (game.timeLeftMs ?? Infinity) < 59_900);
  const { mock } = t.mock.method(globalThis, "fetch");
  mock.mockImplementationOnce(() => new Promise(() => {}));
  await game.act({ type: "draw", prompt: game.view?.prompt?.id ?? 0 });
  const [lost, sent] = mock.calls.map((call) => JSON.parse(`${call.arguments[1]?.body}`));
  assert.deepEqual(lost, sent);
  assert.ok(sent.think_ms >= 50);
  assert.equal(dataOf(game, "card_drawn")[0].think_ms, sent.think_ms);
});

test("a prompt that comes late has its time back only where there is grace", async () => {
  for (const grace_ms of [0, 2_000]) {
    const { host, game } = await table({ grace_ms });
    const update = await host.post(`${game.path}/start`);
    await sleep(300);
    await game.take(update);
    assert.equal((game.timeLeftMs ?? 0) > 59_800, grace_ms > 0);
  }
});

test("any change to an update is found, and none of it is taken", async () => {
  const { host, game } = await table();
  const update = await host.post(`${game.path}/start`);
  const other = await host.post("/v1/games", {});
  /** @type {((update: any) => unknown)[]} */
  const forgeries = [
    ({ events }) => events[3].data.first_seat++,
    ({ events }) => events[4].secret.data.cards.push("nope"),
    ({ events }) => events.splice(5, 1),
    ({ events }) => events.pop(),
    ({ receipt }) => Object.assign(receipt, { signature: other.receipt.signature }),
    ({ receipt }) => Object.assign(receipt, { key_id: "0".repeat(16) }),
    ({ receipt }) => Object.assign(receipt, other.receipt, { seq: receipt.seq }),
  ];
  for (const forge of forgeries) {
    const forged = structuredClone(update);
    forge(forged);
    await assert.rejects(game.take(forged), { code: "bad_chain" }, `${forge}`);
  }
  assert.equal(game.events.length, 2);
  await game.take(update);
  assert.deepEqual([game.checked, game.receipts], ["signatures", [update.receipt]]);
  const wary = new Client(url, { token: host.token, signingKeys: [] });
  await assert.rejects(wary.game(game.id).follow(), { code: "bad_chain" });
});

test("updates may come in any order, and twice", async () => {
  const { host, game } = await table();
  const early = await host.get(`${game.path}/events`);
  const whole = await host.post(`${game.path}/start`);
  const beyondAGap = await host.get(`${game.path}/events`, { after: 5 });
  await Promise.all([beyondAGap, whole, early, whole].map((update) => game.take(update)));
  assert.deepEqual([game.events, game.view], [whole.events, whole.view]);
});

test("when the history changes, the game starts afresh and the old receipt is kept", async (t) => {
  const { host, game } = await table();
  const lost = { ...game.receipts[0], hash: "0".repeat(64) };
  game.events[1].hash = lost.hash;
  host.receipts.set(game.id, [lost]);
  following(t, game);
  await until(() => dataOf(game, "player_joined").length);
  assert.deepEqual([game.receipts.length, game.receipts[0]], [2, lost]);
});

test("a sealed seed is revealed after a restart", async (t) => {
  const kept = storage();
  const { host, game, other } = await table({ ready_check: true }, await player({ storage: kept }));
  await game.post("start");
  following(t, new Client(url, { token: host.token, storage: kept }).game(game.id));
  following(t, other);
  await until(() => other.view?.status === "playing");
  assert.equal(dataOf(other, "seed_revealed").length, 2);
  const elsewhere = new Client(url, { token: host.token }).game(game.id);
  await firstUpdateOf(elsewhere);
  assert.deepEqual([other.sealedDeal, elsewhere.sealedDeal], [true, false]);
});

test("a device that lacks the sealed seed seals its own, even if its storage is full", async (t) => {
  const { host, game, other } = await table({ ready_check: true });
  const full = { ...storage(), setItem: () => assert.fail("full") };
  const second = new Client(url, { token: host.token, storage: full }).game(game.id);
  following(t, second);
  following(t, other);
  await until(() => dataOf(second, "seed_sealed").length);
  await second.post("start");
  await until(() => second.view?.status === "playing");
});

test("after a failed check the next seed takes over", async (t) => {
  const { guest, game, invitation } = await table({ ready_check: true, choice_ms: 3_000 });
  following(t, game);
  await game.post("start");
  await until(() => dataOf(game, "ready_check_failed").length);
  following(t, await guest.join(invitation));
  await game.post("start");
  await until(() => game.view?.status === "playing");
  const seeds = dataOf(game, "seed_revealed").map((data) => data.seed);
  assert.deepEqual([new Set(seeds).size, dataOf(game, "seed_sealed")], [3, []]);
});

test("a seed is shown to one check only", async () => {
  const { seeds } = new Client(url);
  const { seed_hash = "" } = await seeds.fresh({ ready_check: true });
  const body = await seeds.reveal(seed_hash, "a check");
  assert.ok(body?.seed);
  assert.deepEqual(await seeds.reveal(seed_hash, "a check"), body);
  assert.equal(await seeds.reveal(seed_hash, "a rewritten check"), null);
});

test("storage keeps the latest thousand games' receipts", () => {
  const kept = storage();
  const { receipts } = new Client(url, { storage: kept });
  for (let count = 0; count <= 1_000; count++) receipts.set(`${count}`, []);
  assert.deepEqual([receipts.get("0"), receipts.get("1"), kept.items.size], [null, [], 1_001]);
});

test("a fault in the player's own code ends the play", async () => {
  const { game } = await table();
  await game.post("start", { first_seat: 0 });
  await assert.rejects(
    game.play(() => assert.fail("mine")),
    /mine/,
  );
  await assert.rejects(
    game.play(({ prompt }) => ({ type: "nope", prompt: prompt?.id ?? 0 })),
    { code: "illegal_action" },
  );
});

test("events are told with names, cards that are shown, and the formats given", async () => {
  const { host, game } = await table();
  await game.post("start", { first_seat: 1 });
  const [catalogue, view] = [await host.catalogue(), await host.get(game.path)];
  view.players[1].name = "{seat:seat} $&";
  const told = game.events.map((event) => catalogue.tell(event, view));
  assert.match(told[2], /^\{seat:seat\} \$& takes seat 1 and adds the seed \w{8}…\.$/);
  assert.match(told[4], /^Player is dealt .*Defuse/);
  assert.equal(told[5], "{seat:seat} $& is dealt 8 cards.");
  assert.deepEqual(catalogue.parts(game.events[5], view, { player: (id) => ({ id }) })[0], {
    id: view.players[1].player_id,
  });
  assert.equal(catalogue.explain({ code: "too_late", message: "" }), catalogue.errors.get("too_late"));
  assert.equal(catalogue.explain({ code: "new_code", message: "Its own words." }), "Its own words.");
});
