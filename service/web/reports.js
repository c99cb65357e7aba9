// @ts-check
// Moderation, for staff: a report in the queue, and what may be done to a player.

import { quote, statusPill, textArea } from "./disputes.js";
import { h } from "./dom.js";
import { draft } from "./drafts.js";
import { select } from "./terms.js";
import { button, confirmed, field, link, panel, pill, task, tick } from "./widgets.js";
import { dateTime, named, say } from "./words.js";

/** @import { Client, Schemas } from "./client/index.js" */

const DAY_MS = 86_400_000;
const SUSPENSION_DAYS = [1, 7, 30, 0];

/** @param {Schemas["Report"]} report @param {Client} api @param {() => Promise<unknown>} refresh */
export function reportRow(report, api, refresh) {
  const { id, player_id, player_name, reporter_name, game_id, closing } = report;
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
          h("a", { href: `#/player/${player_id}` }, named(player_name)),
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

/** Only an operator may act. @param {Schemas["ModeratedPlayer"]} record @param {Client} api @param {boolean} operator @param {() => Promise<unknown>} refresh */
export function moderationPanel(record, api, operator, refresh) {
  const path = `/v1/players/${record.player_id}`;
  const { suspension } = record;
  const form = draft(`moderation ${record.player_id}`, {
    days: "1",
    name: record.name,
    locked: record.name_locked,
  });
  const done = () => {
    form.clear();
    return refresh();
  };
  const suspend = task(async () => {
    const days = Number(form.get("days"));
    const consequence = say`${named(record.name)} will leave every lobby and ranking, and be unable to play.`;
    if (!(await confirmed("Suspend this player?", consequence, "Suspend"))) return;
    const until_ms = days ? Date.now() + days * DAY_MS : null;
    await api.post(`${path}/suspend`, { reason: form.get("reason"), until_ms }).then(done);
  });
  const rename = task(() =>
    api.patch(path, { name: form.get("name"), name_locked: form.get("locked") }).then(done),
  );
  /** @param {Schemas["ModeratorAction"]} each */
  const deed = ({ action, staff_name, at_ms, reason }) =>
    h(
      "li",
      h(
        "div",
        h("p", named(staff_name ?? "Staff"), `: ${action.replace("_", " ")}`, reason && ` (${reason})`),
        h("small", dateTime(at_ms)),
      ),
    );
  /** @param {number} days */
  const length = (days) => (days ? `${days} d` : "For good");
  const suspending = h(
    "form.stack",
    { onsubmit: suspend },
    field("Reason, which the player sees", textArea({ ...form.text("reason"), rows: 2 })),
    h(
      "div.joined",
      select("Length", form.text("days"), SUSPENSION_DAYS, length),
      h("button.danger", "Suspend"),
    ),
  );
  return panel(
    "Moderation",
    suspension &&
      h(
        "p.row",
        pill(
          suspension.until_ms ? `Suspended until ${dateTime(suspension.until_ms)}` : "Suspended for good",
          "bad",
        ),
        operator && button("Reinstate", () => api.post(`${path}/reinstate`, {}).then(done)),
      ),
    operator
      ? [
          !suspension && suspending,
          h(
            "form.stack",
            { onsubmit: rename },
            h(
              "div.joined",
              field("Name", h("input", { ...form.text("name"), required: true })),
              h("button", "Rename"),
            ),
            tick("Lock the name", form.tick("locked")),
          ),
        ]
      : h("p.muted", "Suspending and renaming need an operator's key."),
    record.actions.length > 0 && h("ul.rows", record.actions.map(deed)),
  );
}
