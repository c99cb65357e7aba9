// @ts-check
// The key with which this device signs a player's moves. Each player has their own, since records are
// public and one key would link two accounts.

import { bytesOf, canonical, hexOf } from "./hashing.js";
import { Saved } from "./saved.js";

/** @import { WebCrypto } from "./hashing.js" */
/** @import { Storage } from "./saved.js" */
/** @typedef {{privateKey: CryptoKey, public_key: string}} DeviceKey */

const ED25519 = { name: "Ed25519" };
// WebKit on Linux fails to make about one key in 150.
const TRIES = 5;

export class DeviceKeys {
  /** @type {Map<string, Promise<DeviceKey | null>>} */
  #keys = new Map();
  /** @type {Saved<{pkcs8: string, public_key: string}>} */
  #saved;
  #crypto;

  /** @param {WebCrypto} crypto @param {Storage} [storage] */
  constructor(crypto, storage) {
    this.#crypto = crypto;
    this.#saved = new Saved("keys", storage);
  }

  /** Finds or makes a player's key. Null where there is no Ed25519. @param {string} playerId */
  of(playerId) {
    const key = this.#keys.get(playerId) ?? this.#find(playerId).catch(() => null);
    this.#keys.set(playerId, key);
    return key;
  }

  /** Signs the canonical JSON of `message`. @param {DeviceKey} key @param {object} message */
  async sign({ privateKey }, message) {
    const bytes = new TextEncoder().encode(canonical(message));
    return hexOf(await this.#crypto.subtle.sign(ED25519, privateKey, bytes));
  }

  /** IndexedDB can keep a key that no script can export. Elsewhere it goes into the storage. @param {string} id */
  async #find(id) {
    const { subtle } = this.#crypto;
    let saved = await this.#saved.load(id);
    if (!saved) {
      const locked = await keptInIndexedDb(id, await this.#make(false)).catch(() => null);
      if (locked) return locked;
      const { privateKey, public_key } = await this.#make(true);
      const made = { pkcs8: hexOf(await subtle.exportKey("pkcs8", privateKey)), public_key };
      // Another client on this storage may have made one meanwhile.
      saved = (await this.#saved.load(id)) ?? made;
      await this.#saved.set(id, saved);
    }
    const privateKey = await subtle.importKey("pkcs8", bytesOf(saved.pkcs8), ED25519, false, ["sign"]);
    return { privateKey, public_key: saved.public_key };
  }

  /** @param {boolean} exportable @returns {Promise<DeviceKey>} */
  async #make(exportable) {
    const { subtle } = this.#crypto;
    for (let tried = 1; ; tried++) {
      try {
        const { privateKey, publicKey } = await subtle.generateKey(ED25519, exportable, ["sign", "verify"]);
        return { privateKey, public_key: hexOf(await subtle.exportKey("raw", publicKey)) };
      } catch (error) {
        if (tried === TRIES) throw error;
      }
    }
  }
}

/**
 * Gives the key that is kept under `id`, which is `fresh` unless there was one.
 * @param {string} id @param {DeviceKey} fresh @returns {Promise<DeviceKey | null>}
 */
async function keptInIndexedDb(id, fresh) {
  const opening = indexedDB.open("ninelives");
  opening.onupgradeneeded = () => opening.result.createObjectStore("keys");
  const database = await resultOf(opening);
  const keys = () => database.transaction("keys", "readwrite").objectStore("keys");
  try {
    // Unlike put, add fails if there is one, so two tabs agree.
    await resultOf(keys().add(fresh, id)).catch(() => {});
    return await resultOf(keys().get(id));
  } finally {
    database.close();
  }
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
