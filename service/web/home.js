// The first page: a name, the ways to a table, and the player's games.

import { client, pause } from "./api.js";
import { cardFace } from "./cards.js";
import { h } from "./dom.js";
import { nameField, playerCalled } from "./naming.js";
import { startAgainstBots } from "./seating.js";
import { player } from "./session.js";
import { button, field, link, paged, panel, pill, task } from "./widgets.js";
import { dateTime, listed, named } from "./words.js";

const REFRESH_MS = 4_000;
const FAN = ["see_the_future", "tacocat", "exploding_kitten", "defuse", "nope"];
const WAYS = {
  bots: async (api) => `#/game/${await startAgainstBots(api)}`,
  quick: async (api) => `#/game/${(await api.quickMatch()).id}`,
  new: () => "#/new",
};

export async function homePage(screen) {
  const who = player.get();
  const api = client(who);
  let name = who?.name ?? "";
  let [mine, lobbies, history] = [];

  const begin = task(async ({ way = "bots" }) =>
    screen.go(await WAYS[way](client(await playerCalled(name)))),
  );
  const useCode = task(async ({ code }) => {
    if (name.trim()) await playerCalled(name);
    screen.go(
      `#/join/${code
        .split("/")
        .at(-1)
        .replace(/[^0-9a-z]/gi, "")}`,
    );
  });
  const way = (label, value, look = "") => h(`button.${look}`, { name: "way", value }, label);

  function draw() {
    const hero = h(
      "section.hero",
      h(
        "div.stack",
        h("h1", "Draw a card. ", h("em", "Hope that it only purrs.")),
        h("p.lead", "Exploding Kittens for two to five, with every move on the record."),
        h(
          "form.stack",
          { onsubmit: begin },
          nameField({ value: name, oninput: (event) => (name = event.target.value) }),
          h(
            "div.row.ways",
            way("Play against bots", "bots", "primary.big"),
            way("Create a table", "new"),
            way("Quick match", "quick"),
          ),
        ),
        h(
          "form.joined",
          { onsubmit: useCode },
          field(
            "Have an invite code?",
            h("input", { name: "code", required: true, autocomplete: "off", placeholder: "ABCD-2345" }),
          ),
          h("button", "Join"),
        ),
      ),
      h(
        "div.fan",
        { "aria-hidden": true },
        FAN.map((card, index) => h("span", { "--place": index - 2 }, cardFace(card))),
      ),
    );
    const others = lobbies?.items.filter((game) => !seatIn(game));
    const lists = history && [
      list("Your games", mine.items.map(running), "No game is in progress."),
      list("Public tables", others.map(open), "Nobody is waiting. Quick match opens a table."),
      list(
        "History",
        history.items.map(ended),
        "Your finished games will be here, to replay.",
        history.more(),
      ),
    ];
    screen.show("", [hero, h("div.lists", lists)]);
  }

  const seatIn = (game) => game.players.find((each) => each.player_id === who.id);

  function row(game, status, ...actions) {
    const names = listed(game.players.map((each) => named(each.name)));
    const about = h(
      "div.grow",
      h("p.clipped", names),
      h("p.row.tight", status, h("small", dateTime(game.updated_ms))),
    );
    return h("li", { key: game.id }, about, actions);
  }

  function running(game) {
    const status = { lobby: "Lobby", paused: "Paused" }[game.status] ?? "Playing";
    return row(
      game,
      game.waiting_for_you ? pill("Your move", "hot") : pill(status),
      link("Open", `#/game/${game.id}`),
    );
  }

  function open(game) {
    const join = () => api.join({ id: game.id }).then(() => screen.go(`#/game/${game.id}`));
    const seats = pill(`${game.players.length} of ${game.max_players}`);
    return row(game, seats, link("Watch", `#/game/${game.id}`, "quiet"), button("Join", join));
  }

  function ended(game) {
    const won = game.winner === seatIn(game)?.seat;
    const result = game.winner == null ? pill("Cancelled") : won ? pill("Won", "good") : pill("Lost");
    return row(game, game.voided ? pill("Voided", "bad") : result, link("Replay", `#/replay/${game.id}`));
  }

  draw();
  if (!who) return screen.root.querySelector("input").focus();
  for (; !screen.signal.aborted; await pause(REFRESH_MS)) {
    if (history && document.hidden) continue;
    try {
      [mine, lobbies, history] = await Promise.all([
        api.get("/v1/me/games", { limit: 100 }),
        api.get("/v1/lobbies"),
        // Pages that were asked for are not thrown away by a refresh.
        history?.items.length > 5 ? history : paged(api, `/v1/players/${who.id}/history`, { limit: 5 }, draw),
      ]);
      draw();
    } catch (error) {
      if (error.code !== "unavailable") throw error;
    }
  }
}

const list = (title, rows, none, more) =>
  panel(title, rows.length ? h("ul.rows", rows) : h("p.muted", none), more);
