// @ts-check

/**
 * `localStorage`, React Native's `AsyncStorage`, or anything like either.
 * @typedef {object} Storage
 * @property {(key: string) => string | null | undefined | Promise<string | null | undefined>} getItem
 * @property {(key: string, value: string) => unknown} setItem
 * @property {(key: string) => unknown} removeItem
 */

const MAX_SAVED = 1_000;

/** @param {any} value @returns {value is Promise<any>} */
const isPromise = (value) => typeof value?.then === "function";

/**
 * The latest values of one kind, in a storage. With none, or one that is blocked or full, they are kept in
 * memory.
 * @template T
 */
export class Saved {
  /** What the storage does not hold, or not yet. @type {Map<string, string>} */
  #memory = new Map();
  /** @type {Map<string, Promise<void>>} */
  #writing = new Map();
  /** @type {Set<string>} */
  #listed = new Set();
  #listing = Promise.resolve();
  #storage;
  #prefix;

  /** @param {string} kind @param {Storage} [storage] */
  constructor(kind, storage) {
    this.#prefix = `ninelives.${kind}`;
    this.#storage = storage;
  }

  /** Reads a value at once, which an asynchronous storage cannot. @param {string} id @returns {T | null} */
  get(id) {
    const value = this.#read(`${this.#prefix}.${id}`);
    return isPromise(value) ? null : value;
  }

  /** Reads a value from any storage. @param {string} id @returns {Promise<T | null>} */
  async load(id) {
    return this.#read(`${this.#prefix}.${id}`);
  }

  /** Saves a value, which can be read back at once. It never rejects. @param {string} id @param {T} value */
  async set(id, value) {
    if (!this.#listed.has(id)) this.#listing = this.#listing.then(() => this.#list(id));
    this.#listed.add(id);
    await Promise.all([this.#write(`${this.#prefix}.${id}`, value), this.#listing]);
  }

  /** Adds an id to the list of those that are saved, and drops the oldest. @param {string} id */
  async #list(id) {
    /** @type {string[]} */
    const ids = (await this.#read(this.#prefix)) ?? [];
    if (ids.includes(id)) return;
    ids.push(id);
    for (const old of ids.slice(0, -MAX_SAVED)) {
      this.#listed.delete(old);
      await this.#write(`${this.#prefix}.${old}`, null);
    }
    await this.#write(this.#prefix, ids.slice(-MAX_SAVED));
  }

  /** @param {string} key */
  #read(key) {
    try {
      const text = this.#memory.get(key) ?? this.#storage?.getItem(key);
      if (!isPromise(text)) return JSON.parse(text ?? "null");
      return text.then((stored) => JSON.parse(this.#memory.get(key) ?? stored ?? "null")).catch(() => null);
    } catch {
      return null;
    }
  }

  /** Writes to one key go in order. @param {string} key @param {unknown} value null to remove it */
  #write(key, value) {
    const [storage, text] = [this.#storage, JSON.stringify(value)];
    if (value === null) this.#memory.delete(key);
    else this.#memory.set(key, text);
    const store = async () => {
      if (!storage) return;
      const stored = value === null ? storage.removeItem(key) : storage.setItem(key, text);
      if (isPromise(stored)) await stored;
      if (this.#memory.get(key) === text) this.#memory.delete(key);
    };
    // If it fails, the value lasts as long as this client.
    const writing = (this.#writing.get(key)?.then(store) ?? store())
      .catch(() => {})
      .then(() => void (this.#writing.get(key) === writing && this.#writing.delete(key)));
    this.#writing.set(key, writing);
    return writing;
  }
}
