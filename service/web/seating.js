// Ways to a table: against bots, a new one, or by invitation.

import { client } from "./api.js";
import { avatar } from "./board.js";
import { h } from "./dom.js";
import { terms } from "./lobby.js";
import { requirePlayer } from "./naming.js";
import { button, field, link, task } from "./widgets.js";
import { duration, named } from "./words.js";

const BOTS = 2;
const GRACE_MS = 2_000;
// A newcomer reads the cards as they go.
const LEARNER_OPTIONS = { turn_ms: 180_000, choice_ms: 60_000 };

/** Gives the id of a game that has started, with the player first. */
export async function startAgainstBots(api) {
  const game = await api.createGame({ max_players: BOTS + 1, options: LEARNER_OPTIONS });
  for (let count = 0; count < BOTS; count++) await game.post("bots");
  await game.post("start", { first_seat: 0 });
  return game.id;
}

export async function newTablePage(screen) {
  const api = client(await requirePlayer(screen, "Pick a name to open a table."));
  const select = (label, name, values, usual, words) => {
    const option = (value) => h("option", { value, selected: value === usual }, words(value));
    return field(label, h("select", { name }, values.map(option)));
  };
  const tick = (label, name, checked) =>
    h("label.tick", h("input", { type: "checkbox", name, checked }), label);
  const onsubmit = task(async (form) => {
    const options = {
      turn_ms: Number(form.turn_ms),
      nope_ms: Number(form.nope_ms),
      special_combos: "special_combos" in form,
      early_close: "early_close" in form,
      grace_ms: "grace" in form ? GRACE_MS : 0,
      ready_check: "ready_check" in form,
    };
    const visibility = "public" in form ? "public" : "private";
    const { id } = await api.createGame({ max_players: Number(form.seats), visibility, options });
    screen.go(`#/game/${id}`);
  });
  const form = [
    h("h1", "New table"),
    h(
      "div.fields",
      select("Seats", "seats", [2, 3, 4, 5], 5, String),
      select("A turn", "turn_ms", [15_000, 30_000, 60_000, 300_000, 3_600_000], 60_000, duration),
      select("A Nope", "nope_ms", [3_000, 5_000, 10_000, 30_000, 120_000], 5_000, duration),
    ),
    tick("Public: anyone may join or watch", "public", false),
    tick("Pairs and triples of any card", "special_combos", true),
    tick("Close a Nope window once everyone allows", "early_close", true),
    tick("Give slow connections the same time to think", "grace", false),
    tick("Sealed seeds: nobody can choose the deal", "ready_check", false),
    h("div.row", h("button.primary", "Open the table"), link("Cancel", "#/", "quiet")),
  ];
  screen.show("New table", h("form.panel.narrow", { key: "new", onsubmit }, form));
}

export async function invitePage(screen, invite_code = "") {
  const who = await requirePlayer(screen, "You are invited to a game. Pick a name first.");
  const api = client(who);
  const game = await api.post("/v1/invites/lookup", { invite_code });
  const table = `#/game/${game.id}`;
  if (game.players.some((each) => each.player_id === who.id)) return location.replace(table);
  const open = game.status === "lobby" && game.players.length < game.max_players;
  const join = () => api.join({ invite_code }).then(() => location.replace(table));
  const content = [
    h("h1", "You are invited"),
    terms(game),
    h(
      "ul.rows",
      game.players.map((each) => h("li", avatar(each), named(each.name))),
    ),
    !open &&
      h("p.notice", game.status === "lobby" ? "Every seat is taken." : "This game has already started."),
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
