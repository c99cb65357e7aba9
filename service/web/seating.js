// Ways to a table: against bots, a new one, or by invitation.

import { client, meaning } from "./api.js";
import { avatar } from "./board.js";
import { h } from "./dom.js";
import { draft } from "./drafts.js";
import { requirePlayer } from "./naming.js";
import { FAIR, clockFields, clocksOf, select, terms } from "./terms.js";
import { button, link, task, tick } from "./widgets.js";
import { nameAmong } from "./words.js";

const BOTS = 2;
// A newcomer reads the cards as they go.
const LEARNER_OPTIONS = { turn_ms: 180_000, choice_ms: 60_000, ...FAIR };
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

/** From a code or a link, with whatever a chat app has put round it. */
export function inviteCodeIn(text) {
  const code = text.match(/\/join\/([^/?&#]*)/i)?.[1] ?? text;
  return code.replaceAll("%20", "").replace(/[^0-9a-z]/gi, "");
}

export async function newTablePage(screen) {
  const api = client(await requirePlayer(screen, "Pick a name to open a table."));
  const form = draft("table", { seats: "5", special_combos: true, early_close: true }, draw);
  const onsubmit = task(async () => {
    const [special_combos, early_close] = [form.get("special_combos"), form.get("early_close")];
    const options = { ...clocksOf(form), special_combos, early_close, ...FAIR };
    const visibility = form.get("public") ? "public" : "private";
    const { id } = await api.createGame({ max_players: Number(form.get("seats")), visibility, options });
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
  const join = () => takeSeat(api, { invite_code }).then(() => location.replace(table));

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
    const open = game.status === "lobby" && game.players.length < game.max_players;
    const why = { lobby: "Every seat is taken.", cancelled: "This table has closed." }[game.status];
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
