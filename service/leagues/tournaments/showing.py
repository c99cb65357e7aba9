"""A tournament as the API shows it."""

from dataclasses import dataclass

from ninelives.events.chain import Entry, Json
from ninelives.events.codec import plain
from ninelives.events.seeds import commitment_to
from ninelives.service.accounts.accounts import Account, Accounts
from ninelives.service.accounts.names import names_of
from ninelives.service.audit.spreadsheet import csv_of
from ninelives.service.cache import Cache
from ninelives.service.leagues.tournaments import events as ev
from ninelives.service.leagues.tournaments.audit import RECORD_FORMAT
from ninelives.service.leagues.tournaments.chains import Loaded
from ninelives.service.leagues.tournaments.rules import next_round_ms
from ninelives.service.leagues.tournaments.standings import Standing, standings
from ninelives.service.leagues.tournaments.state import Round
from ninelives.service.leagues.tournaments.tournaments import organises
from ninelives.service.refusals import invalid

_COLUMNS = (*Standing._fields[:2], "name", *Standing._fields[2:])
# By the chain's head. A crowd asks for the same standings.
_LATELY_COUNTED: Cache[list[Standing]] = Cache(32)


@dataclass
class Showing:
    accounts: Accounts

    def summary(self, who: Account | None, loaded: Loaded) -> Json:
        state, stored = loaded
        organiser_id = state.terms.organiser_id
        by_app = organiser_id == state.terms.app_id
        organiser = None if by_app else self.accounts.many([organiser_id])[organiser_id]
        unended = state.rounds[state.opened - 1].unended if state.opened else []
        return {
            "id": state.id,
            # An erased player's words are hidden at once, and deleted by a worker.
            "name": stored.name if by_app or organiser else "",
            "status": state.status,
            "version": len(stored.events),
            "round": state.opened,
            **{name: value for name, value in plain(state.terms).items() if name != "app_id"},
            "organiser_name": organiser and organiser.name,
            "created_ms": state.created_ms,
            "next_round_ms": next_round_ms(state),
            "seed_commitment": commitment_to(state.seed),
            "players": len(state.active),
            "cancel_reason": state.cancelled and state.cancelled.reason,
            "you": who
            and {
                "organiser": organises(who, state),
                "entered": state.is_active(who.id),
                "game_id": next((each.game_id for each in unended if who.id in each.player_ids), None),
            },
        }

    def whole(self, who: Account | None, loaded: Loaded, number: int | None = None) -> Json:
        """With the tables of round `number`, or of the latest."""
        state = loaded.state
        if number is not None and number > state.opened:
            raise invalid("/round", f"This tournament has had {state.opened} rounds.")
        number = number or state.opened
        return {
            **self.summary(who, loaded),
            "tables": _tables(state.rounds[number - 1]) if number else [],
            "standings": self._standings(loaded),
        }

    def csv(self, loaded: Loaded) -> bytes:
        return csv_of([_COLUMNS, *([row[name] for name in _COLUMNS] for row in self._standings(loaded))])

    def record(self, who: Account | None, loaded: Loaded) -> Json:
        state, stored = loaded
        moderates = bool(who and (who.is_staff_for(state.terms.app_id) or who.is_app(state.terms.app_id)))
        events = [
            each if _is_shown(each, state.over, moderates) else {**each, "secret": None}
            for each in stored.events
        ]
        return {
            "format": RECORD_FORMAT,
            "tournament_id": state.id,
            "events": events,
            "receipt": stored.receipt,
        }

    def _standings(self, loaded: Loaded) -> list[Json]:
        head = loaded.stored.receipt["hash"]
        if (rows := _LATELY_COUNTED.get(head)) is None:
            _LATELY_COUNTED.put(head, rows := standings(loaded.state))
        names = names_of(self.accounts, [each.player_id for each in rows])
        return [{**each._asdict(), "name": names[each.player_id]} for each in rows]


def _tables(played: Round) -> list[Json]:
    return [
        {
            "game_id": game_id,
            "player_ids": table.player_ids,
            "ending": (result := played.results.get(game_id)) and result.ending,
            "places": result.places if result else [],
        }
        for game_id, table in played.tables.items()
    ]


def _is_shown(entry: Entry, over: bool, moderates: bool) -> bool:
    """The seed foretells the seating, so it waits for the end. Who blocks whom is for moderators alone."""
    secret = entry["secret"]
    if secret is None or not over:
        return False
    return entry["type"] == ev.TournamentCreated.TYPE or moderates or secret["data"] == {"apart": []}
