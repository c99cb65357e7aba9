"""What the service does to keep a lobby moving, under any rule set.

These are not rules, and the verifier does not ask for them: they only decide when the service
withholds or sends a command. That is how they reach rule sets that are frozen.
"""

from ninelives.events.terms import Visibility
from ninelives.projections.state import State, Status
from ninelives.projections.summary import Summary
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules.rule_sets import RULE_SETS, RuleSet, rules_of

MAX_JOINS_EACH = 10
# The end of a lobby's log is kept for those who sit there: their seeds, and bots for the empty seats.
_KEPT_EVENTS = 10
# How soon after a change the matchmaker looks at a quick-match table, and how often during its check-in.
QUICK_LOOK_MS = 250
_MAX_HOST_WAIT_MS = 30 * 60_000


def check_admission(state: State, player_id: str) -> None:
    """Refuses a person whose coming and going, or a crowd's, would use up the lobby's log."""
    if state.status is not Status.LOBBY or state.seat_of(player_id) is not None:
        return
    if state.former.count(player_id) >= MAX_JOINS_EACH:
        detail = f"You have sat down at this table {MAX_JOINS_EACH} times, which is the most."
        raise Refusal(Code.LIMIT_REACHED, detail)
    if _worn_out(rules_of(state), state.version):
        detail = "So many have come and gone that this lobby takes no more people. Its host can add bots."
        raise Refusal(Code.LIMIT_REACHED, detail)


def admits(state: State, player_id: str) -> bool:
    """Whether a quick-match table would take this player, and a seal of theirs, whatever they did there."""
    sealed_out = 0 < rules_of(state).max_sealings <= state.sealings.count(player_id)
    return not (sealed_out or player_id in state.removed or state.former.count(player_id) >= MAX_JOINS_EACH)


def seeks_players(state: State) -> bool:
    """Whether quick match should seat people at this table."""
    if not state.quick_match or state.status is not Status.LOBBY or state.ready_check or state.full:
        return False
    silent = len(state.check_in.waiting_for) if state.check_in else 0
    return silent < len(state.people) == len(state.players) and not is_used_up(state)


def is_stalled(state: State) -> bool:
    """Whether a full quick-match table keeps people who are there waiting for one who may not be."""
    check_in = state.check_in if state.quick_match and state.full else None
    return check_in is not None and len(check_in.waiting_for) < len(state.people)


def is_used_up(state: State) -> bool:
    """Whether a table with a free seat has no room left in its log, or for another failed ready check."""
    rules = rules_of(state)
    last_check = state.failed_checks + 1 >= rules.max_failed_checks > 0
    return not state.full and (last_check or _worn_out(rules, state.version))


def takes_people(summary: Summary) -> bool:
    """Whether a lobby should be listed."""
    rules = RULE_SETS.get(summary.rules_version)
    return (
        rules is not None
        and summary.status == Status.LOBBY
        and len(summary.player_ids) < summary.max_players
        and summary.ready_by_ms is None
        and not _worn_out(rules, summary.version)
    )


def attention_due_ms(state: State) -> int | None:
    """When a lobby first needs the service, if that is before its deadline."""
    if state.quick_match and state.status is Status.LOBBY and not state.ready_check:
        assert state.deadline_ms is not None
        return min(state.at_ms + QUICK_LOOK_MS, state.deadline_ms)
    return start_due_ms(state)


def start_due_ms(state: State) -> int | None:
    """When to send Start for the idle host of a full public lobby: after a turn's time."""
    terms = state.terms
    waiting = state.status is Status.LOBBY and state.ready_check is None and state.host is not None
    if not waiting or terms.visibility is not Visibility.PUBLIC or not state.full:
        return None
    return state.at_ms + min(terms.options.turn_ms, terms.lobby_idle_ms // 2, _MAX_HOST_WAIT_MS)


def _worn_out(rules: RuleSet, events: int) -> bool:
    return events >= rules.max_lobby_events - _KEPT_EVENTS
