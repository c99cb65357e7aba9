// @ts-check
// What this browser checked of a game by itself, and the download with which to check the rest.

import { h } from "./dom.js";
import { wasFollowed } from "./happenings.js";
import { downloadProof } from "./proof.js";
import { field, task } from "./widgets.js";
import { counted, say } from "./words.js";

/** @import { LiveGame, View } from "./client/index.js" */
/** Only a check that passed has a `name`, and only one that found something has an `alarm`. @typedef {{words: string, name?: string, alarm?: string}} Check */

const MAX_STATEMENT_CHARS = 200;

/** @param {LiveGame} game @returns {Check[]} */
function historyChecks({ checked, events, receipts }) {
  if (checked === "nothing")
    return [
      { words: "On plain HTTP a browser cannot check hashes or signatures, seal a seed or sign a move." },
    ];
  const chain = { name: "history", words: `All ${counted(events.length, "event")} form one unbroken chain.` };
  if (checked !== "signatures")
    return [chain, { words: "This browser cannot check the server's signature." }];
  if (receipts.length > 1)
    return [
      chain,
      { alarm: "the server signed two histories", words: "The server once signed another history." },
    ];
  return [chain, { name: "signature", words: "The server signed that chain." }];
}

/** @param {LiveGame} game @returns {Check} */
const dealCheck = ({ sealedDeal }) =>
  sealedDeal
    ? { name: "deal", words: "The deal waited for your sealed seed." }
    : { words: "The deal did not wait for a seed sealed on this device." };

/** @param {LiveGame} game @returns {Check} */
function movesCheck({ id, foreignMoves }) {
  const foreign = `${counted(foreignMoves.length, "move")} in your seat came from another device`;
  if (foreignMoves.length) return { alarm: foreign, words: `${foreign}.` };
  return wasFollowed(id)
    ? { name: "moves", words: "Every move in your seat came from this device." }
    : { words: "The game was not played on this device, which cannot tell who made your moves." };
}

/** @param {LiveGame} game */
function downloadForm(game) {
  const signs = game.checked === "signatures" && wasFollowed(game.id);
  const statement = h("input", { name: "statement", maxlength: MAX_STATEMENT_CHARS, autocomplete: "off" });
  return h(
    "form.stack",
    { onsubmit: task((/** @type {{statement?: string}} */ fields) => downloadProof(game, fields)) },
    h(
      "p.muted",
      say`To check the shuffle and the rules too, run ${h("code", "ninelives verify")} on the proof.`,
    ),
    signs && field("Words for this device to sign, to show that its key is yours (optional)", statement),
    h("button", "Download the proof"),
  );
}

/** One line, which opens. @param {LiveGame} game @param {View} view */
export function proofLine(game, view) {
  const checks = [...historyChecks(game), ...(view.you ? [dealCheck(game), movesCheck(game)] : [])];
  const alarm = checks.find((each) => each.alarm)?.alarm;
  const passed = checks.flatMap((each) => each.name ?? []).join(", ");
  return h(
    "details.checked",
    h("summary", alarm ? `Warning: ${alarm}` : `Checked: ${passed || "nothing"}`),
    h(
      "ul",
      checks.map(({ name, words }) => h("li", { class: name && "passed" }, words)),
    ),
    view.you && downloadForm(game),
  );
}
