// A player's hand and buttons. Every action is built from `you.actions`, so there are no rules here.

import { cardFace, cardName, cardUse, grouped } from "./cards.js";
import { h } from "./dom.js";
import { choices } from "./widgets.js";
import { depth, seatName } from "./words.js";

const KEYS = { d: "draw", n: "nope", a: "allow" };
const WAYS = ["", "One", "Two: steal a card", "Three: demand a card"];

/** `act` sends an action, and `redraw` shows a change of selection. */
export function newHand(root, act, redraw) {
  let view;
  // What has been chosen so far. It outlives updates, and is held to the offers on each.
  let picked = {};

  const offerOf = (type) => view?.you?.actions.find((each) => each.body.type === type);
  const offersOf = (card) =>
    view.you.actions.filter(({ body, choose }) => body.cards?.[0] === card || choose.card?.includes(card));

  function pick(changes) {
    picked = { ...picked, ...changes };
    redraw();
  }

  function select(card) {
    const last = picked.card;
    picked = card === last ? {} : { card };
    redraw();
    const next = picked.card ? ".picker :is(input, select, button.primary)" : `.hand [data-card=${last}]`;
    root.querySelector(next)?.closest("input, select, button").focus();
  }

  function send(action) {
    picked = {};
    act(action);
  }

  function submit(action) {
    return (event) => {
      event.preventDefault();
      send(action);
    };
  }

  function handCard([card, copies]) {
    const dimmed = (offerOf("draw") || offerOf("give")) && !offersOf(card).length;
    const state = { "aria-pressed": picked.card === card, class: dimmed && "dimmed" };
    const control = h(
      "button",
      { type: "button", onclick: () => select(card), ...state },
      cardFace(card, copies),
    );
    return h("li", { key: card }, control);
  }

  function cardPicker(card) {
    const offers = offersOf(card);
    const offer = offers.find((each) => each.body.cards?.length === picked.copies) ?? offers[0];
    const about = h("p.about", h("b", cardName(card)), " ", h("span.muted", cardUse(card)));
    if (!offer) return h("div.picker", { key: card }, about);
    const { body, choose } = offer;
    const valid = (name) => choose[name]?.find((each, _, all) => all.length === 1 || each === picked[name]);
    const action = { ...body, target: valid("target"), named: valid("named"), card: valid("card") };
    const ways = offers.map((each) => each.body.cards?.length).map((count) => [count, WAYS[count] ?? count]);
    const targets = choose.target?.map((seat) => [seat, seatName(view, seat)]);
    const verb = body.cards ? `Play ${["", "", "two ", "three "][body.cards.length] ?? ""}` : "Give ";
    return h(
      "form.picker",
      { key: card, onsubmit: submit(action) },
      about,
      (offers.length > 1 || body.cards?.length > 1) &&
        choices("Play", "copies", ways, body.cards.length, (copies) => pick({ copies })),
      targets && choices("On", "target", targets, action.target, (target) => pick({ target })),
      choose.named && namePicker(choose.named, action.named),
      h("button.primary", verb + cardName(card)),
    );
  }

  function namePicker(cards, chosen) {
    const options = cards.map((card) => h("option", { value: card }, cardName(card)));
    const state = { value: chosen ?? "", onchange: (event) => pick({ named: event.target.value }) };
    const select = h(
      "select",
      { required: true, ...state },
      h("option", { value: "" }, "Choose a card"),
      options,
    );
    return h("label.inline", h("span", "Demand"), select);
  }

  function positionPicker({ body, choose: { position: places } }) {
    const position = places.includes(picked.position) ? picked.position : places[0];
    const jump = (label, place) =>
      h("button", { type: "button", onclick: () => pick({ position: place() }) }, label);
    const range = { type: "range", min: places[0], max: places.at(-1), value: position };
    const words = { "aria-label": "Position in the draw pile", "aria-valuetext": depth(position) };
    return h(
      "form.picker.placing",
      { key: "position", onsubmit: submit({ ...body, position }) },
      jump("Top", () => places[0]),
      h("input", { ...range, ...words, oninput: (event) => pick({ position: event.target.valueAsNumber }) }),
      jump("Bottom", () => places.at(-1)),
      jump("Random", () => places[Math.floor(Math.random() * places.length)]),
      h("button.primary", `Hide it ${depth(position)}`),
    );
  }

  // A button is keyed by its prompt, so a press that began on one window cannot end on the next.
  function offerButton(type, label, look) {
    const body = offerOf(type)?.body;
    if (!body) return null;
    const key = Object.keys(KEYS)
      .find((each) => KEYS[each] === type)
      .toUpperCase();
    const props = {
      key: `${type} ${body.prompt}`,
      type: "button",
      "aria-keyshortcuts": key,
      onclick: () => send(body),
    };
    return h(`button.big.${look}`, props, label, h("kbd", { "aria-hidden": true }, key));
  }

  function hint() {
    if (offerOf("draw")) return "Pick a card to play, or draw to end your turn.";
    if (offerOf("give")) return "Pick the card to give away.";
    if (offerOf("nope"))
      return offerOf("allow") ? "Nope it, or allow it." : "You may Nope while the window is open.";
    return offerOf("allow") ? "Allow it, or let the clock run out." : "Pick a card to see what it does.";
  }

  return {
    shortcut({ key, repeat }) {
      if (key === "Escape" && picked.card) return () => select(picked.card);
      const offer = !repeat && offerOf(KEYS[key.toLowerCase()]);
      return offer && (() => send(offer.body));
    },

    show(latest, sending) {
      view = latest;
      const { hand } = view.you;
      if (picked.card && !hand.includes(picked.card)) picked = {};
      const placing = offerOf("place_kitten");
      return h(
        "section.mine",
        { key: "mine", "aria-label": "Your hand", tabindex: -1, "data-anchor": true },
        h("ul.hand", hand.length ? grouped(hand).map(handCard) : h("li.muted", "You have no cards.")),
        h(
          "div.dock",
          { "aria-busy": sending, class: view.you.actions.length > 0 && "asking" },
          placing ? positionPicker(placing) : picked.card ? cardPicker(picked.card) : h("p.hint", hint()),
          h(
            "div.answers",
            offerButton("nope", "Nope!", "nope"),
            offerButton("allow", "Allow", ""),
            offerButton("draw", "Draw", picked.card ? "" : "primary"),
          ),
        ),
      );
    },
  };
}
