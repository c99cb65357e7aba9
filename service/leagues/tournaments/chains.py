"""Tournaments in Redis. Each is a signed chain, stored as a game's log is and added to by the same loop."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ninelives.events.chain import EMPTY, Entry, Head
from ninelives.events.codec import TooNew
from ninelives.events.signing import Receipt, ReceiptKind
from ninelives.events.store import keys
from ninelives.events.store.appending import Append, Appender, NoAppend
from ninelives.events.store.client import BadKey, Script, Store, pairs
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged, FromLaterRelease
from ninelives.events.store.keyring import Keyring
from ninelives.events.store.log import append_fields, chain_in
from ninelives.events.store.stored_game import MISSHAPEN, Vouch, check_chain, head_of
from ninelives.service.cache import Cache
from ninelives.service.leagues.tournaments.events import TournamentCreated, TournamentEvent
from ninelives.service.leagues.tournaments.state import Tournament, fold
from ninelives.service.refusals import Code, Refusal

CACHED_TOURNAMENTS = 200
_APPEND = Script(__package__, "append")
_RELEASE = Script(__package__, "release")
# A crowd that joins at once queues in its process. Otherwise nearly all of it would lose each race.
_QUEUES = tuple(threading.Lock() for _ in range(64))
Decision = Callable[[Tournament], Sequence[TournamentEvent]]


class StoredTournament(NamedTuple):
    id: str
    # Free text, which no chain covers. Empty once its organiser has been erased.
    name: str
    # The last event that players and webhooks have been told of.
    told: int
    events: list[Entry]
    receipt: Receipt


class Loaded(NamedTuple):
    state: Tournament
    stored: StoredTournament


def due_key(partition: int) -> str:
    """Tournament ids, by when a worker should next look at them."""
    return f"nl:{{p{partition}}}:tournaments-due"


def no_such_tournament() -> Refusal:
    return Refusal(Code.NOT_FOUND, "There is no such tournament, or it is private.")


def check_tournament(stored: StoredTournament, vouch: Vouch, known: Loaded | None = None) -> Loaded:
    """`stored` has the events that follow `known`, or else all. Raises Damaged."""
    head = head_of(known.stored.receipt) if known else EMPTY
    check_chain(
        stored.id, ReceiptKind.TOURNAMENT, head, {"events": stored.events, "receipt": stored.receipt}, vouch
    )
    try:
        return _extended(known, stored)
    except TooNew:
        raise FromLaterRelease(stored.id) from None
    except MISSHAPEN:
        raise Damaged(stored.id, "one of the tournament's events is malformed") from None


class Chains:
    def __init__(self, store: Store, keyring: Keyring, appender: Appender, clock: Clock) -> None:
        self._store = store
        self._keyring = keyring
        self._appender = appender
        self._clock = clock
        self._cache: Cache[Loaded] = Cache(CACHED_TOURNAMENTS)

    def find(self, tournament_id: str) -> Loaded | None:
        """As its chain has it now."""
        if not keys.GAME_ID.fullmatch(tournament_id):
            return None
        try:
            known = self._cache.get(tournament_id)
            loaded = (known and self._read(tournament_id, known)) or self._read(tournament_id, None)
        except (BadKey, *MISSHAPEN):
            raise Damaged(tournament_id, "one of the tournament's keys was changed in Redis") from None
        if loaded:
            self._cache.put(tournament_id, loaded)
        return loaded

    def get(self, tournament_id: str) -> Loaded:
        if loaded := self.find(tournament_id):
            return loaded
        raise no_such_tournament()

    def create(self, tournament_id: str, name: str, created: TournamentCreated) -> Loaded:
        """If a tournament has this id already, gives that one."""

        def store(entries: list[Entry], receipt: Receipt) -> bool:
            return self._add(EMPTY, StoredTournament(tournament_id, name, 0, entries, receipt), 0)

        events = [(self._clock.now_ms(), created)]
        self._appender.write(Append(ReceiptKind.TOURNAMENT, tournament_id, EMPTY, events, store))
        return self.get(tournament_id)

    def run(self, tournament_id: str, decide: Decision, wake_in_ms: int | None = 0) -> Loaded:
        """`wake_in_ms` is when a worker is to look at what this adds. None is for one that is looking."""

        def decision(known: Loaded) -> Append[Loaded] | NoAppend[Loaded]:
            if not (events := decide(known.state)):
                self._store.replicate(_chain_key(tournament_id))
                return NoAppend(known)
            head, at_ms = head_of(known.stored.receipt), max(self._clock.now_ms(), known.state.at_ms)

            def store(entries: list[Entry], receipt: Receipt) -> Loaded | None:
                news = known.stored._replace(events=entries, receipt=receipt)
                if not self._add(head, news, wake_in_ms):
                    return None
                self._cache.put(tournament_id, loaded := _extended(known, news))
                return loaded

            return Append(
                ReceiptKind.TOURNAMENT, tournament_id, head, [(at_ms, each) for each in events], store
            )

        with _QUEUES[hash(tournament_id) % len(_QUEUES)]:
            return self._appender.run(lambda: self.get(tournament_id), decision)

    def install(self, stored: StoredTournament) -> None:
        """Put a checked tournament into Redis, unless it is there."""
        self._add(EMPTY, stored, None)

    def note(self, tournament_id: str, field: str, value: str | int) -> None:
        self._store.write("HSET", _notes_key(tournament_id), field, value)

    def wake(self, tournament_id: str) -> None:
        self._store.call("ZADD", _due_key_of(tournament_id), self._clock.now_ms(), tournament_id)

    def release(self, tournament_id: str, leased_until_ms: int, next_ms: int | None) -> None:
        command = _RELEASE([_due_key_of(tournament_id)], tournament_id, leased_until_ms, next_ms or "")
        self._store.call(*command)

    def ids(self) -> Iterator[str]:
        """Every tournament, some perhaps twice."""
        named = (key.rpartition(":")[2] for key in self._store.scan("nl:{p*}:tournament:*"))
        return filter(keys.GAME_ID.fullmatch, named)

    def _read(self, tournament_id: str, known: Loaded | None) -> Loaded | None:
        """None if there is no chain, or none that carries on from `known`."""
        head = head_of(known and known.stored.receipt)
        appends, flat = self._store.batch(
            [("XRANGE", _chain_key(tournament_id), head.seq, "+"), ("HGETALL", _notes_key(tournament_id))]
        )
        if not appends or (known and appends[0][1][1] != known.stored.receipt["hash"].encode()):
            return None
        notes = pairs(flat)
        name, told = notes.get("name", b"").decode(errors="replace"), int(notes.get("told", 0))
        chain = chain_in(tournament_id, ReceiptKind.TOURNAMENT, appends[1:] if known else appends)
        if chain["receipt"] is None:
            return known and known._replace(stored=known.stored._replace(name=name, told=told))
        news = StoredTournament(tournament_id, name, told, chain["events"], chain["receipt"])
        return check_tournament(news, self._keyring.vouches_for, known)

    def _add(self, head: Head, news: StoredTournament, wake_in_ms: int | None) -> bool:
        where = [_chain_key(news.id), _notes_key(news.id), _due_key_of(news.id)]
        due_ms = "" if wake_in_ms is None else str(self._clock.now_ms() + wake_in_ms)
        fields = append_fields(news.events, news.receipt)
        return bool(
            self._store.write(
                *_APPEND(where, news.id, head.hash or "", *fields, due_ms, news.name, news.told)
            )
        )


def _extended(known: Loaded | None, news: StoredTournament) -> Loaded:
    if known is None:
        return Loaded(fold(news.id, news.events), news)
    return Loaded(
        fold(news.id, news.events, known.state), news._replace(events=known.stored.events + news.events)
    )


def _chain_key(tournament_id: str) -> str:
    return f"nl:{{p{keys.partition_of(tournament_id)}}}:tournament:{tournament_id}"


def _notes_key(tournament_id: str) -> str:
    return f"nl:{{p{keys.partition_of(tournament_id)}}}:tournament-notes:{tournament_id}"


def _due_key_of(tournament_id: str) -> str:
    return due_key(keys.partition_of(tournament_id))
