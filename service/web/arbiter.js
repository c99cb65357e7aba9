// The arbiter's desk: sign in with a staff key, and go through the disputes.

import { Problem, client } from "./api.js";
import { statusPill } from "./disputes.js";
import { h } from "./dom.js";
import { staff } from "./session.js";
import { button, field, link, paged, task } from "./widgets.js";
import { dateTime, named, say } from "./words.js";

const STAFF_ROLES = ["auditor", "operator"];

export async function arbiterPage(screen, _, query) {
  const who = staff.get();
  if (!who) return screen.show("Arbiter", signIn(screen));
  const status = query.get("status") === "ruled" ? "ruled" : "open";
  const disputes = await paged(client(who), "/v1/disputes", { status }, draw);

  function signOut() {
    staff.set(null);
    screen.reload();
  }

  function draw() {
    const tab = (label, value) =>
      h("a", { href: `#/arbiter?status=${value}`, "aria-current": value === status && "page" }, label);
    const content = [
      h("div.row.spread", h("h1", "Disputes"), button("Sign out", signOut, "quiet")),
      h(
        "p.muted",
        say`Signed in as ${named(who.name ?? who.role)}. This key ${who.live ? "may" : "may not"} see the cards of a running game.`,
      ),
      h("div.tabs", tab("Open", "open"), tab("Ruled", "ruled")),
      disputes.items.length
        ? h("ul.rows", disputes.items.map(row))
        : h("p.muted", `There are no ${status} disputes.`),
      disputes.more(),
    ];
    screen.show("Disputes", h("section.panel.narrow.wider", { key: "desk" }, content));
  }
  draw();
}

function row(dispute) {
  const about = h(
    "p.row.tight",
    named(dispute.player_name),
    statusPill(dispute),
    h("small", dateTime(dispute.opened_ms)),
  );
  return h(
    "li",
    h("div.grow", about, h("p.clipped", { dir: "auto" }, dispute.reason)),
    link("Review", `#/replay/${dispute.game_id}?dispute=${dispute.id}`),
  );
}

function signIn(screen) {
  const onsubmit = task(async ({ key }) => {
    const token = key.trim();
    if (!/^[!-~]+$/.test(token))
      throw new Problem({ detail: "A key has no spaces or accents. Paste it again." });
    const account = await client({ token }).get("/v1/me");
    if (!STAFF_ROLES.includes(account.role))
      throw new Problem({ detail: "That is not an auditor's or an operator's key." });
    staff.set({ ...account, token });
    screen.reload();
  });
  return h(
    "form.panel.narrow",
    { onsubmit },
    h("h1", "Arbiter"),
    h("p", "Sign in to review disputes. The key is kept in this tab only."),
    field("Staff key", h("input", { name: "key", type: "password", required: true, autocomplete: "off" })),
    h("div.row", h("button.primary", "Sign in")),
    h("p.muted", "To make one: ", h("code", "ninelives keys create --role auditor")),
  );
}
