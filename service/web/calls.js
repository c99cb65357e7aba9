// @ts-check
// The bar that calls a player from any page: to their move, to one that they missed, a rematch or a ruling.

import { catalogue, client, explain, gamePath, storage } from "./api.js";
import { summon } from "./attention.js";
import { Saved } from "./client/saved.js";
import { h, render } from "./dom.js";
import { feed, waitingElsewhere, watched } from "./feed.js";
import { lookUp } from "./lookups.js";
import { steadily } from "./presses.js";
import { part } from "./screen.js";
import { joinRematch } from "./seating.js";
import { player } from "./session.js";
import { playSound } from "./sounds.js";
import { tell } from "./story.js";
import { button, control, link } from "./widgets.js";
import { dateTime, everyone, named, say } from "./words.js";

/** @import { Notice, Summary } from "./feed.js" */
/** @import { Missed } from "./missed.js" */

/**
 * @typedef {object} Call
 * @property {string} key Changes when there is something new to say.
 * @property {unknown} words
 * @property {string} [href] Going there is enough to dismiss it.
 * @property {unknown} [action]
 * @property {number} [at_ms]
 * @property {boolean} [pressing] It is about a clock, so it may interrupt a game and reach a hidden tab.
 * @property {boolean} [standing] It lasts as long as its cause.
 */

/** A new round needs none: its table calls. @type {Record<string, (notice: any) => string | false>} */
const TOURNAMENT_NEWS = {
  tournament_round_closed: ({ round, rank }) => `round ${round} is over. You are ranked ${rank}.`,
  tournament_finished: ({ rank }) => `it is over. You are ranked ${rank}.`,
  tournament_corrected: ({ rank }) => `a game was voided. You are now ranked ${rank}.`,
  tournament_cancelled: () => "it was cancelled.",
  tournament_changed: ({ starts_at_ms }) =>
    starts_at_ms ? `corrected. It starts on ${dateTime(starts_at_ms)}.` : "this is its new name.",
  tournament_withdrawn: ({ by }) => by === "organiser" && "its organiser has removed you.",
  tournament_dispute: () => "a dispute was opened.",
};

/** @type {Saved<boolean>} */
const dismissed = new Saved("dismissed", storage());
let summoned = "";

/** @param {Summary} game */
function company(game) {
  /** @param {{player_id: string}} each */
  const isOther = (each) => each.player_id !== player.get()?.id;
  return game.players.some(isOther) && say` with ${everyone(game.players, isOther)}`;
}

/** @param {Summary} game @returns {Call} */
function turnCall(game) {
  return {
    key: `${game.id} ${game.deadline_ms ?? "lobby"}`,
    words: [h("b", game.status === "lobby" ? "Your table is ready" : "Your move"), company(game)],
    href: `#/game/${game.id}`,
    action: link("Go to the table", `#/game/${game.id}`, "primary"),
    pressing: true,
    standing: true,
  };
}

/** @param {Missed} missed @returns {Call} */
function missedCall({ at_ms, game, event, view }) {
  const [key, href] = [`${game.id} missed ${event?.seq ?? game.version}`, `#/game/${game.id}`];
  if (!event || !view)
    return {
      key,
      at_ms,
      pressing: true,
      words: say`You did not answer in time, and lost your seat${company(game)}.`,
    };
  const words = say`${tell(event, view)} That is your game${company(game)}.`;
  return { key, at_ms, pressing: true, words, href, action: link("See it", href) };
}

/** @param {string} about @param {Notice} notice @returns {Call | null} */
function noticeCall(about, notice) {
  const { type, at_ms, game_id = "", dispute_id, outcome, tournament_id } = notice;
  const key = `${about} ${at_ms}`;
  if (dismissed.get(key)) return null;
  /** @param {unknown} words @param {string} label @param {string} href */
  const pointer = (words, label, href) => ({ key, at_ms, words, href, action: link(label, href) });
  const dispute = `#/replay/${game_id}?dispute=${dispute_id}`;
  /** @param {string} other */
  const cameWith = (other) =>
    [...feed.notices.values()].some((each) => each.type === other && each.dispute_id === dispute_id);
  if (type === "dispute_ruled") {
    const words = `Your dispute was ${outcome}${cameWith("game_voided") ? ", and the game voided" : ""}.`;
    return pointer(words, "Read the ruling", dispute);
  }
  if (type === "game_voided") {
    if (cameWith("dispute_ruled")) return null;
    const game = lookUp(gamePath(game_id));
    return pointer(
      say`A ruling has voided your game${game && company(game)}.`,
      "See it",
      `#/replay/${game_id}`,
    );
  }
  const news = TOURNAMENT_NEWS[type]?.(notice);
  if (news) {
    const words = say`${named(lookUp(`/v1/tournaments/${tournament_id}`, at_ms)?.name || "Your tournament")}: ${news}`;
    return dispute_id && type === "tournament_dispute"
      ? pointer(words, "Review", dispute)
      : pointer(words, "See it", `#/tournament/${tournament_id}`);
  }
  if (type !== "rematch_offered" || game_id === feed.table) return null;
  /** @type {Summary["players"]} */
  const players = lookUp(gamePath(game_id))?.players ?? [];
  const asker = players.length
    ? everyone(players, (each) => each.player_id === notice.player_id)
    : "An opponent";
  const accept = async () => location.assign(await joinRematch(client(player.get()), game_id));
  return { key, at_ms, words: say`${asker} asked for a rematch.`, action: button("Accept", accept) };
}

/** The soonest clock, or else the latest news. @returns {Call | undefined} */
function currentCall() {
  if (feed.suspension) return { key: "suspended", words: explain(feed.suspension), standing: true };
  const [soonest] = waitingElsewhere().toSorted((a, b) => (a.deadline_ms ?? 0) - (b.deadline_ms ?? 0));
  if (soonest) return turnCall(soonest);
  const calls = [
    ...(catalogue ? [...feed.missed.values()].map(missedCall) : []),
    ...[...feed.notices].flatMap(([about, notice]) => noticeCall(about, notice) ?? []),
  ];
  for (const { key, href } of calls) if (href === location.hash && !document.hidden) dismissed.set(key, true);
  // Nothing but another clock interrupts a game.
  const playing = feed.games.get(watched() ?? "")?.status === "playing";
  return calls
    .filter((call) => !dismissed.get(call.key) && (call.pressing || !playing))
    .toSorted((a, b) => (a.at_ms ?? 0) - (b.at_ms ?? 0))
    .at(-1);
}

/** @param {Call} call */
function bar({ key, words, action, pressing, standing }) {
  const dismiss = () => {
    dismissed.set(key, true);
    draw();
  };
  const close = !standing && control("✕", dismiss, "quiet", "Dismiss");
  return h("div.call", { key, class: pressing && "urgent" }, h("p", words), action, close);
}

function draw() {
  const call = currentCall();
  steadily(() => render(part("calls"), call && bar(call)));
  const summons = call?.pressing && (call.standing || document.hidden) ? call : null;
  if ((summons?.key ?? "") === summoned) return;
  summoned = summons?.key ?? "";
  const words = part("calls").querySelector("p")?.textContent ?? "";
  summon(summons && { words, href: summons.href ?? "#/" });
  if (summons) playSound("turn");
}

export function startCalls() {
  feed.addEventListener("change", draw);
  addEventListener("hashchange", draw);
  document.addEventListener("visibilitychange", draw);
}
