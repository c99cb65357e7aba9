// @ts-check
// Requests and streams that outlast a bad link.

import { randomHex } from "./hashing.js";
import { cryptoOf, uncached } from "./platform.js";
import { Problem, problemOf } from "./problem.js";
import { messagesAt, SILENCE } from "./stream.js";
import { backoffMs, linkedTo, pause, unlessAborted } from "./waiting.js";

/** @import { WebCrypto } from "./hashing.js" */
/** @import { Message } from "./stream.js" */
/** @import { BodyOf, Query, QueryOf, ReplyOf } from "./types.js" */

/**
 * @typedef {object} ConnectionOptions
 * @property {string} [token]
 * @property {WebCrypto} [crypto] For a platform that has no global one.
 * @property {typeof globalThis.fetch} [fetch] In place of the global one.
 * @property {number} [retryMs] How long to go on trying a request. 30 s by default.
 * @property {number} [heartbeatMs] 2 s by default. A stream is dead after two and a half of them.
 * @property {boolean} [compress] Whether to ask for compressed streams. True by default.
 * @property {() => void} [onUnauthenticated] Called when the server refuses the token.
 */

/**
 * @typedef {object} RequestOptions
 * @property {object} [body]
 * @property {Query} [query]
 * @property {string | null} [key] A POST's Idempotency-Key: a random one by default, and none if null.
 * @property {number} [timeoutMs]
 * @property {number} [retryMs]
 * @property {AbortSignal} [signal]
 * @property {(text: string) => any} [parse]
 */

const CANNOT_STREAM =
  "This platform's fetch cannot stream. Poll /v1/me/games, or pass one that can, such as expo/fetch, as `fetch`.";
const TIMEOUT_MS = 10_000;
const SILENT_HEARTBEATS = 2.5;
// A stream that breaks sooner than this after it opened is not opened again at once.
const STEADY_MS = 1_000;
// Browsers keep six connections to a host, and the stream had one.
const IDLE_CONNECTIONS = 5;
const PROBE_MS = 1_500;

export class Connection {
  /** False once a reply has shown that the platform's fetch gives only whole bodies, as React Native's does. */
  canStream = true;
  #options;
  /** @type {typeof globalThis.fetch} */
  #fetch = (...request) => (this.#options.fetch ?? fetch)(...request);

  /** @param {string} url the server's, or "" on a page that it serves @param {ConnectionOptions} [options] */
  constructor(url, { token, ...options } = {}) {
    // Found now, these would otherwise look like a server that cannot be reached.
    if (url && !/^(https?:\/)?\//i.test(url))
      throw new TypeError(`The URL must begin with http:// or https://: ${url}`);
    if (token && !/^[!-~]+$/.test(token)) throw new TypeError("A token has no spaces or accents.");
    this.url = url.replace(/\/+$/, "");
    this.token = token;
    this.crypto = cryptoOf(options.crypto);
    this.#options = options;
  }

  /** @template {string} P @param {P} path @param {QueryOf<P>} [query] @returns {Promise<ReplyOf<"get", P>>} */
  get(path, query) {
    const given = /** @type {Query | undefined} */ (query);
    return this.request("GET", path, { query: given, timeoutMs: TIMEOUT_MS + Number(given?.wait_ms ?? 0) });
  }

  /** @template {string} P @param {P} path @param {BodyOf<"post", P> & object} [body] @returns {Promise<ReplyOf<"post", P>>} */
  post(path, body) {
    return this.request("POST", path, { body });
  }

  /** @template {string} P @param {P} path @param {BodyOf<"patch", P> & object} body @returns {Promise<ReplyOf<"patch", P>>} */
  patch(path, body) {
    return this.request("PATCH", path, { body });
  }

  /** @template {string} P @param {P} path @returns {Promise<ReplyOf<"put", P>>} */
  put(path) {
    return this.request("PUT", path);
  }

  /** @template {string} P @param {P} path @returns {Promise<ReplyOf<"delete", P>>} */
  delete(path) {
    return this.request("DELETE", path);
  }

  /** The reply as it came, such as a record to save. @param {string} path @returns {Promise<string>} */
  text(path) {
    return this.request("GET", path, { parse: String });
  }

  /**
   * Sends a request. While its outcome is unknown, it is sent again unchanged, and given twice as long each time.
   * @param {string} method @param {string} path @param {RequestOptions} [options] @returns {Promise<any>}
   */
  async request(method, path, { body, query, timeoutMs = TIMEOUT_MS, parse = JSON.parse, ...options } = {}) {
    const { key = randomHex(this.crypto, 16), retryMs = this.#options.retryMs ?? 30_000 } = options;
    const headers = {
      ...this.#authorization(),
      ...(body && { "Content-Type": "application/json" }),
      ...(method === "POST" && key && { "Idempotency-Key": key }),
    };
    const [url, text] = [this.#address(path, query), JSON.stringify(body)];
    const untilMs = performance.now() + retryMs;
    for (let retries = 0; ; retries++) {
      const attempt = linkedTo(options.signal);
      const { signal } = attempt;
      // Unlike AbortSignal.timeout, this timer keeps Node running.
      const allowedMs = Math.min(timeoutMs * 2 ** retries, Math.max(timeoutMs, TIMEOUT_MS));
      const timer = setTimeout(() => attempt.abort(), allowedMs);
      let problem;
      try {
        const request = this.#fetch(url, { method, headers, body: text, ...uncached(), signal });
        const response = await unlessAborted(request, signal);
        if (response.status === 204) return null;
        if (response.ok) this.canStream = Boolean(response.body?.getReader);
        if (response.ok) return parse(await unlessAborted(response.text(), signal));
        problem = await unlessAborted(problemOf(response), signal);
      } catch (cause) {
        const detail = "The server cannot be reached. Try again in a moment.";
        problem = new Problem({ code: "unavailable", detail }, { cause });
      } finally {
        clearTimeout(timer);
        attempt.abort();
      }
      const waitMs = backoffMs(retries, problem.retryAfterMs);
      const givesUp = options.signal?.aborted || performance.now() + waitMs >= untilMs;
      if (!problem.transient || givesUp) throw this.#noted(problem);
      await pause(waitMs, options.signal);
    }
  }

  /**
   * A stream's messages, over as many connections as it takes, with the event `disconnected` between them.
   * It ends when `signal` aborts, and throws a Problem that reconnecting would not cure.
   * @param {string} path @param {{query?: () => Query, signal?: AbortSignal}} [options] `query` is asked each time
   * @returns {AsyncGenerator<Message>}
   */
  async *stream(path, { query, signal } = {}) {
    const { heartbeatMs = 2_000, compress = true } = this.#options;
    const silenceMs = heartbeatMs * SILENT_HEARTBEATS;
    for (let retries = 0; !signal?.aborted; retries++) {
      if (!this.canStream) throw new Problem({ code: "cannot_stream", detail: CANNOT_STREAM });
      const url = this.#address(path, { heartbeat_ms: heartbeatMs, compress, ...query?.() });
      let [openedMs, waitMs] = [Infinity, 0];
      try {
        for await (const message of messagesAt(this.#fetch, url, this.#authorization(), silenceMs, signal)) {
          if (message === SILENCE) {
            if (openedMs < Infinity) this.#spendIdleConnections();
            break;
          }
          openedMs = Math.min(openedMs, performance.now());
          yield message;
        }
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        if (!error.transient && error.code !== "internal_error") throw this.#noted(error);
        waitMs = error.retryAfterMs;
      }
      if (signal?.aborted) return;
      if (performance.now() - openedMs > STEADY_MS) retries = 0;
      yield { event: "disconnected", data: null };
      await pause(backoffMs(retries, waitMs), signal);
    }
  }

  /**
   * What silenced a stream, such as a change of network, has probably killed the idle connections too.
   * Left in the platform's pool, each would cost a request its whole timeout.
   */
  #spendIdleConnections() {
    for (let count = 0; count < IDLE_CONNECTIONS; count++) {
      this.request("GET", "/healthz", { timeoutMs: PROBE_MS, retryMs: 0 }).catch(() => {});
    }
  }

  /** @returns {Record<string, string>} */
  #authorization() {
    return this.token ? { Authorization: `Bearer ${this.token}` } : {};
  }

  /** @param {string} path @param {Query} [query] */
  #address(path, query = {}) {
    const given = Object.entries(query).flatMap(([name, value]) =>
      value == null ? [] : `${encodeURIComponent(name)}=${encodeURIComponent(value)}`,
    );
    return this.url + path + (given.length ? `${path.includes("?") ? "&" : "?"}${given.join("&")}` : "");
  }

  /** @param {Problem} problem */
  #noted(problem) {
    if (problem.status === 401) this.#options.onUnauthenticated?.();
    return problem;
  }
}
