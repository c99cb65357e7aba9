"""The logs of all games, or tournaments. Each is a Redis stream with an entry per append, at its last seq."""

from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

import orjson

from ninelives.events.archive import Archive
from ninelives.events.chain import EMPTY, Entry, Head, follow
from ninelives.events.record import Chain
from ninelives.events.signing import Receipt, ReceiptKind, receipt_for
from ninelives.events.store import keys
from ninelives.events.store.client import Arg, BadKey, Script, Store, pairs
from ninelives.events.store.errors import Damaged, Unavailable
from ninelives.events.store.keyring import Keyring
from ninelives.events.store.stored_game import MISSHAPEN, StoredGame, check_chain, check_stored_game, head_of

_APPEND = Script(__package__, "append")
_APPEND_ANNEX = Script(__package__, "append_annex")
_LOAD = Script(__package__, "load")
_LOAD_ANNEX = Script(__package__, "load_annex")
_INSTALL = Script(__package__, "install")
_EVICT = Script(__package__, "evict")
_RESCHEDULE = Script(__package__, "reschedule")
_ARCHIVED_KEPT = 64


class Appended(StrEnum):
    OK = "ok"
    CONFLICT = "conflict"
    EARLY = "early"
    ARCHIVED = "archived"


class Due(NamedTuple):
    """When a worker should next look at a game; or, if it is over, when it ended."""

    at_ms: int
    over: bool


class Log:
    def __init__(
        self, store: Store, keyring: Keyring, archive: Archive | None, layout: keys.Layout = keys.GAMES
    ) -> None:
        self._store = store
        self._layout = layout
        self._keyring = keyring
        self.archive = archive
        self._archived_lately = lru_cache(_ARCHIVED_KEPT)(self._archived)

    def append(
        self,
        head: Head,
        entries: list[Entry],
        receipt: Receipt,
        due: Due,
        facts: bytes,
        not_before_ms: int = 0,
    ) -> Appended:
        """Any `facts` go to the partition's feed. Redis's own clock must have reached `not_before_ms`."""
        game_id, layout = receipt["game_id"], self._layout
        partition = keys.partition_of(game_id)
        shared = [name(partition) for name in (layout.deadlines, keys.ended, keys.feed, layout.archived)]
        schedule = "ended" if due.over else "due"
        command = _APPEND(
            [layout.log(game_id), *shared],
            *(
                game_id,
                head.hash or "",
                *append_fields(entries, receipt),
                schedule,
                due.at_ms,
                not_before_ms,
                facts,
            ),
        )
        return Appended(self._for(game_id, command, write=True).decode())

    def append_annex(
        self, head: Head, entries: list[Entry], receipt: Receipt, text: tuple[str, str] | None, facts: bytes
    ) -> Appended:
        game_id = receipt["game_id"]
        command = _APPEND_ANNEX(
            [
                keys.annex(game_id),
                keys.game(game_id),
                keys.texts(game_id),
                keys.feed(keys.partition_of(game_id)),
            ],
            *(game_id, head.hash or "", *append_fields(entries, receipt), *(text or ("", "")), facts),
        )
        return Appended(self._for(game_id, command, write=True).decode())

    def replicate(self, game_id: str) -> None:
        self._store.replicate(self._layout.log(game_id))

    def holds(self, game_id: str) -> bool:
        """Whether the game is in Redis, and not only in the archive."""
        return bool(self._store.call("EXISTS", self._layout.log(game_id)))

    def load(self, game_id: str, to_show: bool = False) -> StoredGame | None:
        """The whole game, from Redis or else the archive, checked against its receipts.

        `to_show` allows a copy of the same edition that was fetched before. It must not be changed or stored.
        """
        if not keys.GAME_ID.fullmatch(game_id):
            return None
        log, annex, texts, edition, cut = self._for(game_id, _LOAD(self._keys_of(game_id), game_id))
        if cut:
            raise Damaged(game_id, "the end of its log or annex was deleted")
        if log:
            chain = chain_in(game_id, self._layout.kind, log)
            assert chain["receipt"]
            beside = chain_in(game_id, ReceiptKind.ANNEX, annex)
            stored = StoredGame(game_id, chain["events"], chain["receipt"], beside, _texts(texts))
        elif edition is None:
            return None
        elif self.archive is None:
            raise Unavailable("the game is archived, and NINELIVES_ARCHIVE_URL is not set")
        elif to_show:
            return self._archived_lately(game_id, edition.decode())
        else:
            return self._archived(game_id, edition.decode())
        return check_stored_game(stored, self._keyring.vouches_for, self._layout.kind)

    def after(self, game_id: str, head: Head) -> Chain | None:
        """What follows `head`, checked. None if Redis has no append that ends there."""
        appends = self._for(game_id, ("XRANGE", self._layout.log(game_id), head.seq, "+"))
        if not appends or appends[0][0] != b"%d-0" % head.seq:
            return None
        if appends[0][1][1].decode(errors="replace") != head.hash:
            return None
        chain = chain_in(game_id, self._layout.kind, appends[1:])
        if chain["events"]:
            check_chain(game_id, self._layout.kind, head, chain, self._keyring.vouches_for)
        return chain

    def up_to(self, game_id: str, first_seq: int, head: Head) -> list[Entry]:
        """The entries from `first_seq` to `head`, which is trusted and so vouches for them."""
        appends = self._for(game_id, ("XRANGE", keys.game(game_id), max(first_seq - 1, 0), head.seq))
        try:
            found = chain_in(game_id, ReceiptKind.GAME, appends)["events"]
            before = [Head(each["seq"], each["hash"]) for each in found if each["seq"] == first_seq - 1]
            entries = [each for each in found if each["seq"] >= first_seq]
            if follow(game_id, before[0] if first_seq > 1 else EMPTY, entries) == head:
                return entries
        except MISSHAPEN:
            pass
        # It is archived, damaged or stored in other appends. A whole load tells which.
        stored = self.load(game_id, to_show=True)
        entries = stored.events[: head.seq] if stored else []
        if not entries or entries[-1]["hash"] != head.hash:
            raise Unavailable("the game's log was replaced during the read")
        return entries[first_seq - 1 :]

    def annex(self, game_id: str) -> tuple[Chain, dict[str, str]]:
        """A game's annex, checked, and the free text that goes with it."""
        appends, texts = self._for(game_id, _LOAD_ANNEX(self._keys_of(game_id))) or (None, [])
        if appends is None:
            if stored := self.load(game_id, to_show=True):
                return stored.annex, stored.texts
            raise Unavailable("the game's log was replaced during the read")
        annex = chain_in(game_id, ReceiptKind.ANNEX, appends)
        if appends:
            check_chain(game_id, ReceiptKind.ANNEX, EMPTY, annex, self._keyring.vouches_for)
        return annex, _texts(texts)

    def set_text(self, game_id: str, name: str, text: str) -> None:
        """For a chain that is in Redis."""
        self._for(game_id, ("HSET", self._layout.texts(game_id), name, text), write=True)

    def erase_texts(self, stored: StoredGame, names: set[str]) -> None:
        """From every edition, and last from Redis, so that a pass which dies on the way is made again."""
        game_id, archive = stored.game_id, self.archive
        archived = self._layout.archived(keys.partition_of(game_id))
        # A blank archive is either new or not mounted. Only the second can hide a copy of this chain.
        if archive and (self._store.call("HEXISTS", archived, game_id) or not archive.is_blank()):
            for edition in archive.editions_of(stored):
                with suppress(Damaged):
                    old = archive.read(game_id, edition, self._layout.kind)
                    if names & old.texts.keys():
                        kept = {name: text for name, text in old.texts.items() if name not in names}
                        archive.write(old._replace(texts=kept))
        self._for(game_id, ("HDEL", self._layout.texts(game_id), *names), write=True)

    def reschedule(self, game_id: str, head: Head, due: Due) -> None:
        where = [self._layout.log(game_id), self._schedule_of(game_id, due)]
        self._for(game_id, _RESCHEDULE(where, game_id, head.hash or "", due.at_ms))

    def unschedule(self, game_id: str, head: Head, schedule: str) -> None:
        self._for(game_id, _RESCHEDULE([self._layout.log(game_id), schedule], game_id, head.hash or "", ""))

    def install(self, stored: StoredGame, due: Due) -> None:
        """Put a checked game into Redis, unless it is there."""
        game_id, annex = stored.game_id, stored.annex
        command = _INSTALL(
            [*self._keys_of(game_id), self._schedule_of(game_id, due)],
            *(game_id, stored.edition or "", due.at_ms, *append_fields(stored.events, stored.receipt)),
            *(append_fields(annex["events"], annex["receipt"]) if annex["receipt"] else (0, "", "", "")),
            *(part for pair in stored.texts.items() for part in pair),
        )
        self._for(game_id, command, write=True)

    def evict(self, stored: StoredGame, edition: str) -> bool:
        """Delete a game from Redis, if it is still exactly `stored`."""
        game_id = stored.game_id
        command = _EVICT(
            [*self._keys_of(game_id), keys.ended(keys.partition_of(game_id))],
            *(game_id, edition, stored.receipt["hash"], head_of(stored.annex["receipt"]).hash or ""),
        )
        return bool(self._for(game_id, command))

    def has_archived(self, partitions: range) -> bool:
        """Whether any game or tournament has gone to the archive."""
        commands = [("EXISTS", keys.archived(each), keys.TOURNAMENTS.archived(each)) for each in partitions]
        return any(self._store.batch(commands))

    def game_ids(self, partitions: range) -> Iterator[str]:
        """Every game that exists throughout, some perhaps twice.

        Redis comes before the archive, whose list only grows, so a game that moves is not missed.
        """
        for key in self._store.scan(f"nl:{{p*}}:{self._layout.log_name}:*"):
            if keys.GAME_ID.fullmatch(game_id := key.rpartition(":")[2]):
                yield game_id
        for partition in partitions:
            cursor = None
            while cursor != b"0":
                cursor, found = self._store.call(
                    "HSCAN", self._layout.archived(partition), cursor or 0, "COUNT", 1_000
                )
                yield from pairs(found)

    def _archived(self, game_id: str, edition: str) -> StoredGame:
        assert self.archive
        kind = self._layout.kind
        return check_stored_game(self.archive.read(game_id, edition, kind), self._keyring.vouches_for, kind)

    def _schedule_of(self, game_id: str, due: Due) -> str:
        return (keys.ended if due.over else self._layout.deadlines)(keys.partition_of(game_id))

    def _keys_of(self, game_id: str) -> list[str]:
        layout = self._layout
        archived = layout.archived(keys.partition_of(game_id))
        return [layout.log(game_id), keys.annex(game_id), layout.texts(game_id), archived]

    def _for(self, game_id: str, command: tuple[Arg, ...], write: bool = False) -> Any:
        try:
            return self._store.write(*command) if write else self._store.call(*command)
        except BadKey:
            raise Damaged(game_id, "one of its keys was changed in Redis") from None


def append_fields(entries: list[Entry], receipt: Receipt) -> tuple[Arg, ...]:
    return (
        receipt["seq"],
        receipt["hash"],
        f"{receipt['key_id']} {receipt['signature']}",
        orjson.dumps(entries),
    )


def chain_in(game_id: str, kind: ReceiptKind, appends: list[Any]) -> Chain:
    if not appends:
        return {"events": [], "receipt": None}
    try:
        entries = [entry for _, fields in appends for entry in orjson.loads(fields[5])]
        position, (_, head_hash, _, signed, _, _) = appends[-1]
        if position != b"%d-0" % entries[-1]["seq"]:
            raise Damaged(game_id, "its last append is not stored under its number")
        receipt = receipt_for(kind, game_id, entries[-1], *signed.decode().split(" "))
        # The append script trusts this field, so the signature must hold for it.
        receipt["hash"] = head_hash.decode()
    except MISSHAPEN:
        raise Damaged(game_id, "its stream cannot be read") from None
    return {"events": entries, "receipt": receipt}


def _texts(reply: list[bytes]) -> dict[str, str]:
    return {name: text.decode(errors="replace") for name, text in pairs(reply).items()}
