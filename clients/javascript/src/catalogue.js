// @ts-check
// The game in words, from `/v1/catalogue` or a translation of it. docs/catalogue.md has the rules.

/** @import { GameEvent, Schemas, View } from "./types.js" */

/** @param {number} ms */
const duration = (ms) => (Math.abs(ms) < 1_000 ? `${ms} ms` : `${ms / 1_000} s`);

export class Catalogue {
  /** @param {Schemas["Catalogue"]} reply */
  constructor({ cards, events, errors }) {
    this.cards = new Map(cards.map((card) => [card.id, card]));
    this.events = new Map(events.map((event) => [event.type, event]));
    this.errors = new Map(errors.map(({ code, text }) => [code, text]));
  }

  /** @param {string} card */
  cardName(card) {
    return this.cards.get(card)?.name ?? card.replaceAll("_", " ");
  }

  /** A player's wording for a Problem. @param {{code?: string, message: string}} problem */
  explain({ code, message }) {
    return this.errors.get(code ?? "") ?? message;
  }

  /** An event as a sentence. It holds players' names, so it is text and never markup. @param {GameEvent} event @param {View} view */
  tell(event, view) {
    return this.parts(event, view).join("");
  }

  /**
   * The sentence in pieces, of which `formats` may make some into anything, such as elements.
   * @template [T=string]
   * @param {GameEvent} event @param {View} view
   * @param {Record<string, (value: any) => T | string>} [formats]
   * @returns {(T | string)[]}
   */
  parts(event, view, formats = {}) {
    const template = this.events.get(event.type);
    if (!template) return [`${event.type.replaceAll("_", " ")}.`];
    /** @type {any} */
    const fields = { ...event.data, ...event.secret?.data };
    fields.time_ms = fields.deadline_ms - event.at_ms;
    /** @param {string} path */
    const field = (path) => path.split(".").reduce((value, name) => value?.[name], fields) ?? null;
    /** @param {Schemas["TemplateVariant"]} variant */
    const fits = ({ when }) => Object.entries(when).every(([path, value]) => field(path) === value);
    const format = this.#formatter(view, fields, formats);

    /** @param {string} text @returns {(T | string)[]} */
    const fill = (text) =>
      text.split(/\{([\w.:]+)\}/).flatMap((piece, index) => {
        if (index % 2 === 0) return piece ? [piece] : [];
        const [name, kind] = piece.split(":");
        if (kind) return format(kind, field(name));
        return fill(template.variants.find((each) => each.slot === name && fits(each))?.text ?? "");
      });
    return fill(template.text);
  }

  /**
   * Lists are made of their items' formats, and a seat is told as its player.
   * @template T
   * @param {View} view @param {{seat?: number, player_id?: string}} fields
   * @param {Record<string, (value: any) => T | string>} formats
   */
  #formatter({ players }, fields, formats) {
    /** @param {(T | string)[][]} items */
    const listed = (items) => items.flatMap((item, index) => (index ? [", ", ...item] : item));
    /** @param {string} card @param {string[]} cards */
    const counted = (card, cards, copies = cards.filter((each) => each === card).length) =>
      copies > 1 ? [...format("card", card), ` ×${copies}`] : format("card", card);
    /** @type {Record<string, (value: any) => (T | string)[]>} */
    const usual = {
      player: (id) => [players.find((each) => each.player_id === id)?.name ?? "Someone"],
      // Seats move in a lobby, where an event says who sat there.
      seat: (seat) =>
        format("player", (seat === fields.seat && fields.player_id) || players[seat]?.player_id),
      staff: () => ["An arbiter"],
      card: (card) => [this.cardName(card)],
      players: (/** @type {string[]} */ ids) => listed(ids.map((id) => format("player", id))),
      seats: (/** @type {number[]} */ seats) => listed(seats.map((seat) => format("seat", seat))),
      cards: (/** @type {string[]} */ cards) => listed(cards.map((card) => format("card", card))),
      hand: (/** @type {string[]} */ cards) =>
        listed([...new Set(cards)].map((card) => counted(card, cards))),
      duration: (ms) => [duration(ms)],
      hex: (hex) => [`${hex.slice(0, 8)}…`],
    };
    /** @param {string} kind @param {unknown} value @returns {(T | string)[]} */
    const format = (kind, value) =>
      formats[kind] ? [formats[kind](value)] : (usual[kind]?.(value) ?? [`${value}`]);
    return format;
  }
}
