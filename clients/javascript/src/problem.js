// @ts-check
/** @import { Schemas, Update } from "./types.js" */

/**
 * An error reply, or a fault that the library found. Branch on `code`. The library's own are `unavailable`,
 * with no `status`, when it gives up on a request, `bad_chain` and `cannot_stream`.
 */
export class Problem extends Error {
  name = "Problem";
  /** @type {string | undefined} */ code;
  /** @type {number | undefined} */ status;
  /** @type {string | undefined} */ request_id;
  /** @type {Schemas["FieldError"][] | null | undefined} */ errors;
  /** @type {number | null | undefined} */ late_by_ms;
  /** @type {Update | null | undefined} */ update;
  /** How long the server asked to be left alone. */
  retryAfterMs = 0;

  /** @param {{detail: string, [field: string]: unknown}} body @param {ErrorOptions} [options] */
  constructor(body, options) {
    super(body.detail, options);
    this.detail = body.detail;
    Object.assign(this, body);
  }

  /** Whether the same request may succeed later. */
  get transient() {
    return [429, 502, 503, 504].includes(this.status ?? 0) || this.code === "unavailable";
  }
}

/** A proxy's error page has no JSON in it. @param {Response} response */
export async function problemOf(response) {
  const { status, headers } = response;
  const body = await response.json().catch(() => null);
  const retryAfterMs = 1_000 * (Number(headers.get("Retry-After")) || 0);
  return new Problem({ detail: `The server answered ${status}.`, ...body, status, retryAfterMs });
}
