// What backs a replay up: the verifier's verdict, the annex and the record.

import { h } from "./dom.js";
import { refusedWords } from "./lateness.js";
import { fieldsOf, tell } from "./story.js";
import { panel, pill } from "./widgets.js";
import { counted, instant, listed, nameAmong, say } from "./words.js";

const KEEP_DOWNLOAD_MS = 60_000;

export const verdictPill = (verdict) =>
  verdict && (verdict.sound ? pill("Verified", "good") : pill("Failed verification", "bad"));

export function finding({ sound, chain, seq, reason }) {
  if (sound) return "The server played the record again: every hash, shuffle and move checks out.";
  return `The record is unsound${seq == null ? "" : ` at ${chain} event ${seq}`}: ${reason}`;
}

export function verdictPanel({ verdict, view }) {
  if (!verdict) return null;
  const nameOf = (id) => {
    const player = view.players.find((each) => each.player_id === id);
    return player ? nameAmong(view.players, player) : "someone who left";
  };
  const [names, sealers] = [verdict.seeded_by.map(nameOf), verdict.sealed_by.map(nameOf)];
  const claim = (seqs, noun) =>
    seqs.length > 0 &&
    h("p", `On the server's word: ${counted(seqs.length, noun)}, at event ${seqs.join(", ")}.`);
  return panel(
    "Verdict",
    h("p", finding(verdict)),
    h(
      "p",
      names.length
        ? say`${listed(names)} added to the shuffle's seed.`
        : "No player added to the shuffle's seed.",
    ),
    sealers.length > 0 && h("p", say`For ${listed(sealers)}, the deal was beyond anyone's choosing.`),
    verdict.failed_checks > 0 && h("p", `${counted(verdict.failed_checks, "ready check")} failed first.`),
    claim(verdict.pauses, "pause"),
    claim(verdict.extensions, "outage"),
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
