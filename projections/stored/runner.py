"""Follows the partition feeds into the read models. Any number may run: each batch is saved once.

Runners that take different partitions do not get in each other's way, so more workers get more done.
"""

import random
from collections.abc import Callable, Iterable, Sequence

import orjson

from ninelives.events.store.client import Script, Store, pairs
from ninelives.events.store.feeds import START, Feeds, Line, order_of
from ninelives.events.store.meta import Meta
from ninelives.projections.stored.generation import Generation, read_summaries
from ninelives.projections.stored.model import Change, ReadModel, Write, expect
from ninelives.projections.summary import Facts, unpack_facts

# Folds a game's facts from its log. None if there is no such game, or it is damaged.
FactsFromLog = Callable[[str], Facts | None]
LINES_EACH = 100
PARTITIONS_A_BATCH = 16
# Counts the writes that came from no feed.
_EDITS = "edits"
_COMMIT = Script(__package__, "commit")


class Runner:
    def __init__(self, store: Store, meta: Meta, models: Sequence[ReadModel], from_log: FactsFromLog) -> None:
        self._models = models
        self._store = store
        self._meta = meta
        self._feeds = Feeds(store)
        self._from_log = from_log

    def position(self, generation: Generation) -> tuple[bytes, dict[int, str]]:
        """The generation's revision, and how far it has read each feed."""
        state = pairs(self._store.call("HGETALL", generation.state))
        checkpoints = {
            each: state[str(each)].decode() if str(each) in state else START for each in self._meta.partitions
        }
        return state.get("revision", b""), checkpoints

    def step(self, generation: Generation) -> list[Line]:
        """Apply one batch of each partition's lines, and give those that were read."""
        partitions = self._meta.partitions
        starts = partitions[::PARTITIONS_A_BATCH]
        return [
            line
            for start in random.sample(starts, len(starts))
            for line in self._step(generation, partitions[start : start + PARTITIONS_A_BATCH])
        ]

    def catch_up(self, generation: Generation, between_batches: Callable[[], None] = lambda: None) -> None:
        """Read at least as far as the feeds reach now, and do the work that this defers."""
        self._read_to_the_ends(generation, between_batches)
        while self.do_deferred(generation):
            between_batches()

    def do_deferred(self, generation: Generation) -> bool:
        """One step of each model's deferred work. Gives whether there was any."""
        revision, edits = self._store.call("HMGET", generation.state, "revision", _EDITS)
        writes = [write for model in self._models for write in model.deferred_writes(generation)]
        if revision and writes:
            self._commit(generation, [expect(generation.state, _EDITS, edits), *writes])
        return bool(revision and writes)

    def apply(self, generation: Generation, batch: Sequence[tuple[str, Facts]], also: list[Write]) -> bool:
        """False, with nothing written, if something that it expects has changed."""
        changes = self._changes(generation, batch)
        writes = [
            ["HSET", generation.summaries, game_id, orjson.dumps(tuple(new)).decode()]
            for game_id, old, new, _ in changes
            if new is not old
        ]
        writes += [write for model in self._models for write in model.writes(generation, changes)]
        return self._commit(generation, writes + also)

    def unchanged(self, generation: Generation) -> Write:
        """Expects that nothing is written from now on."""
        return expect(generation.state, "revision", self.position(generation)[0])

    def edit(self, generation: Generation, writes: Callable[[Generation], Iterable[Write]]) -> bool:
        """For a change that is in no feed. Any batch that is under way must then be worked out again."""
        guards = [self.unchanged(generation), ["HINCRBY", generation.state, _EDITS, "1"]]
        return self._commit(generation, [*guards, *writes(generation)])

    def _read_to_the_ends(self, generation: Generation, between_batches: Callable[[], None]) -> None:
        ends = self._feeds.ends(self._meta.partitions)
        while True:
            revision, checkpoints = self.position(generation)
            # With no revision, a rebuild has replaced this generation by one that has caught up.
            if not revision or all(
                order_of(checkpoints[each]) >= order_of(end) for each, end in ends.items()
            ):
                return
            if not self.step(generation):
                # Either another runner has just done it, or a feed's server is away and this raises.
                self._store.ping()
                return
            between_batches()

    def _step(self, generation: Generation, partitions: range) -> list[Line]:
        fields = [_EDITS, *map(str, partitions)]
        state = dict(zip(fields, self._store.call("HMGET", generation.state, *fields), strict=True))
        checkpoints = {each: (state[str(each)] or START.encode()).decode() for each in partitions}
        if lines := self._feeds.after(checkpoints, LINES_EACH):
            read = [
                (line.game_id, unpack_facts(line.facts) or self._from_log(line.game_id)) for line in lines
            ]
            reached = {str(line.partition): line.position for line in lines}
            also = [expect(generation.state, field, state[field]) for field in (_EDITS, *reached)]
            also += [["HSET", generation.state, *each] for each in reached.items()]
            self.apply(generation, [(game_id, facts) for game_id, facts in read if facts], also)
        return lines

    def _commit(self, generation: Generation, writes: list[Write]) -> bool:
        # Every key is declared, so that a cluster refuses the whole batch while their slot is moving.
        written = [generation.state, *{write[1] for write in writes}]
        return bool(self._store.call(*_COMMIT(written, orjson.dumps(writes))))

    def _changes(self, generation: Generation, batch: Sequence[tuple[str, Facts]]) -> list[Change]:
        """One for each game, however often it comes in the batch."""
        stored = read_summaries(self._store, generation, list({game_id for game_id, _ in batch}))
        changes: dict[str, Change] = {}
        for game_id, (summary, disputes) in batch:
            old = stored.get(game_id)
            known = changes.get(game_id) or Change(game_id, old, old or summary, [])
            new = summary if summary.supersedes(known.new) else known.new
            changes[game_id] = Change(game_id, old, new, known.disputes + disputes)
        return list(changes.values())
