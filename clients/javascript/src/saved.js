// @ts-check

/** @typedef {{getItem(key: string): string | null, setItem(key: string, value: string): void, removeItem(key: string): void}} Storage */

const MAX_SAVED = 1_000;

/**
 * The latest values of one kind, in a storage such as `localStorage`. With none, or one that is blocked or
 * full, they are kept in memory.
 * @template T
 */
export class Saved {
  /** @type {Map<string, string>} */
  #memory = new Map();
  #storage;
  #prefix;

  /** @param {string} kind @param {Storage} [storage] */
  constructor(kind, storage) {
    this.#prefix = `ninelives.${kind}`;
    this.#storage = storage;
  }

  /** @param {string} id @returns {T | null} */
  get(id) {
    return this.#read(`${this.#prefix}.${id}`);
  }

  /** @param {string} id @param {T} value */
  set(id, value) {
    if (this.get(id) === null) {
      const ids = [...(this.#read(this.#prefix) ?? []), id];
      for (const old of ids.slice(0, -MAX_SAVED)) this.#write(`${this.#prefix}.${old}`, null);
      this.#write(this.#prefix, ids.slice(-MAX_SAVED));
    }
    this.#write(`${this.#prefix}.${id}`, value);
  }

  /** @param {string} key */
  #read(key) {
    try {
      return JSON.parse(this.#memory.get(key) ?? this.#storage?.getItem(key) ?? "null");
    } catch {
      return null;
    }
  }

  /** @param {string} key @param {unknown} value null to remove it */
  #write(key, value) {
    const text = JSON.stringify(value);
    this.#memory.delete(key);
    try {
      if (value === null) return this.#storage?.removeItem(key);
      if (this.#storage) return this.#storage.setItem(key, text);
    } catch {
      // It lasts as long as this client, then.
    }
    if (value !== null) this.#memory.set(key, text);
  }
}
