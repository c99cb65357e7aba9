// @ts-check
// Server-sent events, read with fetch, which unlike EventSource can send a token and show a heartbeat.

import { uncached } from "./platform.js";
import { Problem, problemOf } from "./problem.js";
import { unlessAborted } from "./waiting.js";

/** @typedef {{event: string, data: any}} Message */

/** @type {Message} */
export const SILENCE = { event: "silence", data: null };

/**
 * One connection's messages. They end when it closes, breaks or with SILENCE after `silenceMs` of it.
 * @param {typeof globalThis.fetch} fetch
 * @param {string} url @param {Record<string, string>} headers @param {number} silenceMs
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Message>}
 */
export async function* messagesAt(fetch, url, headers, silenceMs, signal) {
  const line = new AbortController();
  const hangUp = () => line.abort();
  let silent = false;
  /** Only time spent waiting for the server counts as silence. @template T @param {Promise<T>} reading */
  const watched = (reading) => {
    const watchdog = setTimeout(() => {
      silent = true;
      hangUp();
    }, silenceMs);
    return unlessAborted(reading, line.signal).finally(() => clearTimeout(watchdog));
  };
  signal?.addEventListener("abort", hangUp);
  globalThis.addEventListener?.("offline", hangUp);
  try {
    const response = await watched(fetch(url, { headers, signal: line.signal, ...uncached() }));
    if (!response.ok) throw await watched(problemOf(response));
    if (!response.body?.getReader) return;
    const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
    let pending = "";
    for (let chunk = await watched(reader.read()); !chunk.done; chunk = await watched(reader.read())) {
      const blocks = (pending + decoder.decode(chunk.value, { stream: true })).split("\n\n");
      pending = blocks.pop() ?? "";
      for (const { event, data } of blocks.map(fieldsOf)) {
        if (event === "problem") throw new Problem(JSON.parse(data));
        if (data) yield { event, data: JSON.parse(data) };
      }
    }
  } catch (error) {
    // Anything but a Problem is a broken line, which ends the messages like a closed one.
    if (error instanceof Problem) throw error;
  } finally {
    signal?.removeEventListener("abort", hangUp);
    globalThis.removeEventListener?.("offline", hangUp);
    hangUp();
  }
  if (silent) yield SILENCE;
}

/** @param {string} block @returns {Record<string, string>} */
function fieldsOf(block) {
  return Object.fromEntries(block.split("\n").map((line) => line.split(/: (.*)/s, 2)));
}
