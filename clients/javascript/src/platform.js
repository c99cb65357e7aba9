// @ts-check
// What the library needs of its platform, and what to install where that is missing.

/** @import { WebCrypto } from "./hashing.js" */
/** @import { Storage } from "./saved.js" */

const GET_CRYPTO = "In React Native, install react-native-quick-crypto and pass it as the option `crypto`.";
const GET_STORAGE =
  "In React Native, install @react-native-async-storage/async-storage and pass it as the option `storage`.";

/** @param {WebCrypto} [crypto] */
export function cryptoOf(crypto = globalThis.crypto) {
  if (!crypto?.getRandomValues) throw new TypeError(`This platform has no WebCrypto. ${GET_CRYPTO}`);
  // A page on plain HTTP has nothing to install.
  if (!crypto.subtle && globalThis.isSecureContext !== false)
    console.warn(`With no crypto.subtle, nothing is sealed, signed or checked. ${GET_CRYPTO}`);
  return crypto;
}

/** @param {Storage} [storage] @returns {Storage | undefined} */
export function storageOf(storage) {
  if (storage && ![storage.getItem, storage.setItem, storage.removeItem].every(Boolean))
    throw new TypeError(`A storage needs getItem, setItem and removeItem. ${GET_STORAGE}`);
  if (!storage && globalThis.navigator?.product === "ReactNative")
    console.warn(`With no storage, receipts and the signing key end with the app. ${GET_STORAGE}`);
  try {
    return storage ?? globalThis.document?.defaultView?.localStorage;
  } catch {
    return undefined;
  }
}

export const isVisible = () => globalThis.document?.visibilityState !== "hidden";

/**
 * Keeps a request out of the browser's cache. React Native's fetch has no cache modes, and would add a
 * parameter to the URL, which the server refuses.
 * @returns {RequestInit}
 */
export const uncached = () => ("cache" in (globalThis.Request?.prototype ?? {}) ? { cache: "no-store" } : {});
