// Requests. Each is safe to send twice, so one whose outcome is unknown is sent again unchanged.

import { forget } from "./session.js";

const ATTEMPTS = 8;
const TIMEOUT_MS = 10_000;
const UNKNOWN_OUTCOME = new Set([502, 503, 504]);

export class Problem extends Error {
  constructor(body) {
    super(body.detail);
    Object.assign(this, body);
  }
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const backoffMs = (failures) => Math.min(250 * 2 ** failures, 4_000) * (0.75 + Math.random() / 2);
export const gamePath = (id) => `/v1/games/${encodeURIComponent(id)}`;
export const authorization = (who) => (who ? { Authorization: `Bearer ${who.token}` } : {});

export function randomHex(bytes) {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A body with this browser's own randomness for the shuffle. Retries send the same one. */
export const withSeed = (body) => ({ ...body, seed: randomHex(32) });

/** Posts to a `/join` or `/rematch`. Someone who comes back to a table keeps the seed they first brought. */
export async function takeSeat(api, path, body) {
  try {
    return await api.post(path, withSeed(body));
  } catch (error) {
    if (error.code !== "already_seeded") throw error;
    return api.post(path, body);
  }
}

export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export async function problemOf(response) {
  const body = await response.json().catch(() => null);
  return new Problem({ detail: `The server answered ${response.status}.`, ...body, status: response.status });
}

/** The API, as one account or as nobody. */
export function client(who) {
  return {
    get: (path, query) => send(who, "GET", withQuery(path, query)),
    text: (path) => send(who, "GET", path, undefined, {}, String),
    post: (path, body) => send(who, "POST", path, body),
    create: (path, body) => send(who, "POST", path, body, { "Idempotency-Key": randomHex(16) }),
    patch: (path, body) => send(who, "PATCH", path, body),
    delete: (path) => send(who, "DELETE", path),
  };
}

async function send(who, method, path, body, extra = {}, parse = JSON.parse) {
  const headers = { ...authorization(who), ...(body && { "Content-Type": "application/json" }), ...extra };
  const request = { method, headers, body: JSON.stringify(body), cache: "no-store" };
  for (let failures = 0; failures < ATTEMPTS; failures++) {
    if (failures) await pause(backoffMs(failures - 1));
    let response;
    try {
      response = await fetch(path, { ...request, signal: AbortSignal.timeout(TIMEOUT_MS) });
      if (response.ok) return response.status === 204 ? null : parse(await response.text());
    } catch {
      continue;
    }
    if (UNKNOWN_OUTCOME.has(response.status)) continue;
    if (response.status === 401) forget(who?.token);
    throw await problemOf(response);
  }
  throw new Problem({ code: "unavailable", detail: "The server cannot be reached. Try again in a moment." });
}
