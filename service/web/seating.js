// Ways to a table: against bots, a new one, or by invitation.

import { client, explain, meaning } from "./api.js";
import { avatar } from "./board.js";
import { h } from "./dom.js";
import { draft } from "./drafts.js";
import { requirePlayer } from "./naming.js";
import { clockFields, clocksOf, select, terms } from "./terms.js";
import { button, link, task, tick } from "./widgets.js";
import { nameAmong } from "./words.js";

const BOTS = 2;
// A newcomer reads the cards as they go.
const LEARNER_OPTIONS = { turn_ms: 180_000, choice_ms: 60_000 };
const NO_REMATCH = "This rematch is closed to you: there is a block between you and another player, or you were removed.";
const NO_SUCH_CODE = "No open table has this invite code. Check it, or ask for a new link.";

/** Gives the id of a game that starts once it is followed, with the player first. */
export async function startAgainstBots(api) {
  const game = await api.createGame({ max_players: BOTS + 1, options: LEARNER_OPTIONS });
  for (let count = 0; count < BOTS; count++) await game.post("bots");
  await game.post("start", { first_seat: 0 });
  return game.id;
}

export const takeSeat = (api, table) =>
  api.join(table).catch(meaning({ forbidden: "You cannot sit at this table." }));

/** Gives the address of the rematch of a game. The server does not say which of two players blocked the other. */
export async function joinRematch(api, id) {
  const game = await api.rematch(id).catch(meaning({ forbidden: NO_REMATCH }));
  return `#/game/${game.id}`;
}

/** Whether a View or a summary shows a seat that anyone may ask for. */
export const hasRoom = (game) =>
  game.status === "lobby" && game.players.length < game.max_players && !game.rated && !game.tournament_id;

const HALF = "[a-hj-np-z2-9]{4}";
const CODES = new RegExp(`(?<![a-z0-9])(?=(${HALF}[\\s\\p{Pd}]*${HALF})(?![a-z0-9]))`, "giu");
// Two short words can look like a code, but seldom have its digits, capitals or hyphen.
const likeness = (code) => [/\d/, /^[^a-z]+$/, /\p{Pd}/u, /^\S+$/].filter((sign) => sign.test(code)).length;

/** From a code or a link, with whatever words and marks a chat has put round it. */
export function inviteCodeIn(text) {
  const plain = text.normalize("NFKC").replaceAll("%20", " ").replace(/\p{Cf}/gu, "");
  const linked = plain.match(/\/join\/(\S*)/i)?.[1];
  const codes = [...(linked ?? plain).matchAll(CODES)].map((match) => match[1]);
  const [likeliest = linked ?? plain] = codes.toSorted((a, b) => likeness(b) - likeness(a));
  return likeliest.replace(/[^0-9a-z]/gi, "");
}

export async function newTablePage(screen) {
  const api = client(await requirePlayer(screen, "Pick a name to open a table."));
  const form = draft("table", { seats: "5", special_combos: true, early_close: true }, draw);
  const onsubmit = task(async () => {
    const [special_combos, early_close] = [form.get("special_combos"), form.get("early_close")];
    const options = { ...clocksOf(form), special_combos, early_close };
    const visibility = form.get("public") ? "public" : "private";
    const { id } = await api.createGame({ max_players: Number(form.get("seats")), visibility, options });
    form.clear();
    screen.go(`#/game/${id}`);
  });
  function draw() {
    const content = [
      h("h1", "New table"),
      select("Seats", form.text("seats"), [2, 3, 4, 5]),
      clockFields(form),
      tick("Pairs and triples of any card", form.tick("special_combos")),
      tick("Close a Nope window once everyone allows", form.tick("early_close")),
      tick("Public: anyone may join or watch, and a full table may start by itself", form.tick("public")),
      h("div.row", h("button.primary", "Open the table"), link("Cancel", "#/", "quiet")),
    ];
    screen.show("New table", h("form.panel.narrow", { key: "new", onsubmit }, content));
  }
  draw();
}

export async function invitePage(screen, given = "") {
  const who = await requirePlayer(screen, "You are invited to a game. Pick a name first.");
  const [api, invite_code] = [client(who), inviteCodeIn(given)];
  const unknown = meaning({ not_found: NO_SUCH_CODE, invalid_request: NO_SUCH_CODE });
  let game = await api.post("/v1/invites/lookup", { invite_code }).catch(unknown);
  const table = `#/game/${game.id}`;
  let refusal = null;

  async function join() {
    try {
      await takeSeat(api, { invite_code });
      location.replace(table);
    } catch (error) {
      if (error.code !== "forbidden") throw error;
      refusal = explain(error);
      draw();
    }
  }

  async function refresh() {
    // Each miss counts against the address, so a code that has gone is not tried again.
    if (game.status === "cancelled") return;
    game = await api.post("/v1/invites/lookup", { invite_code }).catch((error) => {
      if (error.status !== 404) throw error;
      return { ...game, status: "cancelled" };
    });
    draw();
  }

  function draw() {
    if (screen.signal.aborted) return;
    if (game.players.some((each) => each.player_id === who.id)) return location.replace(table);
    const open = hasRoom(game) && !refusal;
    const shut = game.rated || game.tournament_id ? "Nobody picks a seat at this table." : "Every seat is taken.";
    const why = refusal ?? { lobby: shut, cancelled: "This table has closed." }[game.status];
    const seat = (each) => h("li", { key: each.player_id }, avatar(each), nameAmong(game.players, each));
    const content = [
      h("h1", "You are invited"),
      terms(game),
      h("ul.rows", game.players.map(seat)),
      h("div", { role: "status" }, !open && h("p.notice", why ?? "This game has already started.")),
      h(
        "div.row",
        open && button("Take a seat", join, "primary"),
        game.visibility === "public" && link("Watch", table),
        link("Home", "#/", "quiet"),
      ),
    ];
    screen.show(
      "Invitation",
      h("section.panel.narrow", { key: "invite", tabindex: -1, "data-anchor": true }, content),
    );
  }
  draw();
  await screen.keepFresh(refresh);
}
