// How to play, on one page.

import { catalogue } from "./api.js";
import { cardFace, cardName, cardUse } from "./cards.js";
import { h } from "./dom.js";
import { panel } from "./widgets.js";

const BASICS = [
  [
    "A turn",
    "Play as many cards as you like, then draw one. Draw a Kitten with no Defuse and you are out. The last player left wins.",
  ],
  [
    "Pairs and triples",
    "Two of a kind steal a random card from an opponent. Three of a kind demand a card by name.",
  ],
  [
    "Nope",
    "Every play waits a few seconds before it happens. A Nope in that time cancels it, and another Nope brings it back.",
  ],
];

export function rulesPage(screen) {
  const entry = (card) =>
    h("li.panel", cardFace(card), h("div", h("h3", cardName(card)), h("p.muted", cardUse(card))));
  screen.show(
    "Rules",
    h(
      "div.stack",
      h("h1", "How to play"),
      h(
        "div.lists",
        BASICS.map(([title, text]) => panel(title, h("p", text))),
      ),
      h("h2", "The cards"),
      h("ul.glossary", [...catalogue.cards.keys()].map(entry)),
    ),
  );
}
