// The router. Routes live in the hash, which no server or proxy ever sees.

import { accountPage } from "./account.js";
import { Problem, client, explain, loadCatalogue, refuse } from "./api.js";
import { arbiterPage } from "./arbiter.js";
import { startCalls } from "./calls.js";
import { h } from "./dom.js";
import { feed, startFeed } from "./feed.js";
import { gamePage } from "./game.js";
import { homePage } from "./home.js";
import { watchPage } from "./listing.js";
import { profilePage } from "./profile.js";
import { replayPage } from "./replay.js";
import { rulesPage } from "./rules.js";
import { newScreen } from "./screen.js";
import { invitePage, newTablePage } from "./seating.js";
import { player, staff } from "./session.js";
import { standingsPage } from "./standings.js";
import { tournamentPage } from "./tournament.js";
import { tournamentsPage } from "./tournaments.js";
import { control, link } from "./widgets.js";

const PAGES = new Map([
  ["", homePage],
  ["new", newTablePage],
  ["join", invitePage],
  ["game", gamePage],
  ["replay", replayPage],
  ["arbiter", arbiterPage],
  ["standings", standingsPage],
  ["rules", rulesPage],
  ["watch", watchPage],
  ["account", accountPage],
  ["player", profilePage],
  ["tournaments", tournamentsPage],
  ["tournament", tournamentPage],
]);
const HEADINGS = { suspended: "Your account is suspended", unavailable: "No answer from the server" };
const main = document.querySelector("main");
let visit = null;

async function route() {
  const first = !visit;
  visit?.abort();
  visit = new AbortController();
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, id] = path.split("/");
  let known = Boolean(player.get() ?? staff.get());
  addEventListener("account", () => (known = true), { signal: visit.signal });
  const screen = newScreen(visit.signal, route);
  for (const each of document.querySelectorAll("nav a")) {
    each.ariaCurrent = name && each.hash === `#/${name}` ? "page" : null;
  }
  if (!first) main.focus();
  scrollTo(0, 0);
  screen.show("", h("p.loading", { role: "status" }, "Loading…"));
  try {
    if (!PAGES.has(name)) throw refuse("There is no such page.", 404);
    await loadCatalogue();
    await PAGES.get(name)(screen, id, new URLSearchParams(query));
  } catch (error) {
    if (screen.signal.aborted) return;
    // The dead token has been forgotten, so this time the page asks who is here.
    if (error.status === 401 && known) return route();
    screen.show("Problem", failure(error));
    if (error.code === "suspended") feed.addEventListener("reinstated", route, { signal: screen.signal });
    if (!(error instanceof Problem)) throw error;
  }
}

function failure(error) {
  return h(
    "section.panel.narrow",
    { key: "failure", role: "alert" },
    h("h1", HEADINGS[error.code] ?? (error.status === 404 ? "Nothing here" : "That did not work")),
    h("p", error instanceof Problem ? explain(error) : "The page failed. Reload it to carry on."),
    h("div.row", link("Back to the start", "#/", "primary"), control("Try again", route)),
  );
}

/** The name may have been changed on another device. */
async function checkName() {
  const who = player.get();
  const account = who && (await client(who).get("/v1/me").catch(() => null));
  if (account && player.get()?.token === who.token) player.set({ ...who, name: account.name });
}

addEventListener("hashchange", route);
// Another tab has signed in or out.
addEventListener("storage", ({ key, oldValue, newValue }) => {
  if (key !== "ninelives.player" || JSON.parse(oldValue)?.token === JSON.parse(newValue)?.token) return;
  dispatchEvent(new Event("account"));
  route();
});
startCalls();
startFeed();
checkName();
route();
