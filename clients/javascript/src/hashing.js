// @ts-check

/** A page that is served over plain HTTP, but for localhost, has no `crypto.subtle`. */
export const canHash = () => Boolean(crypto.subtle);

/** @param {Uint8Array} bytes */
const hexOf = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
export const bytesOf = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));

/** @param {number} bytes */
export const randomHex = (bytes) => hexOf(crypto.getRandomValues(new Uint8Array(bytes)));

/** @param {string} text */
export const sha256 = async (text) =>
  hexOf(new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))));

/** RFC 8785, whose rules for strings, numbers and order are JavaScript's own. @param {unknown} value @returns {string} */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const fields = Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1));
  return `{${fields.map(([name, each]) => `${JSON.stringify(name)}:${canonical(each)}`)}}`;
}
