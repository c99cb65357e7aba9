"""Standings over some of the games, counted when they are asked for."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ninelives.projections.state import Status
from ninelives.projections.stored.game_lists import MAX_SCANNED, GameFilter, GameLists
from ninelives.projections.stored.model import Page, Paging
from ninelives.projections.stored.standings import Order, Tally, credits_of, record_of
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.refusals import Code, Refusal

MAX_GAMES_COUNTED = 50_000
_PLAYERS_AT_ONCE = 200


def ranked_over(
    game_lists: GameLists, accounts: Accounts, wanted: GameFilter, order: Order, paging: Paging
) -> Page[tuple[int, str, Tally]]:
    """As `Standings.ranked`. The games are those of `wanted`'s app or, with none, of open sign-ups."""
    tallies = _tallies(game_lists, wanted)
    rows, rank, last_record, cursor = list[tuple[int, str, Tally]](), 0, "", None
    best_first = sorted((record_of(tally, order), player_id) for player_id, tally in tallies.items())
    for place, (record, player_id) in enumerate(_listed(accounts, iter(best_first)), 1):
        if record != last_record:
            rank, last_record = place, record
        if (member := f"{record}.{player_id}") > (paging.cursor or ""):
            if len(rows) == paging.limit:
                return Page(rows, cursor)
            rows.append((rank, player_id, tallies[player_id]))
            cursor = member
    return Page(rows, None)


def _tallies(game_lists: GameLists, wanted: GameFilter) -> dict[str, Tally]:
    played, won = Counter[str](), Counter[str]()
    paging, app_id = Paging(None, MAX_SCANNED), wanted.app_id
    # Only an app gives labels.
    if wanted.label and not app_id:
        return {}
    wanted = wanted._replace(statuses=[Status.FINISHED], also=lambda summary: summary.app_id == app_id)
    for _ in range(MAX_GAMES_COUNTED // MAX_SCANNED):
        page = game_lists.games(wanted, paging)
        for _game_id, summary in page.items:
            for player_id, credit in credits_of(summary).items():
                played[player_id] += credit.played
                won[player_id] += credit.won
        if page.next_cursor is None:
            return {player_id: Tally(count, won[player_id]) for player_id, count in played.items() if count}
        paging = paging._replace(cursor=page.next_cursor)
    detail = f"Filtered standings go through {MAX_GAMES_COUNTED:,} games at most. Ask for a shorter time."
    raise Refusal(Code.LIMIT_REACHED, detail)


def _listed(accounts: Accounts, ranked: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Less the erased and the suspended, looked up only as far as is read."""
    while some := list(islice(ranked, _PLAYERS_AT_ONCE)):
        found = accounts.many(player_id for _, player_id in some)
        suspended = accounts.suspended(found)
        yield from (each for each in some if found[each[1]] and each[1] not in suspended)
