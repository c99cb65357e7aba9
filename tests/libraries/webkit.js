// @ts-check
// What test_webkit.py runs in the page.

/** Makes a game and one move in it, or plays the given game to its end. @param {string} token @param {string | null} id */
// biome-ignore lint/correctness/noUnusedVariables: the test calls it
async function visit(token, id) {
  const served = "/assets/client/index.js";
  /** @type {typeof import("ninelives-client")} */
  const { Client } = await import(served);
  /** @type {(string | null)[]} */
  const encodings = [];
  let streamed = 0;
  const client = new Client("", {
    token,
    async fetch(url, request) {
      const response = await fetch(url, request);
      if (`${url}`.includes("/stream")) encodings.push(response.headers.get("Content-Encoding"));
      return response;
    },
  });
  const stream = client.stream.bind(client);
  client.stream = async function* (...given) {
    for await (const message of stream(...given)) {
      if (message.event === "update") streamed++;
      yield message;
    }
  };
  const game = id ? client.game(id) : await client.createGame();
  if (!id) {
    await game.post("bots");
    await game.post("start", { first_seat: 0 });
  }
  const stop = new AbortController();
  let moves = 0;
  const outcome = await game.play(
    ({ you }) => {
      if (!you || (!id && moves++ > 0)) return void stop.abort();
      const { body, choose } = you.actions.find(({ body }) => body.type === "play") ?? you.actions[0];
      return { ...body, ...Object.fromEntries(Object.entries(choose).map(([name, all]) => [name, all[0]])) };
    },
    { signal: stop.signal },
  );
  const { checked, sealedDeal, foreignMoves } = game;
  const keyIsInStorage = Object.keys(localStorage).some((name) => name.startsWith("ninelives.keys"));
  const found = { checked, sealedDeal, foreign: foreignMoves.length, streamed, keyIsInStorage };
  return { id: game.id, outcome, encodings, ...found };
}
