"""Finds the entries that the ledger lacks. The queue only names games: entries come from their logs."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ninelives.events.chain import Entry, Head
from ninelives.events.store import keys
from ninelives.events.store.client import BadKey, Store, pairs
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.log import Log
from ninelives.events.store.meta import Meta
from ninelives.service.ledger.formats.entries import Kind, LedgerEntry, entries_for
from ninelives.service.ledger.queue import LedgerQueue, Task
from ninelives.service.ledger.stored import Progress, StoredLedger
from ninelives.service.logs import log

TASKS_A_STEP = 1_000
# A game that could not be read may be mended, or its key come to be trusted.
UNREADABLE_RETRY_MS = 3_600_000
AWAY_RETRY_MS = 2_000
# A feed is dated by Redis, whose clock a process follows only closely.
_CLOCK_SLACK_MS = 500
# So that a slow archive does not keep new games from a checkpoint.
_STEP_S = 0.5
_SWEEP_PAGE = 100


class Found(NamedTuple):
    entries: list[LedgerEntry]
    # These may leave the queue once the entries are saved.
    done: list[Task]
    # The gap in the feeds for which a sweep has last made up.
    swept: str
    # Whether there is more to do at once.
    behind: bool


@dataclass
class _Sweep:
    """A pass over every game. A ledger begins with one, and makes another after a gap in a feed."""

    gap: str
    pages: Iterator[list[str]]
    from_ms: int = 0


@dataclass
class LedgerScanner:
    store: Store
    meta: Meta
    log: Log
    stored: StoredLedger
    queue: LedgerQueue
    clock: Clock
    report_failure: Callable[[str, Exception], None]
    _sweep: _Sweep | None = None

    def reset(self) -> None:
        """Drops the sweep that is under way, for when someone else has changed the ledger."""
        self._sweep = None

    def scan(self, swept: str) -> Found:
        tasks, gap = self.queue.due(self.clock.now_ms() + _CLOCK_SLACK_MS, TASKS_A_STEP)
        entries, done, behind = self._read(tasks)
        if swept != gap and not behind:
            swept, behind = self._sweep_on(swept, gap)
        return Found(sorted(entries, key=_order), done, swept, behind)

    def _read(self, tasks: list[Task]) -> tuple[list[LedgerEntry], list[Task], bool]:
        """Gives the missing entries, the tasks that are done, and whether any are left."""
        by_game, found = defaultdict(list), {}
        for task in tasks:
            by_game[task.game_id].append(task)
        until_s, behind = time.monotonic() + _STEP_S, len(tasks) == TASKS_A_STEP
        for game_id, progress in self.stored.progress(by_game).items():
            if time.monotonic() > until_s:
                behind = True
                break
            try:
                found[game_id] = self._lacking(game_id, progress, by_game[game_id])
            except Unavailable as error:
                self._put_off(by_game[game_id], error)
            except Exception as error:
                self.report_failure(game_id, error)
                self.queue.postpone(by_game[game_id], self.clock.now_ms() + UNREADABLE_RETRY_MS)
        for partition in {keys.partition_of(game_id) for game_id, entries in found.items() if entries}:
            try:
                # An ending that a failover could undo must not be entered.
                self.store.replicate(keys.feed(partition))
            except Unavailable as error:
                for game_id in [each for each in found if keys.partition_of(each) == partition]:
                    del found[game_id]
                    self._put_off(by_game[game_id], error)
        done = [task for game_id in found for task in by_game[game_id]]
        return [entry for entries in found.values() for entry in entries], done, behind

    def _put_off(self, tasks: list[Task], cause: Unavailable) -> None:
        log.debug("ledger_game_put_off", game_id=tasks[0].game_id, cause=str(cause))
        self.queue.postpone(tasks, self.clock.now_ms() + AWAY_RETRY_MS)

    def _lacking(self, game_id: str, progress: Progress, tasks: list[Task]) -> list[LedgerEntry]:
        # The annex of a running game waits for the ending, which has a task of its own.
        if not progress.has(Kind.OVER) and all(each.kind == Kind.ANNEX for each in tasks):
            return []
        return [
            each for each in entries_for(game_id, *self._chains(game_id, progress)) if progress.lacks(each)
        ]

    def _chains(self, game_id: str, progress: Progress) -> tuple[list[Entry], list[Entry]]:
        """Reads a game's log and annex, checked. If its deal is entered, the last append is enough."""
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

    def _sweep_on(self, swept: str, gap: str) -> tuple[str, bool]:
        """Queues the sweep's next games. Gives the gap that is made up for, and whether to go on at once."""
        sweep = self._sweep = self._sweep or _Sweep(gap, self._pages())
        if self.clock.now_ms() < sweep.from_ms:
            return swept, False
        until_s, queued = time.monotonic() + _STEP_S, 0
        try:
            for page in sweep.pages:
                self.queue.add(page)
                if (queued := queued + len(page)) >= _SWEEP_PAGE or time.monotonic() > until_s:
                    return swept, True
        except (Unavailable, BadKey) as error:
            # New games go on being entered meanwhile.
            log.warning("ledger_sweep_put_off", cause=str(error))
            self._sweep = _Sweep(gap, self._pages(), self.clock.now_ms() + 5 * AWAY_RETRY_MS)
            return swept, False
        self._sweep = None
        return sweep.gap, True

    def _pages(self) -> Iterator[list[str]]:
        """Gives the games that may lack an entry, a few at a time. Games move from each list to the next."""
        for partition in self.meta.partitions:
            for listed in self._listed("ZSCAN", keys.deadlines(partition)):
                yield [key for key, each in self.stored.progress(listed).items() if not each.has(Kind.DEALT)]
            for listed in self._listed("ZSCAN", keys.ended(partition)):
                yield self._unfinished(dict(zip(listed, self._annex_ids(listed), strict=True)))
            for editions in self._listed("HSCAN", keys.archived(partition)):
                yield self._unfinished(editions)

    def _listed(self, command: str, key: str) -> Iterator[dict[str, bytes]]:
        at = None
        while at != b"0":
            at, flat = self.store.call(command, key, at or 0, "COUNT", _SWEEP_PAGE)
            yield {each: value for each, value in pairs(flat).items() if keys.GAME_ID.fullmatch(each)}

    def _unfinished(self, annex_heads: dict[str, bytes]) -> list[str]:
        """Picks games that lack an entry. A head, an edition or an append's id, begins with a length."""
        return [
            game_id
            for game_id, progress in self.stored.progress(annex_heads).items()
            if not progress.has(Kind.OVER) or not annex_heads[game_id].startswith(b"%d-" % progress.annex_seq)
        ]

    def _annex_ids(self, game_ids: Iterable[str]) -> list[bytes]:
        commands = [("XREVRANGE", keys.annex(each), "+", "-", "COUNT", 1) for each in game_ids]
        return [
            b"?" if last is None else last[0][0] if last else b"0-0"
            for last in self.store.batch(commands, partial=True)
        ]


def _order(entry: LedgerEntry) -> tuple[bool, int, int]:
    """Sorts by time, which never goes back within a game's log. An annex keeps its own, so it comes last."""
    return entry.kind is Kind.ANNEX, entry.at_ms, entry.seq
