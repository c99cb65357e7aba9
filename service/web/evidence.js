// @ts-check
// A dispute's report, prompt by prompt.

import { h } from "./dom.js";
import { refusedWords } from "./lateness.js";
import { finding } from "./proof.js";
import { refusalSigner, signatureWords, takesSignatures } from "./signatures.js";
import { actionName, fieldsOf, tell } from "./story.js";
import { duration, instant, listed, say, seatName } from "./words.js";

/** @import { Schemas, View } from "./client/index.js" */

/** @type {Record<string, string>} */
const KINDS = {
  turn: "The turn",
  nope: "The Nope window",
  favor: "The Favor",
  place_kitten: "The Kitten's hiding",
};

/** @param {string} label @param {unknown} content */
const fact = (label, content) => content && h("div", h("dt", label), h("dd", content));
/** @param {number} ms */
const stamp = (ms) => h("small", instant(ms));

/** @param {Schemas["PromptHistory"]} prompt */
function clock({ allowed_ms, pauses, extensions, grace_ms, deadline_ms }) {
  const stopped = pauses.some((each) => each.resumed_ms == null);
  const parts = [
    `${duration(allowed_ms)} to answer`,
    ...pauses.map(({ paused_ms, resumed_ms }) =>
      resumed_ms == null ? "paused" : `paused for ${duration(resumed_ms - paused_ms)}`,
    ),
    ...extensions.map(() => "started again after an outage"),
    grace_ms > 0 && `${duration(grace_ms)} of grace`,
  ];
  return [
    parts.filter(Boolean).join(", "),
    !stopped && [" ", h("small", `deadline ${instant(deadline_ms)}`)],
  ];
}

/** @param {Schemas["AnnexEvent"]} event @param {View} view @param {Schemas["Move"][]} moves */
function refusalLine(event, view, moves) {
  const fields = fieldsOf(event);
  const thought = fields.think_ms != null && `, after ${duration(fields.think_ms)} to think`;
  return h(
    "p",
    refusedWords(fields, view),
    thought,
    ". ",
    takesSignatures(view) && `${refusalSigner(fields, moves)}. `,
    h("small", `For event ${fields.prompt}, received`),
    " ",
    stamp(fields.received_ms),
  );
}

/** @param {Schemas["DisputeReport"]} report @param {View} view the latest, whose seats are those of the deal */
export function evidence(report, view) {
  const { event, refused_actions, other_refused_actions, secrets_withheld, verdict, dispute } = report;
  /** @param {Schemas["PromptHistory"]} prompt */
  const refusalsOf = ({ id }) => (refused_actions ?? []).filter((each) => fieldsOf(each).prompt === id);
  // The turn before a play, or after it, matters only if the complainant had a part in it.
  const prompts = (report.prompts ?? []).filter(
    (each) => each.kind === "nope" || each.id === report.prompt?.id || each.answer || refusalsOf(each).length,
  );

  const signing = takesSignatures(view);
  /** @param {Schemas["Move"] | null} [move] */
  const signature = (move) => signing && move && signatureWords(move, verdict.moves, view);
  /** @param {Schemas["AnnexEvent"]} refusal */
  const refused = (refusal) => refusalLine(refusal, view, verdict.moves);

  /** Anyone may answer a Nope window, but every other prompt is one seat's. @param {Schemas["PromptHistory"]} prompt */
  const ownerOf = ({ id, kind }) =>
    kind === "nope"
      ? undefined
      : [report.view_before, report.view].find((each) => each.prompt?.id === id)?.prompt?.waiting_for[0];

  /** @param {Schemas["PromptHistory"]} prompt */
  function answered({ answer, closed_ms, offers }) {
    if (!answer) return offers?.length !== 0 && (closed_ms === null ? "None yet" : "None that counted");
    const move = answer.seq !== report.move?.seq && verdict.moves.find((each) => each.seq === answer.seq);
    return [tell(answer, view), " ", stamp(answer.at_ms), move && signing && h("p", signature(move))];
  }

  /** @param {Schemas["PromptHistory"]} prompt */
  function account(prompt) {
    const { id, kind, opened_ms, offers } = prompt;
    const names = [...new Map(offers?.map(({ body }) => [`${body.type} ${body.cards}`, body])).values()];
    const onOffer = names.length
      ? listed(names.map(({ type, cards }) => actionName({ type, cards })))
      : "Nothing";
    const refusals = refusalsOf(prompt).map(refused);
    const owner = ownerOf(prompt);
    const asked = dispute.seat != null && (owner ?? dispute.seat) === dispute.seat;
    const none = secrets_withheld ? "Withheld until the game ends" : "Nothing";
    return h(
      "section.prompt",
      h("h3", `${KINDS[kind] ?? "The prompt"} at event ${id} `, stamp(opened_ms)),
      h(
        "dl.facts",
        fact("Whose", owner != null && seatName(view, owner)),
        fact("Clock", clock(prompt)),
        fact("On offer", asked && offers && onOffer),
        fact("Answer", asked && answered(prompt)),
        fact("Refused", refusals.length ? refusals : (asked || dispute.seat == null) && none),
      ),
    );
  }

  const { move } = report;
  const earlier = move && move.seq !== event.seq && `It follows from the move at event ${move.seq}. `;
  const others = (other_refused_actions ?? []).map(refused);
  return [
    h(
      "dl.facts",
      fact(`Event ${event.seq}`, [tell(event, view), " ", stamp(event.at_ms)]),
      fact("Signature", signature(move) && [earlier, signature(move)]),
      fact("Verifier", !verdict.sound && finding(verdict)),
    ),
    dispute.seat != null &&
      prompts.length > 0 &&
      h("p.muted", say`The offers, answers and refusals below are those of ${seatName(view, dispute.seat)}.`),
    prompts.map(account),
    others.length > 0 && h("section.prompt", h("h3", "Refused at other moments"), others),
    secrets_withheld &&
      h("p.muted", "Cards and refused actions are withheld until the game ends, except from a live key."),
  ];
}
