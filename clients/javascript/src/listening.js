// @ts-check
// A game's news: from its stream, or by long polls where a stream does not get through.

import { Problem } from "./problem.js";
import { backoffMs, linkedTo, pause } from "./waiting.js";

/** @import { Connection } from "./connection.js" */
/** @import { Message } from "./stream.js" */
/** @typedef {{cursor: () => {after: number, after_hash?: string}, presence?: boolean, signal: AbortSignal}} Options */

// A stream's first message comes at once, unless the platform's fetch or a proxy holds it back.
const FIRST_MESSAGE_MS = 1_200;
const MAX_FAILED_STREAMS = 2;
// Short, because the end of a poll is the only sign that the line is alive.
const POLL_MS = 5_000;

/**
 * Hands each message to `receive` until `signal` aborts. While the stream has said nothing, polls run beside it.
 * @param {Connection} client @param {string} path @param {Options} options
 * @param {(message: Message) => Promise<void>} receive
 */
export async function listen(client, path, { cursor, presence, signal }, receive) {
  const [stream, polls] = [linkedTo(signal), linkedTo(signal)];
  let pollsWork = false;
  const streaming = async () => {
    const query = () => ({ ...cursor(), presence });
    let failures = 0;
    for await (const message of client.stream(`${path}/stream`, { query, signal: stream.signal })) {
      if (message.event !== "disconnected") polls.abort();
      if (polls.signal.aborted || !pollsWork) await receive(message);
      else if (++failures === MAX_FAILED_STREAMS) return;
    }
  };
  const polling = async () => {
    if (client.canStream) await pause(FIRST_MESSAGE_MS, polls.signal);
    for await (const message of polled(client, path, { cursor, presence, signal: polls.signal })) {
      pollsWork = message.event !== "disconnected";
      await receive(message);
    }
  };
  /** @param {any} error */
  const unlessPolled = (error) => (error.code === "cannot_stream" ? null : Promise.reject(error));
  try {
    await Promise.all([streaming().catch(unlessPolled), polling()]);
  } finally {
    stream.abort();
    polls.abort();
  }
}

/**
 * Gives by long polls the messages that a stream would.
 * @param {Connection} client @param {string} path @param {Options} options @returns {AsyncGenerator<Message>}
 */
async function* polled(client, path, { cursor, presence, signal }) {
  for (let [wait_ms, retries] = [0, 0]; !signal.aborted; ) {
    try {
      const options = { timeoutMs: wait_ms + POLL_MS, retryMs: 0, signal };
      const query = { ...cursor(), wait_ms };
      yield { event: "update", data: await client.request("GET", `${path}/events`, { ...options, query }) };
      if (presence)
        yield { event: "presence", data: await client.request("GET", `${path}/presence`, options) };
      [wait_ms, retries] = [POLL_MS, 0];
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Problem && (error.transient || error.code === "internal_error"))) throw error;
      yield { event: "disconnected", data: null };
      await pause(backoffMs(retries++, error.retryAfterMs), signal);
      wait_ms = 0;
    }
  }
}
