"""Finds what the ledger lacks. The feeds and the sweeps only name games; the entries come from their logs."""

import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ninelives.events.chain import Entry, Head
from ninelives.events.store import keys
from ninelives.events.store.client import BadKey, Script, Store, pairs
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.log import Log
from ninelives.events.store.meta import Meta
from ninelives.projections.state import Status
from ninelives.projections.summary import unpack_facts
from ninelives.service.audit.ledger_entries import Kind, LedgerEntry, entries_for
from ninelives.service.games.failures import report_failure
from ninelives.service.ledger.stored import Cursor, Progress, StoredLedger
from ninelives.service.logs import log

LINES_EACH = 1_000
# A game that could not be read may be mended, or its key come to be trusted.
UNREADABLE_RETRY_MS = 3_600_000
# A feed with no new line is still looked at, in case lines were trimmed or lost before they were read.
LOOK_EVERY_S = 30
_SWEEP_RETRY_MS = 10_000
_SWEEP_S = 0.2
_SWEEP_PAGE = 100
_NEWS = Script(__package__, "news")


class Found(NamedTuple):
    entries: list[LedgerEntry]
    # Those that have moved. They may be saved only once the entries are.
    cursors: dict[int, Cursor]
    # Whether there is more to do at once.
    behind: bool


@dataclass
class _Sweep:
    pages: Iterator[list[str]]
    # When the next is due, once this one is done.
    next_at_ms: int | None = None


@dataclass
class Finder:
    store: Store
    meta: Meta
    log: Log
    stored: StoredLedger
    clock: Clock
    _sweeps: dict[int, _Sweep] = field(default_factory=dict)
    _look_at_s: float = 0

    def forget(self) -> None:
        """For when what was found was not entered: the sweeps under way must start again."""
        self._sweeps.clear()
        self._look_at_s = 0

    def find(self, saved: Mapping[int, Cursor]) -> Found:
        """A server that is away holds up only its own partitions."""
        before = self._worth_a_look({each: saved.get(each, Cursor()) for each in self.meta.partitions})
        commands = [_NEWS([keys.feed(each)], at.position, LINES_EACH) for each, at in before.items()]
        replies = dict(zip(before, self.store.batch(commands, partial=True), strict=True))
        news = {
            each: (pairs(reply[3]), set(map(bytes.decode, reply[4])))
            for each, reply in replies.items()
            if reply
        }
        progress = self.stored.progress(
            {name for games, annexes in news.values() for name in (*games, *annexes)}
        )
        entries: list[LedgerEntry] = []
        cursors, behind, until_s = {}, False, time.monotonic() + _SWEEP_S
        for partition, (games, annexes) in news.items():
            added, count, position = replies[partition][:3]
            cursor = self._moved(partition, before[partition], position.decode(), count, added)
            named = [game_id for game_id, facts in games.items() if _is_news(facts, progress[game_id])]
            named += [game_id for game_id in annexes if progress[game_id].has(Kind.OVER)]
            try:
                found, all_read = self._lacking({game_id: progress[game_id] for game_id in named})
                if not all_read:
                    cursor = self._sweeping_by(partition, cursor, self.clock.now_ms() + UNREADABLE_RETRY_MS)
                cursor = self._sweep(partition, cursor, until_s, found)
                if new := [entry for each in found.values() for entry in each]:
                    # An ending that a failover could undo must not be entered.
                    self.store.replicate(keys.feed(partition))
            except (Unavailable, BadKey):
                self._sweeps.pop(partition, None)
                continue
            entries += new
            behind |= count == LINES_EACH or partition in self._sweeps
            if cursor != before[partition]:
                cursors[partition] = cursor
        return Found(sorted(entries, key=_order), cursors, behind)

    def _worth_a_look(self, cursors: dict[int, Cursor]) -> dict[int, Cursor]:
        """One command, so that an idle service costs little. On a cluster no command can span the feeds."""
        if time.monotonic() >= self._look_at_s or self.store.topology.url.mode == "cluster":
            self._look_at_s = time.monotonic() + LOOK_EVERY_S
            return cursors
        feeds, positions = map(keys.feed, cursors), (each.position for each in cursors.values())
        try:
            grown = dict(self.store.call("XREAD", "COUNT", 1, "STREAMS", *feeds, *positions) or ())
        except BadKey:
            return cursors
        now_ms = self.clock.now_ms()
        return {
            each: cursor
            for each, cursor in cursors.items()
            if keys.feed(each).encode() in grown or cursor.is_due_a_sweep(now_ms)
        }

    def _moved(self, partition: int, cursor: Cursor, position: str, count: int, added: int) -> Cursor:
        read = cursor.lines_read + count
        if count == LINES_EACH or read == added:
            return Cursor(position, read, cursor.sweep_at_ms)
        # Lines were trimmed before they were read, or lost in a failover.
        return self._sweeping_by(partition, Cursor(position, added, cursor.sweep_at_ms), 0)

    def _sweeping_by(self, partition: int, cursor: Cursor, at_ms: int) -> Cursor:
        """Asks for a sweep. One that is under way does not do, since it may be past the games in question."""
        if sweep := self._sweeps.get(partition):
            sweep.next_at_ms = _earlier(sweep.next_at_ms, at_ms)
        return cursor._replace(sweep_at_ms=_earlier(cursor.sweep_at_ms, at_ms))

    def _sweep(
        self, partition: int, cursor: Cursor, until_s: float, found: dict[str, list[LedgerEntry]]
    ) -> Cursor:
        """Carries on with the partition's sweep, if one is due, and adds to `found`."""
        if not cursor.is_due_a_sweep(now_ms := self.clock.now_ms()):
            return cursor
        sweep = self._sweeps.setdefault(partition, _Sweep(self._pages(partition)))
        try:
            while time.monotonic() < until_s:
                if (page := next(sweep.pages, None)) is None:
                    del self._sweeps[partition]
                    return cursor._replace(sweep_at_ms=sweep.next_at_ms)
                more, all_read = self._lacking(self.stored.progress(page))
                found |= more
                if not all_read:
                    sweep.next_at_ms = _earlier(sweep.next_at_ms, now_ms + UNREADABLE_RETRY_MS)
        except (Unavailable, BadKey) as error:
            # New games go on being entered meanwhile.
            log.warning("ledger_sweep_put_off", partition=partition, cause=str(error))
            del self._sweeps[partition]
            return cursor._replace(sweep_at_ms=now_ms + _SWEEP_RETRY_MS)
        return cursor

    def _pages(self, partition: int) -> Iterator[list[str]]:
        """The games that may lack an entry, a few at a time. Games move from each list to the next."""
        for name in (keys.deadlines, keys.ended, keys.archived):
            at = None
            while at != b"0":
                scan = "HSCAN" if name is keys.archived else "ZSCAN"
                at, flat = self.store.call(scan, name(partition), at or 0, "COUNT", _SWEEP_PAGE)
                listed = {each: value for each, value in pairs(flat).items() if keys.GAME_ID.fullmatch(each)}
                progress = self.stored.progress(listed)
                if name is keys.deadlines:
                    wanted = [game_id for game_id in listed if not progress[game_id].has(Kind.DEALT)]
                else:
                    # An edition, and the id of an append, both begin with the length of the annex.
                    heads = listed.values() if name is keys.archived else self._annex_ids(listed)
                    wanted = [
                        game_id
                        for game_id, head in zip(listed, heads, strict=True)
                        if not progress[game_id].has(Kind.OVER)
                        or not head.startswith(b"%d-" % progress[game_id].annex_seq)
                    ]
                yield from (wanted[start : start + 10] for start in range(0, len(wanted) or 1, 10))

    def _annex_ids(self, game_ids: Iterable[str]) -> list[bytes]:
        commands = [("XREVRANGE", keys.annex(each), "+", "-", "COUNT", 1) for each in game_ids]
        return [
            b"?" if last is None else last[0][0] if last else b"0-0"
            for last in self.store.batch(commands, partial=True)
        ]

    def _lacking(self, games: Mapping[str, Progress]) -> tuple[dict[str, list[LedgerEntry]], bool]:
        """Each game's missing entries, and whether every game could be read."""
        found = {}
        for game_id, progress in games.items():
            try:
                entries = entries_for(game_id, *self._chains(game_id, progress))
                found[game_id] = [entry for entry in entries if progress.lacks(entry)]
            except Unavailable:
                raise
            except Exception as error:
                # It holds up no other game.
                report_failure(game_id, error)
        return found, len(found) == len(games)

    def _chains(self, game_id: str, progress: Progress) -> tuple[list[Entry], list[Entry]]:
        """Checked against their receipts. Of a game whose deal is entered, the last append is enough."""
        if progress.has(Kind.DEALT):
            last, annexed = self.store.batch(
                [("XREVRANGE", keys.game(game_id), "+", "-", "COUNT", 2), ("EXISTS", keys.annex(game_id))]
            )
            if len(last) == 2:
                position, (_, head_hash, *_) = last[1]
                if chain := self.log.after(game_id, Head(int(position[:-2]), head_hash.decode())):
                    return chain["events"], self.log.annex(game_id)[0]["events"] if annexed else []
        game = self.log.load(game_id)
        return (game.events, game.annex["events"]) if game else ([], [])


def _earlier(planned_ms: int | None, at_ms: int) -> int:
    return at_ms if planned_ms is None else min(planned_ms, at_ms)


def _is_news(facts: bytes, progress: Progress) -> bool:
    """False for nearly every move, whose game is then not read at all."""
    if (unpacked := unpack_facts(facts)) is None or unpacked.summary.over:
        return True
    return not progress.has(Kind.CREATED if unpacked.summary.status == Status.LOBBY else Kind.DEALT)


def _order(entry: LedgerEntry) -> tuple[bool, int, int]:
    """By time, which never goes back within a game's log. An annex keeps its own, so it comes last."""
    return entry.kind is Kind.ANNEX, entry.at_ms, entry.seq
