// @ts-check
// Makes Node as bare as React Native: React Native's own fetch, which gives only whole bodies, and no crypto.

import { request } from "node:http";
import { createRequire } from "node:module";

/** The part of XMLHttpRequest that whatwg-fetch uses. */
class XMLHttpRequest {
  /** @type {Record<string, () => void>} */
  #on = /** @type {any} */ (this);
  /** @type {any} */
  #request;

  /** @param {string} method @param {string} url */
  open(method, url) {
    this.#request = request(url, { method }).on("error", () => this.#on.onerror());
  }

  /** @param {string} name @param {string} value */
  setRequestHeader(name, value) {
    this.#request.setHeader(name, value);
  }

  /** @param {string | null} body */
  send(body) {
    this.#request.end(body ?? undefined).on("response", async (/** @type {any} */ response) => {
      const chunks = await response.toArray().catch(() => null);
      if (!chunks) return this.#on.onerror();
      const headers = Object.entries(response.headers).map((pair) => pair.join(": "));
      Object.assign(this, {
        status: response.statusCode,
        responseText: Buffer.concat(chunks).toString(),
        getAllResponseHeaders: () => headers.join("\r\n"),
      });
      this.#on.onload();
    });
  }

  abort() {
    this.#request.destroy();
  }
}

const polyfill = createRequire(new URL("../../clients/javascript/", import.meta.url))("whatwg-fetch");
for (const name of ["crypto", "TextDecoder", "ReadableStream", "structuredClone"])
  Reflect.deleteProperty(globalThis, name);
Reflect.deleteProperty(AbortSignal, "timeout");
for (const [name, value] of Object.entries({ ...polyfill, XMLHttpRequest }))
  Object.defineProperty(globalThis, name, { value });
