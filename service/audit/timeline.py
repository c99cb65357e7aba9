"""Tells a game as lines of text. They quote the record, so each must pass through `printable`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from ninelives.events.annex import ActionRefused, DisputeOpened, DisputeOpenedByStaff, DisputeRuled
from ninelives.events.chain import Entry
from ninelives.events.game import MoveSigned
from ninelives.projections.state import State, Status
from ninelives.projections.visibility import Viewer, shown_annex, shown_cards, shown_entries, shown_own
from ninelives.service.audit.authorship import Move, SignedBy, moves_in
from ninelives.service.audit.findings import counted, day_and_time, short_key
from ninelives.service.audit.sentences import card_name, duration, grouped, in_order, play, seats, sentence
from ninelives.service.rules.rule_sets import keeps_signatures

_TEXTS = {DisputeOpened.TYPE: "reason", DisputeOpenedByStaff.TYPE: "reason", DisputeRuled.TYPE: "note"}
_TEXT_CHARS = 4_000
_SIGNERS = {
    SignedBy.USUAL_KEY: " (Signed by the usual key.)",
    SignedBy.OTHER_KEY: " (Signed by another key, {}.)",
    SignedBy.HIDDEN_KEY: " (Signed.)",
    SignedBy.NOBODY: " (Unsigned.)",
}


def timeline(
    state: State, log: list[Entry], annex: list[Entry], viewer: Viewer, texts: Mapping[str, object]
) -> Iterator[str]:
    """Tells verified entries up to `state`, with each of the annex's after the event that it followed."""
    eyes = "with every card shown" if viewer.seat is None else f"as seat {viewer.seat} saw it"
    yield f"Game {state.id}, {eyes}. Times are UTC."
    for seat, player in enumerate(state.players):
        yield f"  Seat {seat}: {player.id}{' (a bot)' * player.bot}"

    asides = defaultdict(list)
    for entry in shown_entries(shown_annex(annex, viewer, state.over), viewer, state.over):
        asides[entry["data"]["game_seq"]].append(entry)
    last_day = None
    shown = shown_entries(log, viewer, state.over)
    moves = moves_in(shown)
    usual_keys = {
        move["seat"]: move["public_key"] for move in moves if move["signed_by"] is SignedBy.USUAL_KEY
    }
    # Bots sign nothing, and the older rule sets keep no signature.
    signers = {
        seat for seat, player in enumerate(state.players) if keeps_signatures(state) and not player.bot
    }
    marked = {move["seq"]: move for move in moves if move["seat"] in signers}
    for event in shown[: state.version]:
        # A signature is told on its move's line.
        for entry in (*[event] * (event["type"] != MoveSigned.TYPE), *asides[event["seq"]]):
            refused = entry["type"] == ActionRefused.TYPE
            day, time = day_and_time(entry["data"]["received_ms"] if refused else entry["at_ms"])
            if day != last_day:
                yield from ("", last_day := day)
            # A seat's part of the annex is numbered afresh, so the annex's numbers are left out.
            number = entry["seq"] if entry is event else "annex"
            author = _author(marked.get(event["seq"])) if entry is event else _sender(entry, usual_keys)
            yield f"{number:>5}  {time}  {sentence(entry)}{_thought(entry)}{author}"
            yield from _free_text(entry, texts)
    yield ""
    yield from _table(state, viewer)


def _thought(entry: Entry) -> str:
    """Tells how long the player thought. A refusal's own sentence does that already."""
    think_ms = None if entry["type"] == ActionRefused.TYPE else entry["data"].get("think_ms")
    return "" if think_ms is None else f" (Thought for {duration(think_ms)}.)"


def _author(move: Move | None) -> str:
    return _SIGNERS[move["signed_by"]].format(short_key(move["public_key"] or "")) if move else ""


def _sender(aside: Entry, usual_keys: Mapping[int, str | None]) -> str:
    """Tells who signed a refused action, if that is shown."""
    if not (signed := aside["secret"] and aside["secret"]["data"].get("signed")):
        return ""
    usual = signed["public_key"] == usual_keys.get(aside["data"]["seat"])
    return _SIGNERS[SignedBy.USUAL_KEY if usual else SignedBy.OTHER_KEY].format(
        short_key(signed["public_key"])
    )


def _free_text(entry: Entry, texts: Mapping[str, object]) -> Iterator[str]:
    if part := _TEXTS.get(entry["type"]):
        text = texts.get(f"{entry['data']['dispute_id']}:{part}")
        if isinstance(text, str):
            yield f"{'':21}Unverified {part}: {text[:_TEXT_CHARS]}{'...' * (len(text) > _TEXT_CHARS)}"


def _table(state: State, viewer: Viewer) -> Iterator[str]:
    result = state.status if state.winner is None else f"won by seat {state.winner}"
    yield f"The table after event {state.version}: {result}"
    if check := state.ready_check:
        until = " ".join(day_and_time(check.deadline_ms))
        yield f"  A ready check is open, waiting for {seats(check.waiting_for)}, until {until}"
    if check_in := state.check_in:
        until = " ".join(day_and_time(check_in.deadline_ms))
        yield f"  The check-in is open, waiting for {seats(check_in.waiting_for)}, until {until}"
    if state.started_ms is None:
        return
    own, revealed = shown_own(state, viewer), shown_cards(state, viewer)
    hands = dict(enumerate(revealed.hands)) if revealed else {own.seat: own.hand} if own else {}
    for seat, player in enumerate(state.players):
        if not player.alive:
            fate = "forfeited" if player.forfeited else "conceded" if player.conceded else "exploded"
            yield f"  Seat {seat}: {fate}"
        else:
            cards = grouped(hands[seat]) if seat in hands else counted(len(player.hand), "card")
            yield f"  Seat {seat}{' (away)' * player.away}: {cards}"
    if revealed:
        yield f"  Draw pile, top first: {in_order(revealed.draw_pile)}"
    else:
        yield f"  Draw pile: {counted(len(state.draw_pile), 'card')}"
    if own and own.known:
        known = ", ".join(f"{card_name(card)} at {position}" for position, card in own.known)
        yield f"  Known to seat {own.seat}, where 0 is the top: {known}"
    yield f"  Discard pile, oldest first: {in_order(state.discard_pile)}"
    if state.play:
        pending = f"{play(state.play._asdict())}, with {counted(state.play.nopes, 'Nope')}"
        yield f"  In play, by seat {state.play.seat}: {pending}"
    if prompt := state.prompt:
        waiting = f", waiting for {seats(prompt.waiting_for)}" if prompt.waiting_for else ""
        paused = state.status is Status.PAUSED
        until = "its clock stopped" if paused else f"until {' '.join(day_and_time(prompt.deadline_ms))}"
        yield f"  Prompt {prompt.id} ({prompt.kind}) is open{waiting}, {until}"
