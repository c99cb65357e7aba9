"""The entry to the rules: a state and a command give events, or a refusal."""

from ninelives.events import game as ev
from ninelives.events.actions import Action, Answer, Signed
from ninelives.projections.history import TimeAllowed
from ninelives.projections.state import State, Status
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules import commands as do
from ninelives.service.rules import lobby, online, quick_tables, starting
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.lateness import late_by
from ninelives.service.rules.offers import offers
from ninelives.service.rules.prompts import PROMPTS
from ninelives.service.rules.refusal_reasons import refusal_reason
from ninelives.service.rules.rule_sets import keeps_signatures

_BY_THE_CLOCK = (do.Expire, do.Extend)


def decide(state: State, command: do.Command, received_ms: int, now_ms: int) -> Draft:
    """Gives a command's events, or raises a Refusal. None follow if it has been done, or is not yet due."""
    draft = Draft(state, received_ms, now_ms)
    deadline_ms = state.deadline_ms
    if isinstance(command, _BY_THE_CLOCK):
        if deadline_ms is None or draft.received_ms < deadline_ms:
            return draft
    elif isinstance(command, do.Act) and (late_ms := _answer_late_by(state, command.answer, received_ms)):
        raise too_late(late_ms)
    elif deadline_ms is not None and draft.received_ms > deadline_ms:
        raise too_late(draft.received_ms - deadline_ms)

    match command:
        case do.Act(seat, answer):
            draft.think_ms, draft.signature = answer.think_ms, _signature(state, seat, answer.signed)
            _answer(draft, seat, answer.action)
        case do.Expire():
            online.expire(draft)
        case do.Extend():
            online.extend(draft)
        case do.Join():
            lobby.join(draft, command)
        case do.AddSeed(seat, seed):
            lobby.add_seed(draft, seat, seed)
        case do.SealSeed(seat, seed_hash):
            lobby.seal_seed(draft, seat, seed_hash)
        case do.Reveal():
            starting.answer_check(draft, command)
        case do.CallRoll(silent):
            quick_tables.call_roll(draft, silent)
        case do.RequestBots(seat, after_ms):
            lobby.require_room_in_log(state)
            quick_tables.request_bots(draft, seat, after_ms)
        case do.Requeue():
            quick_tables.requeue(draft)
        case do.Leave(seat):
            lobby.unseat(draft, seat, ev.PlayerLeft)
        case do.Remove(seat):
            lobby.unseat(draft, seat, ev.PlayerRemoved)
        case do.Start(first_seat):
            starting.start(draft, first_seat)
        case do.Concede(seat, signed):
            draft.signature = _signature(state, seat, signed)
            online.concede(draft, seat)
        case do.Forfeit(seat, staff_id):
            online.forfeit(draft, seat, staff_id)
        case do.ComeBack(seat):
            online.come_back(draft, seat)
        case do.Pause(staff_id):
            online.pause(draft, staff_id)
        case do.Resume(staff_id):
            online.resume(draft, staff_id)
        case do.Cancel(reason, staff_id):
            online.cancel(draft, reason, staff_id)
    return draft


def too_late(late_by_ms: int) -> Refusal:
    return Refusal(Code.TOO_LATE, f"This arrived {late_by_ms} ms after the deadline.", late_by_ms=late_by_ms)


def _signature(state: State, seat: int, signed: Signed | None) -> ev.MoveSigned | None:
    """The event that keeps a signature, if the rule set has one. Checking it needs the chain's hashes."""
    return ev.MoveSigned(seat, signed) if signed and keeps_signatures(state) else None


def _answer_late_by(state: State, answer: Answer, received_ms: int) -> int | None:
    """Judges an answer by its own arrival, since one in the grace may be stored ahead of a timely one."""
    prompt = state.prompt
    if prompt is None or prompt.id != answer.action.prompt or state.status is not Status.PLAYING:
        return None
    allowed = TimeAllowed(prompt.deadline_ms, prompt.length_ms)
    return late_by(state, allowed, received_ms, answer.think_ms)


def _answer(draft: Draft, seat: int, action: Action) -> None:
    state = draft.state
    if state.prompt is None or state.prompt.id != action.prompt:
        raise Refusal(Code.STALE_PROMPT, f"Prompt {action.prompt} is not the open prompt.")
    if seat in state.prompt.allowed:
        raise Refusal(Code.STALE_PROMPT, "You have allowed this play, and an allow is final for its window.")
    online.require_playing(state)
    if not any(offer.admits(action) for offer in offers(state, seat)):
        raise Refusal(Code.ILLEGAL_ACTION, refusal_reason(state, seat, action))
    PROMPTS[state.prompt.kind].steps[action.type](draft, seat, action)
