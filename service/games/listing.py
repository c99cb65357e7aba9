"""Lists of games and players, from the stored read models."""

from collections.abc import Iterator

from ninelives.events.chain import Json
from ninelives.events.codec import plain
from ninelives.events.record import Record
from ninelives.events.store.errors import Damaged
from ninelives.events.terms import Visibility
from ninelives.projections.history import is_over
from ninelives.projections.state import OVER
from ninelives.projections.stored.game_lists import GameFilter, Listed
from ninelives.projections.stored.model import Page, Paging
from ninelives.projections.stored.standings import Order
from ninelives.projections.summary import Summary, facts_of
from ninelives.service.accounts.accounts import STAFF, Account, Role
from ninelives.service.accounts.names import names_of
from ninelives.service.accounts.players import no_such_player
from ninelives.service.context import Context
from ninelives.service.games.failures import report_damage
from ninelives.service.games.games import Game

_EXPORT_PAGE = 200


def summary_of(ctx: Context, who: Account, game: Game) -> Json:
    return _shown(ctx, who, Page([(game.state.id, facts_of(game.state).summary)], None)).items[0]


def lobbies(ctx: Context, who: Account, paging: Paging) -> Page[Json]:
    return _shown(ctx, who, ctx.game_lists.lobbies(who.app_id, paging))


def open_games(ctx: Context, who: Account, paging: Paging) -> Page[Json]:
    return _shown(ctx, who, ctx.game_lists.open_games(who.id, paging))


def games(ctx: Context, who: Account, wanted: GameFilter, paging: Paging) -> Page[Json]:
    """For staff, every game. For an app, its own."""
    return _shown(ctx, who, ctx.game_lists.games(wanted._replace(app_id=who.app_id), paging))


def history(ctx: Context, who: Account, player_id: str, paging: Paging) -> Page[Json]:
    def visible(summary: Summary) -> bool:
        return who.role is not Role.PLAYER or summary.public or who.id in summary.player_ids

    wanted = GameFilter(tuple(OVER), _player(ctx, who, player_id).id, also=visible)
    return _shown(ctx, who, ctx.game_lists.games(wanted, paging))


def statistics(ctx: Context, who: Account, player_id: str) -> Json:
    player = _player(ctx, who, player_id)
    return {"player_id": player.id, "name": player.name, **ctx.standings.tally(player.id)._asdict()}


def standings(ctx: Context, who: Account, order: Order, paging: Paging) -> Page[Json]:
    page = ctx.standings.ranked(who.app_id, order, paging)
    names = names_of(ctx, [player_id for _, player_id, _ in page.items])
    rows = [
        {
            "rank": rank,
            "player_id": player_id,
            "name": names[player_id],
            "played": tally.played,
            "won": tally.won,
        }
        for rank, player_id, tally in page.items
    ]
    return Page(rows, page.next_cursor)


def matching_ids(ctx: Context, wanted: GameFilter) -> Iterator[str]:
    """A page at a time, so that memory stays flat."""
    paging = Paging(None, _EXPORT_PAGE)
    while True:
        page = ctx.game_lists.games(wanted, paging)
        yield from (game_id for game_id, _ in page.items)
        if page.next_cursor is None:
            return
        paging = paging._replace(cursor=page.next_cursor)


def records(ctx: Context, wanted: GameFilter) -> Iterator[Record | Damaged]:
    """A game that cannot be given is named in its place, so that an export is never silently short."""
    for game_id in matching_ids(ctx, wanted):
        try:
            stored = ctx.log.load(game_id)
            # The list is only a copy. The log says whether the secrets may go out.
            if stored is None or not is_over(stored.events):
                raise Damaged(game_id, "it is listed as over, and its log is not; rebuild the projections")
            yield stored.record
        except Damaged as damage:
            report_damage(damage)
            yield damage


def _player(ctx: Context, who: Account, player_id: str) -> Account:
    player = ctx.accounts.fresh(player_id)
    if (
        player is None
        or player.role is not Role.PLAYER
        or not (who.role in STAFF or who.app_id == player.app_id)
    ):
        raise no_such_player()
    return player


def _shown(ctx: Context, who: Account, page: Page[Listed]) -> Page[Json]:
    names = names_of(ctx, {player_id for _, summary in page.items for player_id in summary.player_ids})
    items = [
        {
            "id": game_id,
            "version": summary.version,
            "status": summary.status,
            "visibility": Visibility.PUBLIC if summary.public else Visibility.PRIVATE,
            "max_players": summary.max_players,
            "options": plain(summary.options),
            "auto_start": summary.auto_start,
            "players": [
                {"seat": seat, "player_id": player_id, "name": names[player_id], "bot": seat in summary.bots}
                for seat, player_id in enumerate(summary.player_ids)
            ],
            "created_ms": summary.created_ms,
            "updated_ms": summary.updated_ms,
            "waiting_for": summary.waiting_for,
            "waiting_for_you": any(summary.player_ids[seat] == who.id for seat in summary.waiting_for),
            "deadline_ms": summary.prompt[2] if summary.prompt else None,
            "winner": summary.winner,
            "voided": summary.voided,
        }
        for game_id, summary in page.items
    ]
    return Page(items, page.next_cursor)
