"""A tournament as the API shows it."""

from dataclasses import dataclass

from ninelives.events.chain import Entry, Json
from ninelives.events.store.keyring import Keyring
from ninelives.events.tournament_record import tournament_record_of
from ninelives.service.accounts.accounts import Account, Accounts
from ninelives.service.accounts.names import names_of
from ninelives.service.audit.spreadsheet import csv_of
from ninelives.service.cache import Cache
from ninelives.service.leagues.tournaments import events as ev
from ninelives.service.leagues.tournaments.repository import Loaded
from ninelives.service.leagues.tournaments.standings import Standing, points_for, standings, winner_of
from ninelives.service.leagues.tournaments.state import Round
from ninelives.service.leagues.tournaments.summary import TournamentSummary, summary_of
from ninelives.service.leagues.tournaments.tournaments import organises
from ninelives.service.refusals import invalid

_COLUMNS = (*Standing._fields[:2], "name", *Standing._fields[2:], "suspended")
# By the chain's head. A crowd asks for the same standings.
_LATELY_COUNTED: Cache[list[Standing]] = Cache(32)


@dataclass
class TournamentViews:
    accounts: Accounts
    keyring: Keyring

    def summary(self, who: Account | None, summary: TournamentSummary) -> Json:
        shown = summary._asdict()
        shown |= shown.pop("terms")
        withdrawn_by, game_ids = shown.pop("withdrawn_by"), shown.pop("game_ids")
        organiser_id = shown["organiser_id"]
        by_app = organiser_id == shown.pop("app_id")
        organiser = None if by_app else self.accounts.many([organiser_id])[organiser_id]
        return shown | {
            # An erased player's words are hidden at once, and deleted by a worker.
            "name": summary.name if by_app or organiser else "",
            "organiser_name": organiser and organiser.name,
            "players": sum(by is None for by in withdrawn_by.values()),
            "you": who
            and {
                "organiser": organises(who, organiser_id),
                "entered": who.id in withdrawn_by and withdrawn_by[who.id] is None,
                "removed": withdrawn_by.get(who.id) == ev.By.ORGANISER,
                "game_id": game_ids.get(who.id),
            },
        }

    def whole(self, who: Account | None, loaded: Loaded, number: int | None = None) -> Json:
        """Shows a tournament with its standings, and the tables of round `number` or of the latest."""
        state = loaded.state
        if number is not None and number > state.opened:
            raise invalid("/round", f"This tournament has had {state.opened} rounds.")
        number = number or state.opened
        return {
            **self.summary(who, summary_of(loaded)),
            "winner_id": winner_of(state, _ranked(loaded)),
            "tables": _tables(state.rounds[number - 1]) if number else [],
            "standings": self._standings(loaded),
        }

    def rounds(self, loaded: Loaded) -> list[Json]:
        return [
            {"round": number, "closed_ms": each.closed_ms, "tables": _tables(each)}
            for number, each in enumerate(loaded.state.rounds, 1)
            if each.opened
        ]

    def csv(self, loaded: Loaded) -> bytes:
        return csv_of([_COLUMNS, *([row[name] for name in _COLUMNS] for row in self._standings(loaded))])

    def record(self, who: Account | None, loaded: Loaded) -> Json:
        state, stored = loaded
        moderates = bool(who and (who.is_staff_for(state.terms.app_id) or who.is_app(state.terms.app_id)))
        events: list[Entry] = [
            each if _is_shown(each, state.over, moderates) else {**each, "secret": None}
            for each in stored.events
        ]
        public_keys = sorted(self.keyring.public_keys().values())
        return tournament_record_of(events, stored.receipt) | {"public_keys": public_keys}

    def _standings(self, loaded: Loaded) -> list[Json]:
        rows = _ranked(loaded)
        player_ids = [each.player_id for each in rows]
        names, suspended = names_of(self.accounts, player_ids), self.accounts.suspended(player_ids)
        return [
            {**each._asdict(), "name": names[each.player_id], "suspended": each.player_id in suspended}
            for each in rows
        ]


def _ranked(loaded: Loaded) -> list[Standing]:
    head = loaded.stored.receipt["hash"]
    if (rows := _LATELY_COUNTED.get(head)) is None:
        _LATELY_COUNTED.put(head, rows := standings(loaded.state))
    return rows


def _tables(played: Round) -> list[Json]:
    def shown(table: ev.Table, result: ev.TableEnded | None) -> Json:
        places = result.places if result else ()
        return {
            "game_id": table.game_id,
            "player_ids": table.player_ids,
            "ending": result and result.ending,
            "places": places,
            "points": [points_for(place, len(places)) for place in places],
        }

    return [shown(table, played.results.get(game_id)) for game_id, table in played.tables.items()]


def _is_shown(entry: Entry, over: bool, moderates: bool) -> bool:
    """Whether a secret is shown: the seed only after the end, and who blocks whom only to moderators."""
    secret = entry["secret"]
    if secret is None or not over:
        return False
    return entry["type"] == ev.TournamentCreated.TYPE or moderates or secret["data"] == {"apart": []}
