// The router. Routes live in the hash, which no server or proxy ever sees.

import { Problem, explain, loadCatalogue } from "./api.js";
import { arbiterPage } from "./arbiter.js";
import { h, render } from "./dom.js";
import { gamePage } from "./game.js";
import { homePage } from "./home.js";
import { replayPage } from "./replay.js";
import { rulesPage } from "./rules.js";
import { invitePage, newTablePage } from "./seating.js";
import { standingsPage } from "./standings.js";
import { link } from "./widgets.js";

const PAGES = new Map([
  ["", homePage],
  ["new", newTablePage],
  ["join", invitePage],
  ["game", gamePage],
  ["replay", replayPage],
  ["arbiter", arbiterPage],
  ["standings", standingsPage],
  ["rules", rulesPage],
]);
const main = document.querySelector("main");
let visit = null;

async function route() {
  const first = !visit;
  visit?.abort();
  visit = new AbortController();
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, id] = path.split("/");
  const screen = newScreen(visit.signal);
  for (const each of document.querySelectorAll("nav a")) {
    each.ariaCurrent = name && each.hash === `#/${name}` ? "page" : null;
  }
  if (!first) main.focus();
  scrollTo(0, 0);
  screen.show("", h("p.loading", { role: "status" }, "Loading…"));
  try {
    if (!PAGES.has(name)) throw new Problem({ status: 404, detail: "There is no such page." });
    await loadCatalogue();
    await PAGES.get(name)(screen, id, new URLSearchParams(query));
  } catch (error) {
    if (screen.signal.aborted) return;
    // The dead token has been forgotten, so this time the page asks who is here.
    if (error.status === 401) return route();
    screen.show("Problem", failure(error));
    if (!(error instanceof Problem)) throw error;
  }
}

function newScreen(signal) {
  const root = document.createElement("div");
  main.replaceChildren(root);
  return {
    root,
    signal,
    reload: () => signal.aborted || route(),
    go: (hash) => signal.aborted || location.assign(hash),
    show(title, content) {
      if (signal.aborted) return;
      const focused = document.activeElement;
      document.title = title ? `${title} · Nine Lives` : "Nine Lives";
      render(root, content);
      // If the focused control has gone, the keyboard carries on from nearby and not from the top.
      if (!focused.isConnected) (root.querySelector("[data-anchor]") ?? main).focus({ preventScroll: true });
    },
  };
}

function failure(error) {
  return h(
    "section.panel.narrow",
    { key: "failure", role: "alert" },
    h("h1", error.status === 404 ? "Nothing here" : "That did not work"),
    h("p", error instanceof Problem ? explain(error) : "The page failed. Reload it to carry on."),
    h("div.row", link("Back to the start", "#/", "primary")),
  );
}

addEventListener("hashchange", route);
route();
