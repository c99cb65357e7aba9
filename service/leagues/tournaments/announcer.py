"""Tells a tournament's players and its app's webhooks of each step. After a crash some may be told twice."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ninelives.events.chain import Json
from ninelives.projections.stored.inboxes import Inboxes, Notice
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.leagues.tournaments import events as ev
from ninelives.service.leagues.tournaments.repository import TOLD, Loaded, TournamentRepository
from ninelives.service.leagues.tournaments.standings import standings
from ninelives.service.leagues.tournaments.state import Tournament
from ninelives.service.webhooks.news import Item
from ninelives.service.webhooks.outbox import Outbox
from ninelives.service.webhooks.webhooks import Topic

_ENDING_STANDS_MS = 24 * 3_600_000


@dataclass
class Announcer:
    repository: TournamentRepository
    inboxes: Inboxes
    outbox: Outbox
    accounts: Accounts

    def announce(self, loaded: Loaded) -> None:
        state, stored = loaded
        untold = [(entry, ev.TOURNAMENT.decode(entry)) for entry in stored.events[stored.told :]]
        if not untold:
            return
        notices = _Notices(state)
        told = [each for _, event in untold for each in notices.of(event)]
        accounts = self.accounts.many({player_id for player_id, _ in told})
        self.inboxes.send_all([each for each in told if accounts[each[0]]])
        if app_id := state.terms.app_id:
            items = []
            for entry, event in untold:
                if news := self._news(state, event):
                    data = {"tournament_id": state.id, "version": entry["seq"], **news[1]}
                    items.append(Item(f"{state.id}_{entry['seq']}", news[0], entry["at_ms"], data))
            self.outbox.send(app_id, items)
        self.repository.note(state.id, TOLD, str(len(stored.events)))

    def _news(self, state: Tournament, event: ev.TournamentEvent) -> tuple[Topic, Json] | None:
        match event:
            case ev.TournamentAmended(starts_at_ms):
                return Topic.TOURNAMENT_CHANGED, {"starts_at_ms": starts_at_ms}
            case ev.PlayerEntered(player_id):
                return Topic.TOURNAMENT_PLAYER_ENTERED, self._player(player_id)
            case ev.PlayerWithdrew(player_id):
                return Topic.TOURNAMENT_PLAYER_WITHDREW, self._player(player_id)
            case ev.RoundOpened(number):
                tables = state.rounds[number - 1].tables.values()
                shown = [{"game_id": each.game_id, "player_ids": each.player_ids} for each in tables]
                return Topic.TOURNAMENT_ROUND_OPENED, {"round": number, "tables": shown}
            case ev.TableEnded(game_id, ev.Ending.VOIDED):
                return Topic.TOURNAMENT_CORRECTED, {"round": state.round_of(game_id), "game_id": game_id}
            case ev.RoundClosed(number):
                return Topic.TOURNAMENT_ROUND_CLOSED, {"round": number}
            case ev.TournamentFinished():
                return Topic.TOURNAMENT_FINISHED, {}
            case ev.TournamentCancelled(reason):
                return Topic.TOURNAMENT_CANCELLED, {"reason": reason}
            case _:
                return None

    def _player(self, player_id: str) -> Json:
        account = self.accounts.many([player_id])[player_id]
        return {"player_id": player_id, "external_id": account and account.external_id}


@dataclass
class _Notices:
    state: Tournament

    @cached_property
    def _scores(self) -> dict[str, Json]:
        return {each.player_id: {"rank": each.rank, "points": each.points} for each in standings(self.state)}

    def of(self, event: ev.TournamentEvent) -> Iterator[tuple[str, Notice]]:
        state = self.state
        match event:
            case ev.TournamentAmended(starts_at_ms):
                notice = self._notice("changed", {"starts_at_ms": starts_at_ms}, _ENDING_STANDS_MS)
                yield from ((each, notice) for each in state.active)
            case ev.PlayerEntered(player_id):
                yield player_id, self._notice("entered", {})
            case ev.PlayerWithdrew(player_id, by):
                stands_ms = _ENDING_STANDS_MS if by is ev.By.ORGANISER else 0
                yield player_id, self._notice("withdrawn", {"by": by}, stands_ms)
            case ev.RoundOpened(number):
                for table in state.rounds[number - 1].tables.values():
                    fields = {"round": number, "game_id": table.game_id}
                    notice = self._notice("round", fields, state.terms.check_in_ms)
                    yield from ((each, notice) for each in table.player_ids)
            case ev.TableEnded(game_id, ev.Ending.VOIDED):
                for each in state.rounds[(state.round_of(game_id) or 0) - 1].tables[game_id].player_ids:
                    notice = self._notice("corrected", {"game_id": game_id, **self._scores[each]})
                    # It must not replace a round's notice that still stands.
                    yield each, notice._replace(about=f"corrected {game_id}", stands_ms=_ENDING_STANDS_MS)
            case ev.RoundClosed(number):
                for each in state.active:
                    yield each, self._notice("round_closed", {"round": number, **self._scores[each]})
            case ev.TournamentFinished():
                for each in state.active:
                    yield each, self._notice("finished", self._scores[each], _ENDING_STANDS_MS)
            case ev.TournamentCancelled():
                yield from ((each, self._notice("cancelled", {}, _ENDING_STANDS_MS)) for each in state.active)
            case _:
                pass

    def _notice(self, name: str, fields: Json, stands_ms: int = 0) -> Notice:
        tournament_id = self.state.id
        return Notice(
            f"tournament_{name}",
            {"tournament_id": tournament_id, **fields},
            f"tournament {tournament_id}",
            stands_ms,
        )
