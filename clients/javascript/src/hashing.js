// @ts-check

/** The part of WebCrypto that is used. @typedef {{getRandomValues(bytes: any): any, subtle?: any}} WebCrypto */

/** A page that is served over plain HTTP, but for localhost, has no `subtle`. @param {WebCrypto} [crypto] */
export const canHash = (crypto = globalThis.crypto) => Boolean(crypto?.subtle);

/** @param {ArrayBuffer | Uint8Array} bytes */
export const hexOf = (bytes) =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
export const bytesOf = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));

/** @param {WebCrypto} crypto @param {number} bytes */
export const randomHex = (crypto, bytes) => hexOf(crypto.getRandomValues(new Uint8Array(bytes)));

/** @param {WebCrypto} crypto @param {string} text */
export const sha256 = async (crypto, text) =>
  hexOf(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));

/** RFC 8785, whose rules for strings, numbers and order are JavaScript's own. @param {unknown} value @returns {string} */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const fields = Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1));
  return `{${fields.map(([name, each]) => `${JSON.stringify(name)}:${canonical(each)}`)}}`;
}
