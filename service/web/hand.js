// A player's hand and buttons. Every action is built from `you.actions`, so there are no rules here.
// Each answer has a place of its own, so a press that is meant for one can never land on another.

import { cardFace, cardName, cardUse, grouped } from "./cards.js";
import { h } from "./dom.js";
import { gains } from "./happenings.js";
import { windowAnswers } from "./nopes.js";
import { choices, control } from "./widgets.js";
import { depth, seatName } from "./words.js";

const KEYS = { nope: "N", allow: "A", draw: "D" };
const WAYS = ["", "One", "Two: steal", "Three: demand"];

/** `act` sends an action and says whether it counted, and `redraw` shows a change of selection. */
export function newHand(root, act, redraw) {
  let view, events;
  // What has been chosen so far. It outlives updates, and is held to the offers on each.
  let picked = {};
  let position = null;
  const looked = new Set();

  const offerOf = (type) => view?.you?.actions.find((each) => each.body.type === type);
  const offersOf = (card) =>
    view.you.actions.filter(({ body, choose }) => body.cards?.includes(card) || choose.card?.includes(card));
  const focus = (selector) => root.querySelector(selector)?.focus({ preventScroll: true });

  const inWindow = () => (view.prompt?.kind === "nope" ? windowAnswers(view.prompt.play, view, events) : {});

  function pick(changes) {
    picked = { ...picked, ...changes };
    redraw();
  }

  function select(card) {
    const last = picked.card;
    picked = card === last ? {} : { card };
    looked.add(gains(events, view.you.seat).get(card));
    redraw();
    focus(picked.card ? ".picking :is(input:not(:checked), select, .primary)" : `.hand [value=${last}]`);
  }

  async function send(action) {
    const sent = picked;
    if (!(await act(action))) return;
    if (picked === sent && action.type !== "allow") picked = {};
    redraw();
  }

  function submit(action) {
    return (event) => {
      event.preventDefault();
      send(action);
    };
  }

  function handCard([card, copies], index, all) {
    const dimmed = (offerOf("draw") || offerOf("give")) && !offersOf(card).length;
    const gained = gains(events, view.you.seat).get(card);
    const state = { "aria-pressed": picked.card === card, class: dimmed && "dimmed", value: card };
    const onclick = (event) => (event.detail > 1 && picked.card === card) || select(card);
    const mark = gained && !looked.has(gained) && h("span.new", "New");
    return h(
      "li",
      { key: card, "--place": index - (all.length - 1) / 2 },
      h("button", { type: "button", "data-safe": true, onclick, ...state }, cardFace(card, copies), mark),
    );
  }

  const about = (card) => h("p.about", h("b", cardName(card)), " ", h("span.muted", cardUse(card)));

  function cardPicker(card) {
    const offers = card === "nope" && offerOf("nope") && inWindow().warning ? [offerOf("nope")] : offersOf(card);
    const offer = offers.find((each) => each.body.cards?.length === picked.copies) ?? offers[0];
    const cancel = (label) => control(label, () => select(card), "quiet");
    if (!offer) return h("div.reading", { key: card }, about(card), cancel("Close"));
    const { body, choose } = offer;
    const valid = (name) => choose[name]?.find((each, _, all) => all.length === 1 || each === picked[name]);
    const action = { ...body, target: valid("target"), named: valid("named"), card: valid("card") };
    const ways = offers.map((each) => each.body.cards?.length).map((count) => [count, WAYS[count] ?? count]);
    const targets = choose.target?.map((seat) => [seat, [h("i.dot", { "data-seat": seat }), seatName(view, seat)]]);
    const verb = body.cards ? `Play ${["", "", "two ", "three "][body.cards.length] ?? ""}` : "Give ";
    const label = body.type === "nope" ? inWindow().warning : verb + cardName(card);
    return h(
      "form.picker.picking",
      { key: card, onsubmit: submit(action) },
      !choose.named && about(card),
      (offers.length > 1 || body.cards?.length > 1) &&
        choices("Play", "copies", ways, body.cards.length, (copies) => pick({ copies })),
      targets && choices("On", "target", targets, action.target, (target) => pick({ target })),
      choose.named && namePicker(choose.named, action.named),
      h("div.commit", h("button.primary", { key: body.prompt }, label), cancel("Cancel")),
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
    if (places.length === 1) [position] = places;
    const place = (chosen) => {
      position = chosen;
      redraw();
    };
    const chosen = places.includes(position);
    const where = chosen ? `The Kitten goes ${depth(position)}.` : "Choose where the Kitten goes.";
    const range = { type: "range", min: places[0], max: places.at(-1), value: position ?? places[0] };
    const words = { "aria-label": "Position in the draw pile", "aria-valuetext": where };
    const onpick = (event) => place(event.target.valueAsNumber);
    const step = (by) => () => place(Math.min(places.at(-1), Math.max(places[0], (position ?? places[0]) + by)));
    return h(
      "form.picker.placing",
      { key: "position", onsubmit: submit({ ...body, position }) },
      picked.card && about(picked.card),
      h("p.where", where),
      h(
        "div.depth",
        control("−", step(-1), "", "One card higher"),
        // A tap on the thumb where it stands moves nothing, and so is no input.
        h("input", { ...range, ...words, class: !chosen && "unchosen", oninput: onpick, onpointerup: onpick }),
        control("+", step(1), "", "One card deeper"),
      ),
      h(
        "div.commit",
        control("Top", () => place(places[0])),
        control("Bottom", () => place(places.at(-1))),
        control("Random", () => place(places[Math.floor(Math.random() * places.length)])),
        h("button.primary", { key: body.prompt, disabled: !chosen }, "Hide it"),
      ),
    );
  }

  /** The properties of a button that gives this answer. Each prompt changes its meaning, for the guard. */
  function answering(type) {
    const body = !(type === "nope" && inWindow().warning) && offerOf(type)?.body;
    return { disabled: !body, "data-for": body?.prompt, onclick: () => send(body) };
  }

  function answer(type, [label, outcome], look) {
    const props = { type: "button", "aria-keyshortcuts": KEYS[type], ...answering(type) };
    const told = !props.disabled && outcome;
    return h(
      `button.big.${look}`,
      { ...props, "aria-description": told },
      label,
      h("kbd", { "aria-hidden": true }, KEYS[type]),
      told && h("small", { "aria-hidden": true }, told),
    );
  }

  function hint() {
    if (offerOf("draw")) return "Pick a card to play, or draw to end your turn.";
    if (offerOf("give")) return "Pick the card to give away.";
    if (offerOf("place_kitten")) return "Choose where the Kitten goes.";
    const { warning, situation, nope, allow } = inWindow();
    const [mayNope, mayAllow] = [offerOf("nope") && !warning, offerOf("allow")];
    if (!mayNope && !mayAllow) return null;
    const [object, agree] = allow[0] === "Allow" ? ["Nope it", "allow it"] : [nope[0].replace("!", ""), "accept it"];
    const ways = mayNope ? `${object}, or ${mayAllow ? agree : "let the clock run out"}.` : `You may ${agree}, or let the clock run out.`;
    return situation ? `${situation} ${ways}` : ways;
  }

  return {
    hint,
    answering,

    shortcut({ key, repeat }) {
      if (key === "Escape" && picked.card) return () => select(picked.card);
      const button = root.querySelector(`.answers [aria-keyshortcuts="${CSS.escape(key.toUpperCase())}"]`);
      return button && !repeat && (() => button.click());
    },

    /** To the new choice, but never onto a button that would answer it. */
    focusChoice() {
      if (document.activeElement.closest("dialog, .picking")) return;
      focus(offerOf("place_kitten") ? ".placing input" : offerOf("give") ? ".hand button" : ".answers");
    },

    /** `progress` says how an answer that is on its way is doing. `news` is shown unless it would crowd out a choice. */
    show(game, progress, news) {
      const isNew = game.view.prompt?.id !== view?.prompt?.id;
      ({ view, events } = game);
      const { hand } = view.you;
      const placing = offerOf("place_kitten");
      if (isNew) position = null;
      // A card that was picked to be read must not turn into the card to give.
      if ((isNew && offerOf("give")) || (picked.card && !hand.includes(picked.card))) picked = {};
      const picker = placing ? positionPicker(placing) : picked.card && cardPicker(picked.card);
      const idle = progress ?? hint() ?? (!news && "Pick a card to see what it does.");
      const crowded = placing || offersOf(picked.card).some(({ choose }) => choose.target);
      const { nope = ["Nope!"], allow = ["Allow"] } = inWindow();
      const cards = grouped(hand);
      return h(
        "section.mine",
        { key: "mine", "aria-label": "Your hand", "aria-busy": Boolean(progress) },
        h(
          "div.tray",
          { class: hint() && "asking" },
          !crowded && news,
          picker,
          (!picker || progress || (hint() && picker.props.class === "reading")) && idle && h("p.hint", idle),
        ),
        h(
          "ul.hand",
          { "--across": cards.length > 5 ? Math.ceil(cards.length / 2) : 5, class: cards.length <= 5 && "few" },
          cards.length ? cards.map(handCard) : h("li.muted", "You have no cards."),
        ),
        h(
          "div.answers",
          { role: "group", "aria-label": "Your answers", tabindex: -1, "data-anchor": true },
          answer("nope", nope, nope[0] === "Nope!" ? "nope" : "nope.back"),
          answer("allow", allow, "allow"),
          answer("draw", ["Draw", view.turn?.turns_left > 1 ? `First of ${view.turn.turns_left} turns` : "End your turn"], "primary"),
        ),
      );
    },
  };
}
