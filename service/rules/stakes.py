"""What a rated table, a tournament's or a quick match does not allow: a say in who sits or begins."""

import re

from ninelives.projections.state import State
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.rules.commands import Create, Join
from ninelives.service.rules.rule_sets import calls_roll

MAX_LABEL_CHARS = 64
# A label is in the log for good, so it is a name for programs, and not free text.
LABEL = re.compile(rf"^[A-Za-z0-9][A-Za-z0-9._:/-]{{0,{MAX_LABEL_CHARS - 1}}}$")
LABEL_WORDS = f"1 to {MAX_LABEL_CHARS} letters, digits or `._:/-`, with a letter or digit first"
MIN_CHECK_IN_MS, MAX_CHECK_IN_MS = 1_000, 7 * 24 * 3_600_000


def check_stakes(command: Create) -> None:
    stakes = command.stakes
    if stakes.label is not None and not LABEL.fullmatch(stakes.label):
        raise invalid("/label", f"Must be {LABEL_WORDS}.")
    table = (stakes.tournament_id, stakes.round, stakes.organiser_id, stakes.check_in_ms)
    if table != (None,) * len(table):
        if not all(table) or len(command.players) != command.max_players or command.auto_start:
            raise invalid("/player_ids", "A tournament's table has a round, an organiser and no free seat.")
        if not MIN_CHECK_IN_MS <= (stakes.check_in_ms or 0) <= MAX_CHECK_IN_MS:
            raise invalid("/check_in_ms", f"Must be from {MIN_CHECK_IN_MS} to {MAX_CHECK_IN_MS}.")
    elif stakes.rated and not (command.hosted_by_app or (command.auto_start and len(command.players) == 1)):
        raise invalid("/rated", "Only a quick match, or a table that an app seats, can be rated.")
    if (stakes.rated or stakes.tournament_id) and any(each.bot for each in command.players):
        raise invalid("/player_ids", "A rated table, or a tournament's, has no bots.")


def require_open_to(state: State, join: Join) -> None:
    """Refuses a newcomer at a table where nobody may choose to sit."""
    if join.bot:
        require_casual(state, "add a bot")
    elif state.seated_by_tournament(join.player_id):
        raise Refusal(Code.NOT_IN_LOBBY, "You left this table or did not answer in time, and have no seat.")
    elif state.stakes.tournament_id:
        raise Refusal(Code.FORBIDDEN, "This table is only for the players that its tournament seated.")
    elif state.stakes.rated and not state.terms.hosted_by_app and not join.quick_match:
        raise Refusal(Code.FORBIDDEN, "Nobody picks a rated table. Ask for a rated quick match.")


def require_hostable(state: State, deed: str) -> None:
    if calls_roll(state):
        raise Refusal(Code.FORBIDDEN, f"Nobody may {deed} at a quick match.")


def require_casual(state: State, deed: str) -> None:
    if state.stakes.rated or state.stakes.tournament_id:
        kind = "tournament's" if state.stakes.tournament_id else "rated"
        raise Refusal(Code.FORBIDDEN, f"Nobody may {deed} at a {kind} table.")
