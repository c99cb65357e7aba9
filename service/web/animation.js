// @ts-check
// Shows a game's moves one after another. Only the felt waits for it: the prompt, the clock and the hand never do.

import { pause } from "./api.js";
import { fly } from "./flights.js";
import { drewKitten, KITTEN, layoutOf } from "./layout.js";
import { playSound } from "./sounds.js";

/** @import { GameEvent, LiveGame, View } from "./client/index.js" */
/** @import { Flight, Place } from "./flights.js" */
/** @import { Screen } from "./screen.js" */
/** @import { Sound } from "./sounds.js" */
/** @typedef {{flights?: Flight[], sound?: Sound, restMs?: number}} Scene */

const REST_MS = 600;
const HURRIED = 0.5;
// With more moves than this still to show, the oldest are left to the log.
const MAX_BEHIND = 6;
// A page that opens this soon after the deal still shows it.
const FRESH_DEAL_MS = 3_000;
const MAX_THROWN = 5;

/** @param {(string | null | undefined)[]} cards @param {Place} from @param {Place} to @returns {Flight[]} */
const moving = (cards, from, to) => cards.map((card) => ({ card, from, to }));

/** Null for an event that moves no card. @param {GameEvent} event @param {LiveGame} game @returns {Scene | null} */
function sceneOf(event, { events, view }) {
  const { type, data, secret } = event;
  switch (type) {
    case "game_started": {
      const round = (view?.players ?? []).flatMap(({ seat }) => moving([null], "pile", seat));
      return { flights: [...round, ...round, ...round], sound: "shuffle", restMs: 0 };
    }
    case "card_drawn":
      return drewKitten(event, events)
        ? { flights: moving([null], "pile", "spot"), sound: "kitten", restMs: 1_200 }
        : { flights: moving([secret?.data.card], "pile", data.seat), sound: "card" };
    case "cards_played":
      return { flights: moving(data.cards, data.seat, "spot"), sound: "card" };
    case "nope_played":
      return { flights: moving(["nope"], data.seat, "spot"), sound: "nope" };
    case "nope_window_closed": {
      const cards = layoutOf(events, event.seq - 1).open.map(({ card }) => card);
      return { flights: moving(cards, "spot", "discards"), restMs: data.cancelled ? REST_MS : 0 };
    }
    case "card_given":
      return { flights: moving([secret?.data.card], data.seat, data.to), sound: "card" };
    case "card_stolen":
      return { flights: moving([secret?.data.card], data.target, data.seat), sound: "card" };
    case "card_demanded":
      return { flights: moving(data.hit ? [data.named] : [], data.target, data.seat) };
    case "pile_shuffled":
      return { flights: moving(Array(6).fill(null), "pile", "pile"), sound: "shuffle" };
    case "future_seen":
      return secret ? { flights: moving(secret.data.cards, "pile", "spot"), sound: "card" } : {};
    case "play_fizzled":
      return {};
    case "kitten_defused":
      return { flights: moving(["defuse"], data.seat, "spot"), sound: "defuse", restMs: 900 };
    case "kitten_placed":
      return { flights: [...moving([KITTEN], "spot", "pile"), ...moving(["defuse"], "spot", "discards")] };
    case "player_exploded":
      return { sound: "explosion", restMs: 2_000 };
    case "player_conceded":
    case "player_forfeited":
      return { flights: moving(data.cards.slice(-MAX_THROWN), data.seat, "discards"), sound: "card" };
    case "game_finished":
      return { sound: data.winner === view?.you?.seat ? "win" : "end", restMs: 0 };
    default:
      return null;
  }
}

/** @param {Screen} screen @param {LiveGame} game @param {() => void} redraw */
export function newAnimation(screen, game, redraw) {
  /** The last event whose cards have landed. @type {number | null} */
  let landed = null;
  /** The event on show, and its scene. @type {{event: GameEvent, scene: Scene} | null} */
  let playing = null;
  let interrupt = new AbortController();

  /** @param {GameEvent} event */
  const isOwnMove = ({ type, data }) =>
    type !== "play_allowed" && "by" in data && "seat" in data && data.seat === game.view?.you?.seat;

  /** What is still to be shown. The player has seen enough of whatever came before their own last move. */
  function waiting() {
    const events = game.events.slice(playing?.event.seq ?? landed ?? 0);
    const scenes = events.slice(Math.max(0, events.findLastIndex(isOwnMove))).flatMap((event) => {
      const scene = sceneOf(event, game);
      return scene ? [{ event, scene }] : [];
    });
    return document.hidden || screen.signal.aborted ? [] : scenes.slice(-MAX_BEHIND);
  }

  async function run() {
    for (let queue = waiting(); queue.length; queue = waiting()) {
      playing = queue[0];
      interrupt = new AbortController();
      const { event, scene } = playing;
      const { flights = [], sound, restMs = REST_MS } = scene;
      const pace = queue.length > 3 || (queue.length > 1 && game.view?.you?.actions.length) ? HURRIED : 1;
      landed = event.seq - 1;
      // The table that called for this is drawn first.
      await null;
      redraw();
      await fly(screen.root, flights, pace);
      landed = event.seq;
      if (screen.signal.aborted) return;
      if (sound) playSound(sound);
      redraw();
      await pause(restMs * pace, interrupt.signal);
    }
    const played = playing;
    [playing, landed] = [null, game.events.length];
    if (played) redraw();
  }

  return {
    /** Takes in the game's new events. Call it before the table is drawn. */
    catchUp() {
      const { events, view } = game;
      const deal = events.find(({ type }) => type === "game_started");
      const fresh = deal && view?.prompt && view.server_time_ms - deal.at_ms < FRESH_DEAL_MS;
      landed ??= fresh ? deal.seq - 1 : events.length;
      if (!playing) run();
      else if (waiting().some(({ event }) => isOwnMove(event))) interrupt.abort();
    },

    get busy() {
      return playing !== null;
    },

    /** The last event that has begun to be shown. */
    get seq() {
      return playing?.event.seq ?? game.events.length;
    },

    /** The view, less any explosion or winner that the felt has yet to show. @param {View} view */
    unspoiled(view) {
      const coming = game.events
        .slice(landed ?? Infinity)
        .filter((event) => event.type === "player_exploded");
      const players = view.players.map((player) => {
        const held = coming.find(({ data }) => data.seat === player.seat)?.data.cards;
        return held ? { ...player, alive: true, cards: held.length - 1 } : player;
      });
      return { ...view, players, winner: null };
    },

    get layout() {
      const layout = layoutOf(game.events, landed ?? undefined);
      const lifted = landed !== playing?.event.seq && playing?.scene.flights?.[0]?.from === "spot";
      return lifted ? { ...layout, open: [] } : layout;
    },
  };
}
