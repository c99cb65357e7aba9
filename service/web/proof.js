// What backs a replay up: the verifier's verdict, the annex and the record.

import { h } from "./dom.js";
import { refusedWords } from "./lateness.js";
import { authorshipWords, takesSignatures } from "./signatures.js";
import { anyonesName, fieldsOf, tell } from "./story.js";
import { panel, pill } from "./widgets.js";
import { counted, instant, listed, say, seatName } from "./words.js";

const KEEP_DOWNLOAD_MS = 60_000;

export const verdictPill = (verdict) =>
  verdict && (verdict.sound ? pill("Verified", "good") : pill("Failed verification", "bad"));

export function finding({ sound, chain, seq, reason }) {
  if (sound) return "The server played the record again: every hash, shuffle and move checks out.";
  return `The record is unsound${seq == null ? "" : ` at ${chain} event ${seq}`}: ${reason}`;
}

export function verdictPanel({ verdict, view }) {
  if (!verdict) return null;
  const names = (ids) => listed([...new Set(ids)].map((id) => anyonesName(view, id)));
  const isPerson = (seat) => !view.players[seat].bot;
  const unsealed = verdict.unsealed_seats.filter(isPerson).map((seat) => seatName(view, seat));
  const signers = takesSignatures(view) ? verdict.authorship.filter(({ seat }) => isPerson(seat)) : [];
  const claim = (seqs, noun) =>
    seqs.length > 0 &&
    h("p", `On the server's word: ${counted(seqs.length, noun)}, at event ${seqs.join(", ")}.`);
  return panel(
    "Verdict",
    h("p", finding(verdict)),
    verdict.sealed_by.length > 0 && h("p", say`For ${names(verdict.sealed_by)}, the deal was beyond anyone's choosing.`),
    unsealed.length > 0 && h("p", say`For ${listed(unsealed)}, a fair deal is the operator's word.`),
    verdict.missed_reveals.length > 0 &&
      h("p", say`No seed came from ${names(verdict.missed_reveals)} in time, so the deal was made without it.`),
    verdict.failed_checks > 0 && h("p", `${counted(verdict.failed_checks, "ready check")} failed first.`),
    claim(verdict.pauses, "pause"),
    claim(verdict.extensions, "outage"),
    claim(verdict.stale_concessions, "long-delayed concession"),
    signers.map((each) => h("p", authorshipWords(each, view))),
    !takesSignatures(view) && h("p", "These rules have no signed moves, so who made each is the server's word."),
    verdict.authorship[view.you?.seat]?.keys.length > 0 &&
      h("p.muted", "To show that a key is yours, open ", h("a", { href: `#/game/${view.id}` }, "the ending"), " on the device that played, and have it sign the proof."),
    h("p.muted", "To rely on nobody, download the proof and run ", h("code", "ninelives verify"), " on it."),
  );
}

export function annexPanel({ annex, view }) {
  const words = (event) =>
    event.type === "action_refused"
      ? [refusedWords(fieldsOf(event), view), `, for event ${event.data.prompt}.`]
      : tell(event, view, annex.staff);
  const line = (event) => h("li", h("div", h("p", words(event)), h("small", instant(event.at_ms))));
  const list = h(
    "div.scroll",
    { tabindex: 0, role: "group", "aria-label": "Annex" },
    h("ol.rows", annex.events.map(line)),
  );
  return annex.events.length > 0 && panel("Around the game", list);
}

export async function downloadProof(game, options) {
  download(`ninelives-${game.id}.json`, JSON.stringify(await game.proof(options)));
}

export function download(name, text, type = "application/json") {
  const url = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), KEEP_DOWNLOAD_MS);
}
