"""Standings over some of the games, counted when they are asked for."""

from collections.abc import Iterator
from itertools import islice

from ninelives.projections.state import Status
from ninelives.projections.stored.game_lists import MAX_SCANNED, GameFilter, GameLists
from ninelives.projections.stored.model import Page, Paging
from ninelives.projections.stored.standings import Order, Score, Standings, Tally, record_of
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.refusals import Code, Refusal

MAX_GAMES_COUNTED = 50_000
_PLAYERS_AT_ONCE = 200


def ranked_over(
    scores: dict[str, Score], accounts: Accounts, order: Order, paging: Paging
) -> Page[tuple[int, str, Score]]:
    """Rank, player id and score, best first, as `Standings.ranked` gives them."""
    rows, rank, last_record, cursor = list[tuple[int, str, Score]](), 0, "", None
    best_first = sorted((record_of(score, order), player_id) for player_id, score in scores.items())
    for place, (record, player_id) in enumerate(_listed(accounts, iter(best_first)), 1):
        if record != last_record:
            rank, last_record = place, record
        if (member := f"{record}.{player_id}") > (paging.cursor or ""):
            if len(rows) == paging.limit:
                return Page(rows, cursor)
            rows.append((rank, player_id, scores[player_id]))
            cursor = member
    return Page(rows, None)


def scores_over(game_lists: GameLists, standings: Standings, wanted: GameFilter) -> dict[str, Score]:
    """By player. The games are those of `wanted`'s app or, with none, of open sign-ups."""
    tallies: dict[str, Tally] = {}
    paging, app_id = Paging(None, MAX_SCANNED), wanted.app_id
    # Only an app gives labels.
    if wanted.label and not app_id:
        return {}
    wanted = wanted._replace(statuses=[Status.FINISHED], also=lambda summary: summary.app_id == app_id)
    for _ in range(MAX_GAMES_COUNTED // MAX_SCANNED):
        page = game_lists.games(wanted, paging)
        for player_id, credit in standings.tallies_over(dict(page.items)).items():
            tallies[player_id] = tallies.get(player_id, Tally()).plus(credit)
        if page.next_cursor is None:
            return {player_id: each.score for player_id, each in tallies.items() if each.score.played}
        paging = paging._replace(cursor=page.next_cursor)
    detail = f"Filtered standings go through {MAX_GAMES_COUNTED:,} games at most. Ask for a shorter time."
    raise Refusal(Code.LIMIT_REACHED, detail)


def _listed(accounts: Accounts, ranked: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Less the erased and the suspended, looked up only as far as is read."""
    while some := list(islice(ranked, _PLAYERS_AT_ONCE)):
        found = accounts.many(player_id for _, player_id in some)
        suspended = accounts.suspended(found)
        yield from (each for each in some if found[each[1]] and each[1] not in suspended)
