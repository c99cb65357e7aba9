// The client library, set up for this page.

import { Client, Problem } from "./client/index.js";
import { forget } from "./session.js";
import { dateTime } from "./words.js";

export { gamePath } from "./client/game.js";
export { Problem, isOver } from "./client/index.js";
export { pause } from "./client/waiting.js";

const RETRY_MS = 15_000;
// A silent line then shows within four seconds.
const HEARTBEAT_MS = 1_500;
const FIELDS = {
  "/name": "A name needs 1 to 40 characters that show, on one line.",
  "/reason": "Write a reason, in 2,000 characters or fewer.",
  "/note": "Write a note, in 2,000 characters or fewer.",
};
const BAD_CHAIN = "The server sent moves that do not match what it signed, so they are not shown.";

export function storage(forThisTab = false) {
  try {
    return forThisTab ? sessionStorage : localStorage;
  } catch {
    return undefined;
  }
}

// The table tells of these itself, from `foreignMoves`.
const onForeignMove = () => {};

/** The API, as one account or as nobody. */
export function client(who, heartbeatMs = HEARTBEAT_MS) {
  const onUnauthenticated = () => who && forget(who.token);
  const options = { storage: storage(), retryMs: RETRY_MS, heartbeatMs, onUnauthenticated, onForeignMove };
  return new Client("", { token: who?.token, ...options });
}

/** The server's words for cards, events and errors, once `loadCatalogue` has fetched them. */
export let catalogue = null;

export async function loadCatalogue() {
  catalogue ??= await client().catalogue();
}

/** A refusal of the page's own, already in a player's words. */
export const refuse = (wording, status) => new Problem({ detail: wording, wording, status });

/** For `catch`: words a request's errors by their codes, where the page knows more than the catalogue. */
export const meaning = (wordings) => (error) => {
  throw Object.assign(error, { wording: wordings[error.code] });
};

/** A Problem in a player's words. */
export function explain(problem) {
  if (problem.wording) return problem.wording;
  if (problem.code === "bad_chain") return BAD_CHAIN;
  if (problem.code === "suspended") return suspension(problem);
  // The server's own words are for developers, but these say which limit it is.
  if (problem.code === "limit_reached") return problem.detail;
  if (problem.code === "unavailable" && !problem.status)
    return navigator.onLine ? "The server cannot be reached. Check your connection." : "You are offline. Try again once you are connected.";
  const usual = catalogue?.errors.get(problem.code) ?? "The server cannot be reached. Try again in a moment.";
  return FIELDS[problem.errors?.[0]?.pointer] ?? usual;
}

function suspension({ until_ms, reason }) {
  const span = until_ms == null ? "for good" : `until ${dateTime(until_ms)}`;
  return `You are suspended ${span}.${reason ? ` The reason given: ${reason}` : ""}`;
}
