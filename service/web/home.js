// The first page: a name, the ways to a table, and the player's games.

import { client } from "./api.js";
import { cardFace } from "./cards.js";
import { h } from "./dom.js";
import { draft } from "./drafts.js";
import { gameRow, paceOf, rows } from "./listing.js";
import { nameField, newName, playerCalled } from "./naming.js";
import { hasRoom, inviteCodeIn, startAgainstBots, takeSeat } from "./seating.js";
import { player } from "./session.js";
import { button, field, link, paged, panel, pill, task } from "./widgets.js";
import { dateTime, named, say } from "./words.js";

const FAN = ["see_the_future", "tacocat", "exploding_kitten", "defuse", "nope"];
const WAYS = {
  bots: async (api) => `#/game/${await startAgainstBots(api)}`,
  quick: async (api) => `#/game/${(await api.quickMatch()).id}`,
  rated: async (api) => `#/game/${(await api.quickMatch({ rated: true })).id}`,
  new: () => "#/new",
};

export async function homePage(screen) {
  const who = player.get();
  const api = client(who);
  const invitation = draft("invitation");
  const mine = paged(api, "/v1/me/games", { limit: 100 }, draw);
  const lobbies = paged(api, "/v1/lobbies", {}, draw);
  const history = paged(api, `/v1/players/${who?.id}/history`, { limit: 5 }, draw);

  const begin = task(async ({ way = "bots", name }) =>
    screen.go(await WAYS[way](client(await playerCalled(name)))),
  );
  const useCode = task(async ({ code }) => {
    if (!who && newName.get("name")?.trim()) await playerCalled(newName.get("name"));
    invitation.clear();
    screen.go(`#/join/${inviteCodeIn(code)}`);
  });
  const way = (label, value, look = "") => h(`button.${look}`, { name: "way", value }, label);

  function draw() {
    const hero = h(
      "section.hero",
      { class: who && "returning" },
      h(
        "div.stack",
        h("h1", "Draw a card. ", h("em", "Hope that it only purrs.")),
        h(
          "p.lead",
          who
            ? say`Welcome back, ${named(player.get()?.name)}.`
            : "Exploding Kittens for two to five, with every move on the record.",
        ),
        h(
          "form.stack",
          { onsubmit: begin },
          !who && nameField(),
          h(
            "div.row.ways",
            way("Play against bots", "bots", "primary.big"),
            way("Create a table", "new"),
            way("Quick match", "quick"),
            way("Rated match", "rated"),
          ),
        ),
        h(
          "form.joined",
          { onsubmit: useCode },
          field(
            "Have an invite code?",
            h("input", { ...invitation.text("code"), required: true, autocomplete: "off", placeholder: "ABCD-2345" }),
          ),
          h("button", "Join"),
        ),
        !who && h("p.muted", "Played before? ", h("a", { href: "#/account" }, "Sign in with a code"), "."),
      ),
      h(
        "div.fan",
        { "aria-hidden": true },
        FAN.map((card, index) => h("span", { "--place": index - 2 }, cardFace(card))),
      ),
    );
    const others = lobbies.items.filter((game) => !seatIn(game));
    const lists = who && [
      list("Public tables", lobbies, others.map(open), "Nobody is waiting. Quick match opens a table."),
      list("History", history, history.items.map(ended), "Your finished games will be here, to replay."),
    ];
    const own = mine.items.length > 0 && h("div.own-games", list("Your games", mine, mine.items.map(running)));
    screen.show("", h("div.home", own, hero, h("div.lists", lists)));
  }

  const seatIn = (game) => game.players.find((each) => each.player_id === who.id);

  function running(game) {
    const status = { lobby: game.quick_match ? "Looking for players" : "Lobby", paused: "Paused" }[game.status] ?? "Playing";
    return gameRow(
      game,
      game.waiting_for_you ? pill("Your move", "hot") : pill(status),
      dateTime(game.updated_ms),
      link("Open", `#/game/${game.id}`, game.waiting_for_you ? "primary" : ""),
    );
  }

  function open(game) {
    const join = () => takeSeat(api, { id: game.id }).then(() => screen.go(`#/game/${game.id}`));
    const seats = pill(`${game.players.length} of ${game.max_players}`);
    return gameRow(game, seats, paceOf(game), link("Watch", `#/game/${game.id}`, "quiet"), hasRoom(game) && button("Join", join));
  }

  function ended(game) {
    const won = game.winner === seatIn(game)?.seat;
    const unplayed = game.tournament_id && game.players.length === 1 ? pill("Walkover", "good") : pill("Cancelled");
    const result = game.winner == null ? unplayed : won ? pill("Won", "good") : pill("Lost");
    const status = game.voided ? pill("Voided", "bad") : result;
    return gameRow(game, status, dateTime(game.updated_ms), link("Replay", `#/replay/${game.id}`));
  }

  draw();
  if (!who) return screen.root.querySelector("input").focus();
  await screen.keepFresh(() => Promise.all([mine, lobbies, history].map((each) => each.refresh())), true);
}

const list = (title, pages, items, none) =>
  panel(title, rows(items, pages.loaded ? none : "Loading…"), pages.more());
