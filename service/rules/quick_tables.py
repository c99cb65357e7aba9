"""The rules of a table that quick match opened, from version 3: the roll call, bots and requeueing."""

from ninelives.events import game as ev
from ninelives.projections.state import State
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.ready import check_length_ms
from ninelives.service.rules.rule_sets import RuleSet, calls_roll, rules_of
from ninelives.service.rules.starting import check_or_deal, require_lobby
from ninelives.service.rules.timing import is_slow


def call_roll(draft: Draft, silent: tuple[int, ...]) -> None:
    """Deals a full table if no seat is silent, and otherwise gives those seats time to check in."""
    state = draft.state
    _require_waiting(state)
    if not state.full or state.check_in:
        raise Refusal(Code.FORBIDDEN, "The roll is called only at a full table that waits for nobody.")
    people = () if is_slow(state.terms.options) else map(state.seat_of, state.people)
    waiting_for = tuple(seat for seat in people if seat is not None and seat in silent)
    draft.emit(ev.RollCalled(waiting_for, draft.at_ms + check_length_ms(state)))
    if not waiting_for:
        check_or_deal(draft, None, automatic=True)


def requeue(draft: Draft) -> None:
    _require_waiting(draft.state)
    draft.emit(ev.GameCancelled(ev.CancelReason.REQUEUE, staff_id=None))


def check_bots_allowed(rules: RuleSet, stakes: ev.StakesSet) -> None:
    if ev.BotsRequested.TYPE not in rules.shapes.versions:
        raise invalid("/bots_after_ms", f"Rules version {rules.version} seats no bots by quick match.")
    if stakes.rated:
        raise invalid("/bots_after_ms", "A rated table has no bots.")


def request_bots(draft: Draft, seat: int, after_ms: int | None) -> None:
    state = draft.state
    _require_waiting(state)
    check_bots_allowed(rules_of(state), state.stakes)
    if after_ms != state.players[seat].bots_after_ms:
        draft.emit(ev.BotsRequested(seat, state.players[seat].id, after_ms))


def bots_due_ms(state: State) -> int | None:
    """When bots may fill the table: once every seat has waited as long as it asked, or one has sat down."""
    if state.full or state.check_in:
        return None
    if any(player.bot for player in state.players):
        return state.at_ms
    asked = [each.seated_ms + each.bots_after_ms for each in state.players if each.bots_after_ms is not None]
    return max(asked) if len(asked) == len(state.players) else None


def require_bots_due(draft: Draft) -> None:
    if calls_roll(draft.state) and ((due_ms := bots_due_ms(draft.state)) is None or draft.at_ms < due_ms):
        raise Refusal(Code.FORBIDDEN, "Bots come to this table only once every seat has waited as it asked.")


def _require_waiting(state: State) -> None:
    if not calls_roll(state):
        raise Refusal(Code.FORBIDDEN, "This is only for a quick-match table of rules version 3 or later.")
    require_lobby(state)
