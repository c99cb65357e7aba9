// A name is all that it takes to play.

import { client } from "./api.js";
import { h } from "./dom.js";
import { player } from "./session.js";
import { field, task } from "./widgets.js";

const words = { autocomplete: "nickname", placeholder: "What shall we call you?", pattern: ".*\\S.*" };

export const nameField = (props) =>
  field("Your name", h("input", { name: "name", required: true, ...words, ...props }));

/** Signs up, or renames the player who is already here. */
export async function playerCalled(name) {
  const known = player.get();
  if (!known) player.set(await client().post("/v1/players", { name }));
  else if (known.name !== name.trim()) {
    player.set({ ...known, name: (await client(known).patch("/v1/me", { name })).name });
  }
  return player.get();
}

export async function requirePlayer(screen, why) {
  if (player.get()) return player.get();
  return new Promise((resolve) => {
    const onsubmit = task(async ({ name }) => resolve(await playerCalled(name)));
    const form = [
      h("h1", "Welcome"),
      h("p", why),
      nameField(),
      h("div.row", h("button.primary", "Continue")),
    ];
    screen.show("Welcome", h("form.panel.narrow", { key: "welcome", onsubmit }, form));
    screen.root.querySelector("input")?.focus();
  });
}
