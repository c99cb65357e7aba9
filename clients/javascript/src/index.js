// @ts-check
// A Nine Lives client for browsers, Node and React Native. docs/javascript.md describes it.

export { Catalogue } from "./catalogue.js";
export { Client } from "./client.js";
export { isOver, LiveGame } from "./game.js";
export { Problem } from "./problem.js";

/** @typedef {import("./types.js").Schemas} Schemas */
/** @typedef {import("./types.js").GameEvent} GameEvent */
/** @typedef {import("./types.js").Update} Update */
/** @typedef {import("./types.js").View} View */
/** @typedef {import("./types.js").Action} Action */
/** @typedef {import("./types.js").Receipt} Receipt */
