"""Loading tournaments and adding to them. Each is a signed chain, stored and archived as a game's log is."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ninelives.events.chain import EMPTY, Entry, Head
from ninelives.events.codec import TooNew
from ninelives.events.signing import Receipt, ReceiptKind
from ninelives.events.store import keys
from ninelives.events.store.appending import Append, Appender, NoAppend
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged, FromLaterRelease
from ninelives.events.store.log import Appended, Due, Log
from ninelives.events.store.meta import Meta
from ninelives.events.store.stored_game import (
    MISSHAPEN,
    NO_ANNEX,
    StoredGame,
    Vouch,
    check_stored_game,
    head_of,
)
from ninelives.events.tournament_record import TOURNAMENT_ENDINGS
from ninelives.service.cache import Cache
from ninelives.service.leagues.tournaments.events import TournamentCreated, TournamentEvent
from ninelives.service.leagues.tournaments.state import Tournament, fold
from ninelives.service.refusals import Code, Refusal

CACHED_TOURNAMENTS = 200
# The texts that are kept beside a chain.
NAME, TOLD, REMOVED = "name", "told", "removed:"
_NEVER_MS = 2**53
# A crowd that joins at once queues in its process. Otherwise nearly all of it would lose each race.
_QUEUES = tuple(threading.Lock() for _ in range(64))
Decision = Callable[[Tournament], Sequence[TournamentEvent]]


class StoredTournament(NamedTuple):
    """A tournament's chain, and the texts that are kept beside it."""

    id: str
    # Free text, which no chain covers. Empty once its organiser has been erased.
    name: str
    # The last event that players and webhooks have been told of.
    told: int
    events: list[Entry]
    receipt: Receipt
    # Until it is over, a digest for each of an app's users whom the organiser has removed.
    removed: tuple[str, ...] = ()

    def to_log(self) -> StoredGame:
        texts = {NAME: self.name, TOLD: str(self.told), **{REMOVED + each: "" for each in self.removed}}
        return StoredGame(self.id, self.events, self.receipt, NO_ANNEX, texts)


class Loaded(NamedTuple):
    """A tournament's state, with the stored chain that it was folded from."""

    state: Tournament
    stored: StoredTournament

    @property
    def head(self) -> Head:
        return head_of(self.stored.receipt)


def no_such_tournament() -> Refusal:
    return Refusal(Code.NOT_FOUND, "There is no such tournament, or it is private.")


def check_tournament(stored: StoredTournament, vouch: Vouch) -> Loaded:
    """Checks a whole chain against its receipt, and folds it. Raises Damaged."""
    return _loaded(check_stored_game(stored.to_log(), vouch, ReceiptKind.TOURNAMENT), None)


def is_settled(stored: StoredGame) -> bool:
    """Whether the tournament is over, and a worker has announced every event of it."""
    over = any(entry["type"] in TOURNAMENT_ENDINGS for entry in stored.events)
    return over and stored.texts.get(TOLD) == str(len(stored.events))


class TournamentRepository:
    def __init__(self, log: Log, meta: Meta, appender: Appender, clock: Clock) -> None:
        self._log = log
        self._meta = meta
        self._appender = appender
        self._clock = clock
        self._cache: Cache[Loaded] = Cache(CACHED_TOURNAMENTS)

    def find(self, tournament_id: str) -> Loaded | None:
        """Gives the tournament as its chain has it now, from Redis or the archive."""
        known = self._cache.get(tournament_id)
        if known and (news := self._log.after(tournament_id, known.head)):
            events, receipt = known.stored.events + news["events"], news["receipt"] or known.stored.receipt
            stored = StoredGame(tournament_id, events, receipt, *self._log.annex(tournament_id))
        elif found := self._log.load(tournament_id, to_show=True):
            stored, known = found, known if known and known.head == head_of(found.receipt) else None
        else:
            return None
        self._cache.put(tournament_id, loaded := _loaded(stored, known))
        return loaded

    def get(self, tournament_id: str) -> Loaded:
        if loaded := self.find(tournament_id):
            return loaded
        raise no_such_tournament()

    def create(self, tournament_id: str, name: str, created: TournamentCreated) -> Loaded:
        """Stores a new tournament. If one has this id already, gives that one."""

        def store(entries: list[Entry], receipt: Receipt) -> None:
            self._log.install(
                StoredTournament(tournament_id, name, 0, entries, receipt).to_log(), self._due(0)
            )

        events = [(self._clock.now_ms(), created)]
        self._appender.write(Append(ReceiptKind.TOURNAMENT, tournament_id, EMPTY, events, store))
        return self.get(tournament_id)

    def run(self, tournament_id: str, decide: Decision, wake_in_ms: int = 0) -> Loaded:
        """Appends what `decide` gives, and has a worker look at it after `wake_in_ms`."""

        def decision(known: Loaded) -> Append[Loaded] | NoAppend[Loaded]:
            if not (events := decide(known.state)):
                self._log.replicate(tournament_id)
                return NoAppend(known)
            at_ms = max(self._clock.now_ms(), known.state.at_ms)

            def store(entries: list[Entry], receipt: Receipt) -> Loaded | None:
                due = self._due(wake_in_ms)
                if self._log.append(known.head, entries, receipt, due, b"") is Appended.OK:
                    stored = known.stored._replace(events=known.stored.events + entries, receipt=receipt)
                    loaded = Loaded(fold(tournament_id, entries, known.state), stored)
                    self._cache.put(tournament_id, loaded)
                    return loaded
                if not self._log.holds(tournament_id) and (archived := self._log.load(tournament_id)):
                    # It comes back to Redis to be corrected, and is archived again in due course.
                    self._log.install(archived, due)
                return None

            timed = [(at_ms, each) for each in events]
            return Append(ReceiptKind.TOURNAMENT, tournament_id, known.head, timed, store)

        with _QUEUES[hash(tournament_id) % len(_QUEUES)]:
            return self._appender.run(lambda: self.get(tournament_id), decision)

    def put_back(self, stored: StoredTournament) -> None:
        """Restores a checked tournament. It sleeps until the rebuild, since its games are yet to come."""
        self._log.install(stored.to_log(), Due(_NEVER_MS, over=False))

    def note(self, tournament_id: str, name: str, text: str) -> None:
        self._log.set_text(tournament_id, name, text)

    def erase_notes(self, tournament_id: str, names: set[str]) -> bool:
        """Erases them from the archive too. Gives whether there were any."""
        stored = self._log.load(tournament_id)
        if stored is None or names.isdisjoint(stored.texts):
            return False
        self._log.erase_texts(stored, names)
        return True

    def wake(self, loaded: Loaded, at_ms: int = 0) -> None:
        """Sets when a worker next looks at it, by default now, unless it has been added to since."""
        self._log.reschedule(loaded.state.id, loaded.head, Due(at_ms or self._clock.now_ms(), over=False))

    def retire(self, tournament_id: str, loaded: Loaded | None) -> None:
        """Passes a tournament from the workers to the archiver, unless it has been added to since."""
        if loaded:
            self._log.reschedule(tournament_id, loaded.head, Due(loaded.state.at_ms, over=True))
        schedule = keys.TOURNAMENTS.deadlines(keys.partition_of(tournament_id))
        self._log.unschedule(tournament_id, loaded.head if loaded else EMPTY, schedule)

    def ids(self) -> Iterator[str]:
        """Lists every tournament, some perhaps twice."""
        return self._log.game_ids(self._meta.partitions)

    def _due(self, in_ms: int) -> Due:
        return Due(self._clock.now_ms() + in_ms, over=False)


def _loaded(stored: StoredGame, known: Loaded | None) -> Loaded:
    """Folds the events that follow `known`, or else all of them."""
    tournament_id, texts = stored.game_id, stored.texts
    try:
        state = fold(tournament_id, stored.events[known.head.seq if known else 0 :], known and known.state)
        told = int(texts.get(TOLD, 0))
    except TooNew:
        raise FromLaterRelease(tournament_id) from None
    except MISSHAPEN:
        raise Damaged(tournament_id, "one of the tournament's events or notes is malformed") from None
    removed = tuple(sorted(each.removeprefix(REMOVED) for each in texts if each.startswith(REMOVED)))
    name = texts.get(NAME, "")
    return Loaded(state, StoredTournament(tournament_id, name, told, stored.events, stored.receipt, removed))
