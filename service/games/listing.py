"""Lists of games and players, from the stored read models."""

from collections.abc import Iterator
from dataclasses import dataclass

from ninelives.events.chain import Json
from ninelives.events.codec import plain
from ninelives.events.record import Record
from ninelives.events.store.errors import Damaged
from ninelives.events.store.log import Log
from ninelives.events.terms import Visibility
from ninelives.projections.history import is_over
from ninelives.projections.state import OVER
from ninelives.projections.stored.game_lists import GameFilter, GameLists, Listed
from ninelives.projections.stored.model import Page, Paging
from ninelives.projections.stored.standings import Order, Standings
from ninelives.projections.summary import Summary, summary_of
from ninelives.service.accounts.accounts import Account, Role
from ninelives.service.accounts.names import names_of
from ninelives.service.accounts.players import Players
from ninelives.service.games.failures import report_damage
from ninelives.service.games.filtered_standings import ranked_over, scores_over
from ninelives.service.games.games import Game
from ninelives.service.rules.hosting import takes_people

_EXPORT_PAGE = 200


@dataclass
class Listing:
    game_lists: GameLists
    standings: Standings
    players: Players
    log: Log

    def summary_of(self, who: Account, game: Game) -> Json:
        return self.items_for(who, [(game.state.id, summary_of(game.state))])[0]

    def lobbies(self, who: Account, paging: Paging) -> Page[Json]:
        page = self.game_lists.lobbies(who.app_id, paging)
        return self._shown(who, page._replace(items=[each for each in page.items if takes_people(each[1])]))

    def open_games(self, who: Account, paging: Paging) -> Page[Json]:
        return self._shown(who, self.game_lists.open_games(who.id, paging))

    def to_watch(self, who: Account, paging: Paging) -> Page[Json]:
        return self._shown(who, self.game_lists.to_watch(who.app_id, paging))

    def items_for(self, who: Account, games: list[Listed]) -> list[Json]:
        return self._shown(who, Page(games, None)).items

    def games(self, who: Account, wanted: GameFilter, paging: Paging) -> Page[Json]:
        """For staff, every game. For an app, or staff who are confined to one, its own."""
        return self._shown(who, self.game_lists.games(wanted._replace(app_id=who.app_id), paging))

    def history(self, who: Account, player_id: str, paging: Paging) -> Page[Json]:
        def visible(summary: Summary) -> bool:
            return who.role is not Role.PLAYER or summary.public or who.id in summary.player_ids

        wanted = GameFilter(tuple(OVER), self.players.known_to(who, player_id).id, also=visible)
        return self._shown(who, self.game_lists.games(wanted, paging))

    def statistics(self, who: Account, player_id: str) -> Json:
        player = self.players.known_to(who, player_id)
        counts = self.standings.tally(player.id)._asdict()
        del counts["played_unranked"], counts["won_unranked"]
        return {"player_id": player.id, "name": player.name, **counts}

    def ranked(
        self, who: Account, order: Order, paging: Paging, wanted: GameFilter | None = None
    ) -> Page[Json]:
        if wanted:
            scores = scores_over(self.game_lists, self.standings, wanted._replace(app_id=who.app_id))
            page = ranked_over(scores, self.players.accounts, order, paging)
        else:
            page = self.standings.ranked(who.app_id, order, paging)
        names = names_of(self.players.accounts, [player_id for _, player_id, _ in page.items])
        rows = [
            {"rank": rank, "player_id": player_id, "name": names[player_id], **score._asdict()}
            for rank, player_id, score in page.items
        ]
        return Page(rows, page.next_cursor)

    def matching_ids(self, wanted: GameFilter) -> Iterator[str]:
        """A page at a time, so that memory stays flat."""
        paging = Paging(None, _EXPORT_PAGE)
        while True:
            page = self.game_lists.games(wanted, paging)
            yield from (game_id for game_id, _ in page.items)
            if page.next_cursor is None:
                return
            paging = paging._replace(cursor=page.next_cursor)

    def records(self, wanted: GameFilter) -> Iterator[Record | Damaged]:
        """A game that cannot be given is named in its place, so that an export is never silently short."""
        for game_id in self.matching_ids(wanted):
            try:
                stored = self.log.load(game_id)
                # The list is only a copy. The log says whether the secrets may go out.
                if stored is None or not is_over(stored.events):
                    raise Damaged(
                        game_id, "it is listed as over, and its log is not; rebuild the projections"
                    )
                yield stored.record
            except Damaged as damage:
                report_damage(damage)
                yield damage

    def _shown(self, who: Account, page: Page[Listed]) -> Page[Json]:
        names = names_of(
            self.players.accounts,
            {player_id for _, summary in page.items for player_id in summary.player_ids},
        )
        items = [
            {
                "id": game_id,
                "version": summary.version,
                "status": summary.status,
                "visibility": Visibility.PUBLIC if summary.public else Visibility.PRIVATE,
                "max_players": summary.max_players,
                "rules_version": summary.rules_version,
                "options": plain(summary.options),
                "auto_start": summary.auto_start,
                "quick_match": summary.quick_match,
                "rated": summary.rated,
                "label": summary.label,
                "tournament_id": summary.tournament_id,
                "players": [
                    {
                        "seat": seat,
                        "player_id": player_id,
                        "name": names[player_id],
                        "bot": seat in summary.bots,
                        "place": summary.place_of(seat),
                    }
                    for seat, player_id in enumerate(summary.player_ids)
                ],
                "created_ms": summary.created_ms,
                "updated_ms": summary.updated_ms,
                "waiting_for": summary.waiting_for,
                "waiting_for_you": any(summary.player_ids[seat] == who.id for seat in summary.waiting_for),
                "deadline_ms": summary.prompt[2] if summary.prompt else summary.ready_by_ms,
                "winner": summary.winner,
                "voided": summary.voided,
            }
            for game_id, summary in page.items
        ]
        return Page(items, page.next_cursor)
