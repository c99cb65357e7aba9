"""A tournament as its events leave it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from ninelives.events.chain import Entry
from ninelives.events.codec import TooNew, Undecodable
from ninelives.service.leagues.tournaments import events as ev


class Status(StrEnum):
    OPEN = "open"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Player(NamedTuple):
    times_entered: int
    withdrawn_by: ev.By | None = None


@dataclass(frozen=True, slots=True)
class Round:
    # Both by game id.
    tables: Mapping[str, ev.Table]
    results: Mapping[str, ev.TableEnded] = field(default_factory=dict)
    opened: bool = False
    closed_ms: int | None = None

    @property
    def unended(self) -> list[ev.Table]:
        return [table for game_id, table in self.tables.items() if game_id not in self.results]


@dataclass(frozen=True, slots=True)
class Tournament:
    id: str
    terms: ev.Terms
    seed: str = field(repr=False)
    method: int
    created_ms: int
    at_ms: int
    status: Status = Status.OPEN
    times_amended: int = 0
    # Everyone who has ever entered.
    players: Mapping[str, Player] = field(default_factory=dict)
    rounds: tuple[Round, ...] = ()
    cancelled: ev.TournamentCancelled | None = None

    @property
    def over(self) -> bool:
        return self.status in (Status.FINISHED, Status.CANCELLED)

    @property
    def active(self) -> list[str]:
        return [player_id for player_id, player in self.players.items() if player.withdrawn_by is None]

    def is_active(self, player_id: str) -> bool:
        return player_id in self.players and self.players[player_id].withdrawn_by is None

    def is_removed(self, player_id: str) -> bool:
        return player_id in self.players and self.players[player_id].withdrawn_by is ev.By.ORGANISER

    @property
    def unended(self) -> list[ev.Table]:
        return self.rounds[-1].unended if self.rounds else []

    @property
    def opened(self) -> int:
        """The number of the last round whose tables have their games."""
        return sum(each.opened for each in self.rounds)

    def round_of(self, game_id: str) -> int | None:
        """Gives the number of the round that a game is in, counted from 1."""
        return next((number for number, each in enumerate(self.rounds, 1) if game_id in each.tables), None)

    def tables(self) -> Iterator[tuple[ev.Table, ev.TableEnded | None]]:
        for each in self.rounds:
            for game_id, table in each.tables.items():
                yield table, each.results.get(game_id)


def fold(tournament_id: str, entries: Iterable[Entry], state: Tournament | None = None) -> Tournament:
    for entry in entries:
        event, at_ms = ev.TOURNAMENT.decode(entry), entry["at_ms"]
        state = evolve(state, event, at_ms) if state else begin(tournament_id, event, at_ms)
    assert state
    return state


def begin(tournament_id: str, event: ev.TournamentEvent, at_ms: int) -> Tournament:
    if not isinstance(event, ev.TournamentCreated):
        raise Undecodable(f"a tournament cannot begin with {event.TYPE}")
    if event.method > ev.NEWEST_METHOD:
        raise TooNew(f"its method is {event.method}, and this release knows none after {ev.NEWEST_METHOD}")
    return Tournament(tournament_id, event.terms, event.seed, event.method, at_ms, at_ms)


def evolve(state: Tournament, event: ev.TournamentEvent, at_ms: int) -> Tournament:
    state = replace(state, at_ms=at_ms)
    match event:
        case ev.TournamentCreated():
            raise Undecodable("a tournament is created once")
        case ev.TournamentAmended(starts_at_ms):
            terms = replace(state.terms, starts_at_ms=starts_at_ms)
            return replace(state, terms=terms, times_amended=state.times_amended + 1)
        case ev.PlayerEntered(player_id):
            times = state.players.get(player_id, Player(0)).times_entered
            return replace(state, players={**state.players, player_id: Player(times + 1)})
        case ev.PlayerWithdrew(player_id, by):
            player = state.players[player_id]._replace(withdrawn_by=by)
            return replace(state, players={**state.players, player_id: player})
        case ev.RoundSeated(_, tables):
            seated = Round({table.game_id: table for table in tables})
            return replace(state, status=Status.RUNNING, rounds=(*state.rounds, seated))
        case ev.RoundOpened(number):
            return _with_round(state, number, replace(state.rounds[number - 1], opened=True))
        case ev.TableEnded(game_id):
            number = state.round_of(game_id) or 0
            played = state.rounds[number - 1]
            return _with_round(state, number, replace(played, results={**played.results, game_id: event}))
        case ev.RoundClosed(number):
            return _with_round(state, number, replace(state.rounds[number - 1], closed_ms=at_ms))
        case ev.TournamentFinished():
            return replace(state, status=Status.FINISHED)
        case ev.TournamentCancelled():
            return replace(state, status=Status.CANCELLED, cancelled=event)


def _with_round(state: Tournament, number: int, changed: Round) -> Tournament:
    return replace(state, rounds=(*state.rounds[: number - 1], changed, *state.rounds[number:]))
