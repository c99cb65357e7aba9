"""What the service does to keep a lobby moving, under any rule set.

These are not rules, and the verifier does not ask for them: they only withhold or send a command that
every rule set has. That is how they reach version 1, which is frozen.
"""

from ninelives.events.terms import Visibility
from ninelives.projections.state import State, Status
from ninelives.projections.summary import Summary
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules.commands import Join
from ninelives.service.rules.rule_sets import RULE_SETS, RuleSet, rules_of

MAX_JOINS_EACH = 10
# The end of a lobby's log is kept for those who sit there: their seeds, and bots for the empty seats.
_KEPT_EVENTS = 10


def check_admission(state: State, join: Join) -> None:
    """Refuses a person whose coming and going, or a crowd's, would use up the lobby's log."""
    if join.bot or state.status is not Status.LOBBY or state.seat_of(join.player_id) is not None:
        return
    if state.former.count(join.player_id) >= MAX_JOINS_EACH:
        detail = f"You have sat down at this table {MAX_JOINS_EACH} times, which is the most."
        raise Refusal(Code.LIMIT_REACHED, detail)
    if _worn_out(rules_of(state), state.version):
        detail = "So many have come and gone that this lobby takes no more people. Its host can add bots."
        raise Refusal(Code.LIMIT_REACHED, detail)


def admits(state: State, join: Join) -> bool:
    try:
        check_admission(state, join)
    except Refusal:
        return False
    return True


def takes_people(summary: Summary) -> bool:
    """Whether a lobby should be listed, or offered by quick match."""
    rules = RULE_SETS.get(summary.rules_version)
    return (
        rules is not None
        and summary.status == Status.LOBBY
        and len(summary.player_ids) < summary.max_players
        and summary.ready_by_ms is None
        and not _worn_out(rules, summary.version)
    )


def start_due_ms(state: State) -> int | None:
    """When to send Start for the idle host of a full public lobby: after a turn's time."""
    terms = state.terms
    waiting = state.status is Status.LOBBY and state.ready_check is None and state.host is not None
    if not waiting or terms.visibility is not Visibility.PUBLIC or len(state.players) < terms.max_players:
        return None
    return state.at_ms + min(terms.options.turn_ms, terms.lobby_idle_ms // 2)


def _worn_out(rules: RuleSet, events: int) -> bool:
    return events >= rules.max_lobby_events - _KEPT_EVENTS
