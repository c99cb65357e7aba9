"""Writes the feeds' news into one generation of the read models."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import orjson

from ninelives.events.store.client import Store
from ninelives.events.store.feeds import START, Feeds, has_reached
from ninelives.events.store.meta import Meta
from ninelives.events.store.write_if import field_is, write_if
from ninelives.projections.feed_payload import FeedPayload
from ninelives.projections.stored.consumer import Batch, FeedConsumer
from ninelives.projections.stored.generation import Generation, read_summaries
from ninelives.projections.stored.model import EXPECT, Change, ReadModel, Write, expect

# Folds a game's payload from its log. None if there is no such game, or it is damaged.
PayloadFromLog = Callable[[str], FeedPayload | None]
# Counts the writes that came from no feed.
_EDITS = "edits"


@dataclass
class GenerationWriter:
    """A subscriber of the feeds. Writers that are at different partitions can save side by side."""

    store: Store
    meta: Meta
    models: Sequence[ReadModel]
    from_log: PayloadFromLog
    generation: Generation

    def checkpoints(self, partitions: range) -> dict[int, str]:
        found = self.store.call("HMGET", self.generation.state, *partitions)
        return {each: at.decode() if at else START for each, at in zip(partitions, found, strict=True)}

    def save(self, batches: Sequence[Batch]) -> None:
        state = self.generation.state
        edits, *found = self.store.call("HMGET", state, _EDITS, *(each.start.partition for each in batches))
        news, also = [], [expect(state, _EDITS, edits)]
        for batch, checkpoint in zip(batches, found, strict=True):
            if (checkpoint or START.encode()).decode() != batch.start.position:
                continue
            field = str(batch.start.partition)
            also += [expect(state, field, checkpoint), ["HSET", state, field, batch.end]]
            for entry, payload in batch.entries:
                if entry.payload is not None and (known := payload or self.from_log(entry.game_id)):
                    news.append((entry.game_id, known))
        self.apply(news, also)

    def catch_up(self, between_batches: Callable[[], None] = lambda: None) -> None:
        """Reads at least as far as the feeds reach now, and does the work that this defers."""
        partitions = self.meta.partitions
        ends = Feeds(self.store).ends(partitions)
        # With no revision, a rebuild has replaced this generation by one that has caught up.
        while self._revision() and not has_reached(self.checkpoints(partitions), ends):
            if not FeedConsumer(self.store, self.meta).step(self):
                # Either another writer has just done it, or a feed's server is away and this raises.
                self.store.ping()
                break
            between_batches()
        while self.do_deferred():
            between_batches()

    def do_deferred(self) -> bool:
        """Does one step of each model's deferred work. Gives whether there was any."""
        revision, edits = self.store.call("HMGET", self.generation.state, "revision", _EDITS)
        writes = [write for model in self.models for write in model.deferred_writes(self.generation)]
        if revision and writes:
            self._commit([expect(self.generation.state, _EDITS, edits), *writes])
        return bool(revision and writes)

    def apply(self, news: Sequence[tuple[str, FeedPayload]], also: list[Write]) -> bool:
        """Saves news of these games. False, with nothing written, if what it rests on has changed."""
        changes = self._changes(news)
        writes = [
            ["HSET", self.generation.summaries, game_id, orjson.dumps(tuple(new)).decode()]
            for game_id, old, new, _ in changes
            if new is not old
        ]
        writes += [write for model in self.models for write in model.writes(self.generation, changes)]
        return self._commit(writes + also)

    def edit(self, writes: Callable[[Generation], Iterable[Write]]) -> bool:
        """Saves a change that is in no feed. Any batch that is under way must then be worked out again."""
        guards = [self.unchanged(), ["HINCRBY", self.generation.state, _EDITS, "1"]]
        return self._commit([*guards, *writes(self.generation)])

    def unchanged(self) -> Write:
        """Expects that nothing is written from now on."""
        return expect(self.generation.state, "revision", self._revision())

    def _revision(self) -> bytes | None:
        revision: bytes | None = self.store.call("HGET", self.generation.state, "revision")
        return revision

    def _commit(self, writes: list[Write]) -> bool:
        state = self.generation.state
        conditions = [(("EXISTS", state), 1), *(field_is(*each[1:]) for each in writes if each[0] == EXPECT)]
        commands = [*(each for each in writes if each[0] != EXPECT), ["HINCRBY", state, "revision", "1"]]
        return write_if(self.store, conditions, commands, derived=True) is not None

    def _changes(self, news: Sequence[tuple[str, FeedPayload]]) -> list[Change]:
        """Gives one change for each game, however often it comes in the news."""
        stored = read_summaries(self.store, self.generation, list({game_id for game_id, _ in news}))
        changes: dict[str, Change] = {}
        for game_id, (summary, disputes) in news:
            old = stored.get(game_id)
            known = changes.get(game_id) or Change(game_id, old, old or summary, [])
            new = summary if summary.supersedes(known.new) else known.new
            changes[game_id] = Change(game_id, old, new, known.disputes + disputes)
        return list(changes.values())
