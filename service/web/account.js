// @ts-check
// A player's name, devices and blocks, and the ways out.

import { client, explain, meaning, Problem } from "./api.js";
import { h } from "./dom.js";
import { draft, forgetDrafts } from "./drafts.js";
import { askWho, codeField, nameField, signInWithCode } from "./naming.js";
import { player } from "./session.js";
import { button, confirmed, link, paged, panel, pill, task, toast } from "./widgets.js";
import { dateTime, named, say } from "./words.js";

/** @import { Schemas } from "./client/index.js" */
/** @import { Screen } from "./screen.js" */

/** @param {Screen} screen */
export async function accountPage(screen) {
  const why = "Pick a name to start afresh, or bring your player from another device.";
  if (!player.get()) await askWho(screen, "Account", why, ["name", "code"]);
  const who = player.get();
  const api = client(who);
  const renaming = draft(`rename ${who.id}`, {}, draw);
  /** @type {Schemas["Account"]} */
  let account;
  /** @type {Schemas["Token"][]} */
  let devices = [];
  /** @type {{code: string, untilMs: number, known: string[]} | null} */
  let offered = null;

  const blocks = paged(api, "/v1/me/blocks", {}, draw);

  async function refresh() {
    [account, { items: devices }] = await Promise.all([api.get("/v1/me"), api.get("/v1/me/tokens")]);
    if (player.get()?.token === who.token) player.set({ ...player.get(), name: account.name });
    const known = offered?.known;
    if (known && devices.some(({ id }) => !known.includes(id))) {
      toast("The other device is signed in.");
      offered = null;
    }
    if (offered && performance.now() > offered.untilMs) offered = null;
    await blocks.refresh();
  }

  const rename = task(async (/** @type {{name: string}} */ { name }) => {
    await api.patch("/v1/me", { name }).catch(meaning({ forbidden: "A moderator has locked your name." }));
    renaming.clear();
    await refresh();
    toast("Your name is saved.");
  });

  async function offerCode() {
    const { code } = await api.post("/v1/me/sign-in-codes", {});
    offered = { code, untilMs: performance.now() + 5 * 60_000, known: devices.map(({ id }) => id) };
    draw();
  }

  function leave() {
    player.set(null);
    forgetDrafts();
    screen.go("#/");
  }

  /** @param {Schemas["Token"]} device */
  async function signOut({ id, current }) {
    const consequence =
      devices.length > 1
        ? "It will need a code from a device that is still signed in."
        : "This is your only device, so you will lose this player for good. Sign in another one first to keep it.";
    if (!(await confirmed(current ? "Sign out here?" : "Sign that device out?", consequence, "Sign out")))
      return;
    await api.delete(`/v1/me/tokens/${id}`);
    await (current ? leave() : refresh());
  }

  const switchPlayer = task(async (/** @type {{code: string}} */ { code }) => {
    const consequence =
      devices.length > 1
        ? say`This device will be signed out of ${named(who.name)}.`
        : say`This is the only device of ${named(who.name)}, so you will lose that player for good.`;
    if (!(await confirmed("Sign in with this code?", consequence, "Sign in"))) return;
    await signInWithCode(code);
    forgetDrafts();
    screen.go("#/");
    // Left in the list, it would pass for a device that can still sign in.
    const left = devices.find((each) => each.current);
    if (left) await api.delete(`/v1/me/tokens/${left.id}`);
  });

  async function erase() {
    const consequence = "Your name goes for good, on every device, and you concede any game that you are in.";
    if (!(await confirmed("Erase your account?", consequence, "Erase for good"))) return;
    await api.delete("/v1/me");
    leave();
  }

  /** @param {Schemas["Token"]} device */
  const deviceRow = (device) =>
    h(
      "li",
      { key: device.id },
      h(
        "div.grow",
        h("p.row.tight", named(device.name ?? "First device"), device.current && pill("This one", "good")),
        h("small", `Last used ${dateTime(device.last_used_ms ?? device.created_ms)}`),
      ),
      button("Sign out", () => signOut(device), "quiet"),
    );

  /** @param {{player_id: string, name: string | null}} block */
  const blockRow = ({ player_id, name }) =>
    h(
      "li",
      { key: player_id },
      h("span.grow", named(name)),
      button("Unblock", () => api.delete(`/v1/me/blocks/${player_id}`).then(refresh), "quiet"),
    );

  const erasing = () =>
    panel(
      "Erase",
      h("p.muted", "Your games stay on the record, with no name at your seat."),
      h("div.row", button("Erase my account", erase, "danger")),
    );

  function draw() {
    const name = renaming.text("name", account.name ?? "");
    const content = [
      h("div.row.spread", h("h1", "Account"), link("Your record", `#/player/${who.id}`, "quiet")),
      h(
        "form.panel",
        { onsubmit: rename },
        h("div.joined", nameField(name), h("button.primary", "Save")),
        h("p.muted", name.value === account.name ? "It shows in past games too." : "Not saved yet."),
      ),
      panel(
        "Devices",
        h("ul.rows", devices.map(deviceRow)),
        h("div.row", button("Sign in another device", offerCode)),
        h(
          "div",
          { role: "status" },
          offered &&
            h(
              "div.invitation",
              h("p", "On the other device, open Account and enter"),
              h("p", h("code.large", offered.code)),
              h("p.muted", "It works once, for five minutes. Whoever has it becomes you."),
            ),
        ),
      ),
      h(
        "form.panel",
        { onsubmit: switchPlayer },
        h("h2", "Have a code from another device?"),
        h("div.joined", codeField(), h("button", "Sign in")),
        h("p.muted", "That device's player replaces this one here."),
      ),
      blocks.items.length > 0 && panel("Blocked", h("ul.rows", blocks.items.map(blockRow)), blocks.more()),
      erasing(),
    ];
    screen.show("Account", h("div.stack.column", { key: "account" }, content));
  }

  try {
    await refresh();
    await screen.keepFresh(refresh);
  } catch (error) {
    if (!(error instanceof Problem) || error.code !== "suspended") throw error;
    // Erasure is all that a suspended player may ask for.
    screen.show(
      "Account",
      h("div.stack.column", h("h1", "Account"), h("p.notice", explain(error)), erasing()),
    );
  }
}
