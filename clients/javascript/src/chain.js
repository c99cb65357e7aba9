// @ts-check
// Checks during play that events are the ones that the server signed. docs/record.md has the format.

import { bytesOf, canHash, canonical, sha256 } from "./hashing.js";
import { Problem } from "./problem.js";

/** @import { Client } from "./client.js" */
/** @import { WebCrypto } from "./hashing.js" */
/** @import { GameEvent, Receipt, Schemas } from "./types.js" */
/** @typedef {"signatures" | "hashes" | "nothing"} Checked */
/** @typedef {Pick<Schemas["SigningKey"], "key_id" | "public_key">} SigningKey */

/** @param {string} detail */
export const badChain = (detail) => new Problem({ code: "bad_chain", detail });

/**
 * Throws unless `events` lead from the hash `prev` to a receipt that the server signed for this game.
 * @param {Client} client @param {string} game_id @param {string | null} prev @param {GameEvent[]} events @param {Receipt} receipt
 * @returns {Promise<Checked>} how much this platform could check
 */
export async function checkChain(client, game_id, prev, events, receipt) {
  const { crypto } = client;
  if (!canHash(crypto)) return "nothing";
  for (const { seq, type, v, at_ms, data, secret, sealed, hash } of events) {
    if (secret && (await sha256(crypto, canonical(secret))) !== sealed)
      throw badChain(`The secret of event ${seq} is not the sealed one.`);
    prev = await sha256(crypto, canonical({ game_id, prev, seq, type, v, at_ms, data, sealed }));
    if (prev !== hash) throw badChain(`Event ${seq} does not follow from the one before it.`);
  }
  if (receipt.kind !== "ninelives-receipt/1" || receipt.game_id !== game_id || receipt.hash !== prev)
    throw badChain(`The receipt for event ${receipt.seq} is for other events than these.`);
  return checkSignature(crypto, receipt, await client.signingKey(receipt.key_id));
}

/** @param {WebCrypto} crypto @param {Receipt} receipt @param {SigningKey | undefined} known @returns {Promise<Checked>} */
async function checkSignature(crypto, { signature, ...signed }, known) {
  if (!known) throw badChain(`The receipt for event ${signed.seq} is signed by an unknown key.`);
  try {
    const key = await crypto.subtle.importKey("raw", bytesOf(known.public_key), "Ed25519", false, ["verify"]);
    const message = new TextEncoder().encode(canonical(signed));
    if (await crypto.subtle.verify("Ed25519", key, bytesOf(signature), message)) return "signatures";
  } catch (error) {
    // Older browsers have SHA-256 but not Ed25519.
    if (/** @type {Error} */ (error)?.name === "NotSupportedError") return "hashes";
  }
  throw badChain(`The signature on the receipt for event ${signed.seq} is not the server's.`);
}

/**
 * The receipts worth keeping: the latest, and every earlier one that these events do not bear out.
 * @param {Receipt[]} kept @param {GameEvent[]} events @param {Receipt} latest
 */
export const worthKeeping = (kept, events, latest) => [
  ...kept.filter(({ seq, hash }) => events[seq - 1]?.hash !== hash),
  latest,
];
