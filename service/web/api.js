// The client library, set up for this page.

import { Client } from "./client/index.js";
import { forget } from "./session.js";

export { gamePath } from "./client/game.js";
export { Problem, isOver } from "./client/index.js";
export { pause } from "./client/waiting.js";

const RETRY_MS = 15_000;
const MANY_CAUSES = new Set(["invalid_request", "not_found", "forbidden", "limit_reached", "illegal_action"]);

function storage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

/** The API, as one account or as nobody. */
export function client(who) {
  const onUnauthenticated = () => forget(who?.token);
  return new Client("", { token: who?.token, storage: storage(), retryMs: RETRY_MS, onUnauthenticated });
}

/** The server's words for cards, events and errors, once `loadCatalogue` has fetched them. */
export let catalogue = null;

export async function loadCatalogue() {
  catalogue ??= await client().catalogue();
}

/** A Problem in a player's words. Where a code covers many causes, the server's own follow. */
export function explain(problem) {
  const wording = catalogue?.explain(problem) ?? problem.detail;
  const cause = problem.errors?.[0]?.detail ?? problem.detail;
  return MANY_CAUSES.has(problem.code) && cause !== wording ? `${wording} ${cause}` : wording;
}
