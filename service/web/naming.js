// A name is all that it takes to play. Someone who has played before, and staff, sign in.

import { client, meaning, refuse } from "./api.js";
import { h } from "./dom.js";
import { draft } from "./drafts.js";
import { player, staff } from "./session.js";
import { field, task } from "./widgets.js";

const STAFF_ROLES = ["auditor", "operator"];
const words = { autocomplete: "nickname", placeholder: "What shall we call you?", pattern: ".*\\S.*" };
const WRONG_CODE = "That code is wrong, or has been used, or is too old. Get a new one.";
const WRONG_KEY = "That is not an auditor's or an operator's key.";

export const newName = draft("name");

export const nameField = (props = newName.text("name")) =>
  field("Your name", h("input", { required: true, ...words, ...props }));

/** Signs up, unless a player is already here. */
export async function playerCalled(name) {
  const closed = meaning({ forbidden: "This server takes no new players by name. Sign in with a code." });
  if (!player.get()) player.set(await client().post("/v1/players", { name }).catch(closed));
  newName.clear();
  return player.get();
}

// In order: each one's user agent also names those after it.
const BROWSERS = { Edg: "Edge", OPR: "Opera", SamsungBrowser: "Samsung Internet", Firefox: "Firefox", FxiOS: "Firefox", Chrome: "Chrome", CriOS: "Chrome", Safari: "Safari" };
const SYSTEMS = { Android: "Android", iPhone: "iPhone", iPad: "iPad", CrOS: "ChromeOS", Windows: "Windows", Mac: "Mac", Linux: "Linux" };

function deviceName() {
  const among = (names) => Object.entries(names).find(([sign]) => navigator.userAgent.includes(sign))?.[1];
  return [among(BROWSERS) ?? "Browser", among(SYSTEMS)].filter(Boolean).join(" on ");
}

export async function signInWithCode(code) {
  const wrong = meaning({ unauthenticated: WRONG_CODE, invalid_request: WRONG_CODE });
  player.set(await client().post("/v1/sign-in", { code, name: deviceName() }).catch(wrong));
}

async function signInWithKey(key) {
  const token = key.trim();
  if (!/^[!-~]+$/.test(token)) throw refuse("A key has no spaces or accents. Paste it again.");
  const account = await client({ token }).get("/v1/me").catch(meaning({ unauthenticated: WRONG_KEY }));
  if (!STAFF_ROLES.includes(account.role)) throw refuse(WRONG_KEY);
  staff.set({ ...account, token });
}

const entrance = (key, enter, ...content) => h("form.stack", { key, onsubmit: task(enter) }, content);
const secret = (name, props) => h("input", { name, required: true, autocomplete: "off", ...props });

export const codeField = () => field("Sign-in code", secret("code", { autocapitalize: "characters" }));

const WAYS_IN = {
  name: (done) =>
    entrance("name", ({ name }) => playerCalled(name).then(done), h("div.joined", nameField(), h("button.primary", "Continue"))),
  code: (done) =>
    entrance(
      "code",
      ({ code }) => signInWithCode(code).then(done),
      h("div.joined", codeField(), h("button", "Sign in")),
      h("p.muted", "Played on another device? Open Account there, and choose “Sign in another device”."),
    ),
  key: (done) =>
    entrance(
      "key",
      ({ key }) => signInWithKey(key).then(done),
      h("div.joined", field("Staff key", secret("key", { type: "password" })), h("button", "Use the key")),
      h("p.muted", "For arbiters. The key is kept in this tab only."),
    ),
};

/** Asks who is here, in any of `ways`, and stays at the same address. */
export function askWho(screen, title, why, ways) {
  return new Promise((resolve) => {
    const forms = ways.map((way) => WAYS_IN[way](resolve));
    screen.show(title, h("section.panel.narrow.ways-in", { key: title }, h("h1", title), h("p", why), forms));
    screen.root.querySelector("input")?.focus();
  });
}

export async function requirePlayer(screen, why) {
  if (!player.get()) await askWho(screen, "Welcome", why, ["name", "code"]);
  return player.get();
}

/** For a page that any token may read. */
export const requireAnyone = async (screen, why) => player.get() ?? staff.get() ?? requirePlayer(screen, why);

/** A private game is a 404 to all but its own, so say who may come in, and let them. */
export async function turnAway(screen, ways) {
  const here = player.get() ? " A sign-in code replaces the player who is signed in here." : "";
  const why = `Only its players and arbiters can open this game, if it exists.${here}`;
  await askWho(screen, "This game is private", why, ways);
  screen.reload();
}
