// @ts-check
// Things that a sentence needs and its event does not bring, such as the name of a player who has left.

import { client, Problem } from "./api.js";
import { feed } from "./feed.js";
import { player, staff } from "./session.js";

/** @type {Map<string, any>} */
const found = new Map();

/**
 * Gives null until the reply has come, and then the feed fires `change`.
 * @param {string} path @param {number} [asOfMs] for something that changes: each time is looked up afresh
 */
export function lookUp(path, asOfMs) {
  const key = `${path} ${asOfMs}`;
  if (!found.has(key)) {
    found.set(key, null);
    client(staff.get() ?? player.get())
      .get(path)
      .then(
        (reply) => {
          found.set(key, reply);
          feed.dispatchEvent(new Event("change"));
        },
        (error) => {
          if (!(error instanceof Problem)) throw error;
          if (error.transient) found.delete(key);
        },
      );
  }
  return found.get(key);
}

addEventListener("account", () => found.clear());
