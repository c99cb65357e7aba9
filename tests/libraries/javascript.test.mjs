// @ts-check
// What only the JavaScript library does, and its guards. test_javascript.py runs this, and names a real server
// in SERVER. What both libraries must come through is in test_scenarios.py.

import assert from "node:assert/strict";
import { suite, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PromptClock } from "../../clients/javascript/src/clock.js";
import { Client } from "../../clients/javascript/src/index.js";
import { DeviceKeys } from "../../clients/javascript/src/keys.js";

/** @import { LiveGame, Schemas } from "../../clients/javascript/src/index.js" */
/** @import { TestContext } from "node:test" */
/** @typedef {ConstructorParameters<typeof Client>[1]} Options */

const url = process.env.SERVER ?? "";

/** @param {Options} [options] */
async function player(options) {
  const client = new Client(url, options);
  await client.signUp("Player");
  return client;
}

/** Two seats and no ready check, so that `start` deals. @param {Schemas["OptionsInput"]} [options] @param {Options} [hosts] */
async function table(options, hosts) {
  const [host, guest] = await Promise.all([player(hosts), player()]);
  const game = await host.createGame({ options: { ready_check: false, ...options } });
  return { host, game, other: await guest.join({ invite_code: game.view?.invite_code ?? "" }) };
}

/** A fetch that notes each request, and answers the next ones with `faults`. */
function line() {
  /** @type {((real: () => Promise<Response>) => any)[]} */
  const faults = [];
  /** @type {RequestInit[]} */
  const sent = [];
  /** @type {typeof fetch} */
  const faulty = async (address, request) => {
    const real = () => fetch(address, request);
    sent.push(request ?? {});
    return (faults.shift() ?? real)(real);
  };
  return { faults, sent, fetch: faulty };
}

/** @param {TestContext} t @param {LiveGame} game @param {boolean} [presence] */
function following(t, game, presence) {
  const stop = new AbortController();
  const done = game.follow({ signal: stop.signal, presence });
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
  for (const endMs = Date.now() + 30_000; !(await condition()); await sleep(20))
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

suite("the library", { concurrency: true }, () => {
  test("a proxy's error and a portal's page make one game", async () => {
    const { faults, fetch } = line();
    const [client, ids] = [await player({ fetch }), new Set()];
    for (const reply of [new Response("", { status: 502 }), new Response("<html>")])
      faults.push(async (real) => ids.add((await (await real()).json()).view.id) && reply);
    const { view } = await client.post("/v1/games", {});
    assert.deepEqual([faults, [...ids]], [[], [view.id]]);
  });

  test("a refusal is not sent again, and nor is a request that must wait too long", async () => {
    const { faults, sent, fetch } = line();
    const client = await player({ fetch });
    await assert.rejects(client.post("/v1/games", { max_players: 9 }), { code: "invalid_request" });
    faults.push(() => new Response("", { status: 429, headers: { "Retry-After": "60" } }));
    await assert.rejects(client.get("/v1/me"), { status: 429, retryAfterMs: 60_000 });
    assert.equal(sent.length, 3);
    const offline = new Client(url, { retryMs: 50, fetch: () => Promise.reject(new TypeError()) });
    await assert.rejects(offline.get("/v1/me"), { code: "unavailable" });
  });

  test("what is missing or wrong is named, with what to install", async () => {
    /** @type {any} */
    const lacking = {};
    assert.throws(() => new Client("localhost:8000"), /must begin with http/);
    assert.throws(() => new Client(url, { crypto: lacking }), /install react-native-quick-crypto/);
    assert.throws(() => new Client(url, { storage: lacking }), /install @react-native-async-storage/);
    const client = Object.assign(new Client(url), { canStream: false });
    await assert.rejects(client.stream("/v1/me/stream").next(), /expo\/fetch/);
  });

  test("a request and a stream give the server the rest that it asks", async () => {
    const { faults, sent, fetch } = line();
    const { host, game } = await table({}, { fetch });
    for (const request of [() => host.get(game.path), () => firstUpdateOf(host.game(game.id))]) {
      faults.push(() => Response.json({}, { status: 503, headers: { "Retry-After": "0.3" } }));
      const [before, beganMs] = [sent.length, performance.now()];
      await request();
      assert.ok(performance.now() - beganMs >= 290 && sent.length - before >= 2);
    }
  });

  test("a stream whose read never settles, even when aborted, is replaced", async () => {
    const { faults, fetch } = line();
    const host = await player({ fetch, heartbeatMs: 1_000 });
    faults.push(() => new Response(new ReadableStream()));
    const { path } = await (await player()).createGame({ visibility: "public" });
    const events = [];
    for await (const { event } of host.stream(`${path}/stream`)) if (events.push(event) > 1) break;
    assert.deepEqual(events, ["disconnected", "update"]);
  });

  test("a game is polled when something holds its stream back", async () => {
    const { host, game } = await table();
    /** @type {typeof fetch} */
    const buffering = async (...request) => new Response(await (await fetch(...request)).text());
    const again = new Client(url, { token: host.token, fetch: buffering }).game(game.id);
    await firstUpdateOf(again);
    assert.equal(again.events.length, 3);
  });

  test("a follower is told who is connected", async (t) => {
    const { game, other } = await table();
    following(t, game, true);
    await until(() => `${game.present}` === "0");
    following(t, other);
    await until(() => `${game.present}` === "0,1");
  });

  test("a page that is put away shows quick match no life, until its player is back", async (t) => {
    const { sent, fetch } = line();
    const terms = { options: { nope_ms: 100_000 + Math.floor(Math.random() * 500_000) } };
    let isHere = true;
    const game = await (await player({ fetch, inUse: () => isHere })).quickMatch(terms);
    const before = sent.length;
    following(t, game);
    await until(() => sent.length > before);
    isHere = false;
    await until(() => sent.every(({ signal }) => signal?.aborted));
    const [asked, other] = [sent.length, await (await player()).quickMatch(terms)];
    following(t, other);
    await until(() => `${(other.view?.ready_check ?? other.view?.check_in)?.waiting_for}` === "0");
    assert.equal(sent.length, asked);
    isHere = true;
    await until(() => game.view?.status === "playing");
  });

  test("an answer that vanishes is sent again unchanged", async () => {
    const { faults, sent, fetch } = line();
    const { game } = await table({}, { fetch });
    await game.post("start", { first_seat: 0 });
    await sleep(50);
    faults.push(() => new Promise(() => {}));
    const before = sent.length;
    await game.act({ type: "draw", prompt: game.view?.prompt?.id ?? 0 });
    const [lost, ...again] = sent.slice(before).map(({ body }) => JSON.parse(`${body}`));
    assert.deepEqual(lost, again.at(-1));
    assert.ok(lost.think_ms >= 45);
    assert.equal(dataOf(game, "card_drawn")[0].think_ms, lost.think_ms);
  });

  for (const opens of [true, false]) {
    test(`a move ${opens ? "waits for a key that is slow" : "goes without a key that never comes"}`, async () => {
      const { sent, fetch } = line();
      let open = () => {};
      const opened = new Promise((resolve) => (open = () => resolve(null)));
      const getItem = (/** @type {string} */ name) => (name.startsWith("ninelives.keys.") ? opened : null);
      const { game } = await table({}, { fetch, storage: { ...storage(), getItem } });
      await game.post("start", { first_seat: 0 });
      if (opens) setTimeout(open, 1_500);
      await game.act({ type: "draw", prompt: game.view?.prompt?.id ?? 0 });
      assert.equal("signed" in JSON.parse(`${sent.at(-1)?.body}`), opens);
    });
  }

  test("a key that the platform fails to make is made again", async () => {
    const { subtle } = crypto;
    let failures = 2;
    const flaky = new Proxy(subtle, {
      get: (_, name) =>
        name === "generateKey" && failures-- > 0 ? assert.fail : Reflect.get(subtle, name).bind(subtle),
    });
    const keys = new DeviceKeys({ subtle: flaky, getRandomValues: (bytes) => bytes });
    assert.equal((await keys.of("player"))?.public_key.length, 64);
  });

  test("a prompt that comes late has its time back, from up to half of the grace", () => {
    const secondsLeft = (/** @type {number} */ grace_ms) => {
      const clock = new PromptClock();
      /** @type {any} */
      const view = { status: "playing", options: { grace_ms }, server_time_ms: 3_000 };
      clock.show({ ...view, prompt: { id: 1, since_ms: 0, deadline_ms: 10_000 } });
      return Math.round((clock.leftMs() ?? 0) / 1_000);
    };
    assert.deepEqual([0, 2_000, 8_000].map(secondsLeft), [7, 8, 10]);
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

  test("a seed is sealed and revealed even if the storage is full", async (t) => {
    const full = { ...storage(), setItem: () => assert.fail("full") };
    const { host, game, other } = await table({ ready_check: true }, { storage: full });
    following(t, game);
    following(t, other);
    await game.post("start");
    await until(() => game.view?.status === "playing");
    const elsewhere = new Client(url, { token: host.token }).game(game.id);
    await firstUpdateOf(elsewhere);
    assert.deepEqual([game.sealedDeal, elsewhere.sealedDeal], [true, false]);
  });

  test("under rules version 2, a device that lacks the sealed seed seals its own", async (t) => {
    const host = await player();
    const { id } = await host.createGame({ rules_version: 2, options: { ready_check: true } });
    const second = new Client(url, { token: host.token }).game(id);
    following(t, second);
    await until(() => dataOf(second, "seed_sealed").length);
    await second.post("bots");
    await second.post("start");
    await until(() => second.sealedDeal);
  });

  test("a seed is shown to one check only", async () => {
    const { seeds } = new Client(url);
    const hash = await seeds.seal();
    const body = await seeds.reveal(hash, "a check");
    assert.ok(body?.seed);
    assert.deepEqual(await seeds.reveal(hash, "a check"), body);
    assert.equal(await seeds.reveal(hash, "a rewritten check"), null);
  });

  test("storage keeps the latest thousand games' receipts", async () => {
    const kept = storage();
    const { receipts } = new Client(url, { storage: kept });
    for (let count = 0; count <= 1_000; count++) await receipts.set(`${count}`, []);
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
});
