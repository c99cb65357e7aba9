"""The quick-match tables at which people wait: one queue for each kind of table.

A queue is only an index. Readers drop a table that has been dealt or has ended, and the matchmaker puts back
one that waits, so a queue that is lost mends itself.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ninelives.events.canonical import digest
from ninelives.events.codec import plain
from ninelives.events.game import GameCreated, StakesSet
from ninelives.events.store.client import Script, Store, pairs
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged
from ninelives.projections.state import State
from ninelives.service.games.games import Games
from ninelives.service.rules.commands import Create
from ninelives.service.rules.hosting import is_stalled, seeks_players

TABLES_CONSIDERED = 100
_KEPT_MS = 15 * 60_000
_OPEN_TABLE = Script(__package__, "open_table")


class Queue(NamedTuple):
    """A queue as it was read."""

    key: str
    # Those with room, and the full ones that wait for a silent seat.
    tables: list[State]
    stalled: list[State]
    # Ids that were set aside for a table. Whoever comes first opens it.
    unopened: list[str]
    newest_ms: int


def queue_key(terms: Create | GameCreated, stakes: StakesSet) -> str:
    """Names the queue for a kind of table: its app, size, options, rule set and stakes."""
    kind = [terms.app_id, terms.max_players, plain(terms.options), terms.rules_version, stakes.rated]
    return f"nl:queue:{{{digest(kind)[:32]}}}"


@dataclass
class Queues:
    store: Store
    games: Games
    clock: Clock

    def read(self, key: str) -> Queue:
        listed = pairs(self.store.call("ZRANGE", key, -TABLES_CONSIDERED, -1, "WITHSCORES"))
        queue, stale = Queue(key, [], [], [], max(map(int, listed.values()), default=0)), set(listed)
        for game_id in listed:
            with suppress(Damaged):
                if (game := self.games.find(game_id)) is None:
                    queue.unopened.append(game_id)
                elif seeks_players(game.state):
                    queue.tables.append(game.state)
                elif is_stalled(game.state):
                    queue.stalled.append(game.state)
                else:
                    continue
                stale.remove(game_id)
        if stale:
            self.store.call("ZREM", key, *stale)
        return queue

    def next_table(self, queue: Queue, fresh_id: str) -> str:
        """Gives the id of a new table, which is the same for players who arrive together."""
        command = _OPEN_TABLE([queue.key], fresh_id, self.clock.now_ms(), queue.newest_ms, _KEPT_MS)
        game_id: bytes = self.store.call(*command)
        return game_id.decode()

    def add(self, state: State) -> str:
        """Lists a table, and gives its queue's key."""
        key = queue_key(state.terms, state.stakes)
        self.store.batch([("ZADD", key, "NX", self.clock.now_ms(), state.id), ("PEXPIRE", key, _KEPT_MS)])
        return key
