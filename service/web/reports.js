// @ts-check
// Moderation, for staff: a report in the queue, a suspension, and what may be done to a player.

import { quote, statusPill, textArea } from "./disputes.js";
import { h } from "./dom.js";
import { draft } from "./drafts.js";
import { select } from "./terms.js";
import { button, confirmed, field, link, panel, pill, task, tick } from "./widgets.js";
import { counted, dateTime, named, say } from "./words.js";

/** @import { Client, Schemas } from "./client/index.js" */

const DAY_MS = 86_400_000;
const SUSPENSION_DAYS = [1, 7, 30, 0];

/** @param {{until_ms: number | null}} suspension */
const spanOf = ({ until_ms }) => (until_ms ? `until ${dateTime(until_ms)}` : "for good");

/** @param {string} id @param {string | null} name */
const playerLink = (id, name) =>
  name == null ? named(name) : h("a", { href: `#/player/${id}` }, named(name));

/** @param {Schemas["Report"]} report @param {Client} api @param {() => Promise<unknown>} refresh */
export function reportRow(report, api, refresh) {
  const { id, player_id, player_name, reported_name, reporter_name, game_id, closing } = report;
  const form = draft(`report ${id}`);
  /** @param {"upheld" | "rejected"} outcome @param {string} verb */
  const close = (outcome, verb) =>
    button(verb, async () => {
      const consequence = "That closes it for good. It does not suspend or rename anyone.";
      if (!(await confirmed(`${verb} this report?`, consequence, "Close the report"))) return;
      await api.post(`/v1/reports/${id}/close`, { outcome, note: form.get("note")?.trim() || null });
      form.clear();
      await refresh();
    });
  return h(
    "li",
    { key: id },
    h(
      "div.grow.lines",
      h(
        "p.row.tight",
        h(
          "span",
          named(reporter_name),
          " reported ",
          playerLink(player_id, reported_name ?? player_name),
          reported_name != null && reported_name !== player_name && say`, who is now ${named(player_name)}`,
        ),
        statusPill({ status: closing?.outcome ?? report.status }),
        h("small", dateTime(report.created_ms)),
      ),
      quote(report.reason),
      closing
        ? h(
            "p.muted",
            say`Closed by ${named(closing.staff_name ?? "staff")}${closing.note && `: ${closing.note}`}`,
          )
        : field("Note, for staff", h("input", { ...form.text("note"), maxlength: 2_000 })),
      h(
        "div.row",
        !closing && [close("upheld", "Uphold"), close("rejected", "Reject")],
        game_id && link("See the game", `#/replay/${game_id}`, "quiet"),
      ),
    ),
  );
}

/** @param {Schemas["SuspendedPlayer"]} suspension */
export const suspensionRow = (suspension) =>
  h(
    "li",
    { key: suspension.player_id },
    h(
      "div.grow.lines",
      h("p", say`${playerLink(suspension.player_id, suspension.name)} is suspended ${spanOf(suspension)}.`),
      suspension.reason && quote(suspension.reason),
      h("small", say`By ${named(suspension.staff_name ?? "staff")}, on ${dateTime(suspension.since_ms)}`),
    ),
  );

/** @param {Schemas["ModeratorAction"]} deed */
function deedRow({ action, staff_name, at_ms, reason, until_ms, name, old_name }) {
  /** @type {Record<string, unknown>} */
  const deeds = {
    suspended: `suspended them ${spanOf({ until_ms: until_ms ?? null })}`,
    reinstated: "reinstated them",
    renamed: say`renamed them from ${named(old_name)} to ${named(name)}`,
    name_locked: "locked their name",
    name_unlocked: "unlocked their name",
  };
  const words = say`${named(staff_name ?? "Staff")} ${deeds[action] ?? action}${reason ? `: ${reason}` : "."}`;
  return h("li", h("div", h("p", words), h("small", dateTime(at_ms))));
}

/** Only an operator may act. @param {Schemas["ModeratedPlayer"]} record @param {Client} api @param {boolean} operator @param {() => Promise<unknown>} refresh */
export function moderationPanel(record, api, operator, refresh) {
  const path = `/v1/players/${record.player_id}`;
  const { suspension } = record;
  const sanction = draft(`suspending ${record.player_id}`, { days: "1" });
  const naming = draft(`renaming ${record.player_id}`, { name: record.name, locked: record.name_locked });
  const suspend = task(async () => {
    const days = Number(sanction.get("days"));
    const question = `Suspend this player ${days ? `for ${counted(days, "day")}` : "for good"}?`;
    const consequence = say`${named(record.name)} will forfeit their running games at once, leave every lobby, tournament and ranking, and be unable to play.`;
    if (!(await confirmed(question, consequence, "Suspend"))) return;
    const until_ms = days ? Date.now() + days * DAY_MS : null;
    await api.post(`${path}/suspend`, { reason: sanction.get("reason"), until_ms });
    sanction.clear();
    await refresh();
  });
  const rename = task(async () => {
    await api.patch(path, { name: naming.get("name"), name_locked: naming.get("locked") });
    naming.clear();
    await refresh();
  });
  /** @param {number} days */
  const length = (days) => (days ? counted(days, "day") : "For good");
  const suspending = h(
    "form.stack",
    { onsubmit: suspend },
    field("Reason, which the player sees", textArea({ ...sanction.text("reason"), rows: 2 })),
    h(
      "div.joined",
      select("Length", sanction.text("days"), SUSPENSION_DAYS, length),
      h("button.danger", "Suspend"),
    ),
  );
  return panel(
    "Moderation",
    suspension &&
      h(
        "p.row",
        pill(`Suspended ${spanOf(suspension)}`, "bad"),
        operator && button("Reinstate", () => api.post(`${path}/reinstate`, {}).then(refresh)),
      ),
    operator
      ? [
          !suspension && suspending,
          h(
            "form.stack",
            { onsubmit: rename },
            h(
              "div.joined",
              field("Name", h("input", { ...naming.text("name"), required: true })),
              h("button", "Rename"),
            ),
            tick("Lock the name", naming.tick("locked")),
          ),
        ]
      : h("p.muted", "Suspending and renaming need an operator's key."),
    record.actions.length > 0 && h("ul.rows", record.actions.map(deedRow)),
  );
}
