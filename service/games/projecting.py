"""Keeping what is derived from the logs up to date, and deriving it afresh."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ninelives.events.store.appending import MAX_ATTEMPTS
from ninelives.events.store.client import Store
from ninelives.events.store.errors import Damaged, Unavailable
from ninelives.events.store.log import Log
from ninelives.events.store.meta import Meta
from ninelives.events.store.stored_game import StoredGame, head_of
from ninelives.projections.feed_payload import FeedPayload, payload_of
from ninelives.projections.stored.generation import BUILDING, Generation, current_generation, is_outdated
from ninelives.projections.stored.model import ReadModel, Write
from ninelives.projections.stored.rebuild import Rebuild, RebuildRefused
from ninelives.projections.stored.writer import GenerationWriter
from ninelives.service.games.failures import report_damage, report_failure
from ninelives.service.games.games import Deadlines, folded_or_damaged, game_from
from ninelives.service.games.seating import Seating

# Wraps the ids of the games to go through, as a progress bar does.
Track = Callable[[list[str]], Iterable[str]]


@dataclass
class Projector:
    store: Store
    meta: Meta
    models: Sequence[ReadModel]
    log: Log
    timeouts: Deadlines
    seating: Seating
    # Is shown each game that a rebuild reads.
    on_rebuild: Callable[[StoredGame], object]
    # These derive afresh what later features keep.
    after_rebuild: list[Callable[[], object]] = field(default_factory=list)

    def writer(self, generation: Generation) -> GenerationWriter:
        return GenerationWriter(self.store, self.meta, self.models, self.payload_from_log, generation)

    def payload_from_log(self, game_id: str) -> FeedPayload | None:
        try:
            stored = self.log.load(game_id)
            return stored and payload_of(game_from(stored).state, stored.annex)
        except Unavailable:
            raise
        except Exception as error:
            # One game must not stop the feeds.
            report_failure(game_id, error)
            return None

    def catch_up(self) -> None:
        """Brings the read models up to date with no worker, as an export must before it lists games."""
        if generation := self._upgraded():
            self.writer(generation).catch_up()
            return
        try:
            self.rebuild()
        except RebuildRefused as refusal:
            raise Unavailable(f"the list of games is not ready: {refusal}") from None

    def do_deferred(self) -> bool:
        """Does a step of what must not hold up the feeds. Gives whether there may be more."""
        if generation := self._upgraded():
            return self.writer(generation).do_deferred()
        # A new store, or one whose read models were thrown away.
        with suppress(RebuildRefused):
            self.rebuild()
        return False

    def write(self, writes: Callable[[Generation], Iterable[Write]]) -> bool:
        """Change the read models for something that is in no feed. False if it must be done again later."""
        for _ in range(MAX_ATTEMPTS):
            rebuilding = self.store.call("EXISTS", BUILDING)
            if (generation := current_generation(self.store)) is None:
                break
            if self.writer(generation).edit(writes):
                return not rebuilding
        return False

    def rebuild(self, track: Track = iter) -> tuple[int, list[Damaged]]:
        """Rebuild the read models, deadlines and invite codes. Gives the number of games, and the damaged."""
        damaged: list[Damaged] = []

        def from_log(game_id: str) -> FeedPayload | None:
            try:
                if (stored := self.log.load(game_id)) is None:
                    return None
                state = folded_or_damaged(stored).state
                self.on_rebuild(stored)
                if stored.edition is None:
                    self.log.reschedule(game_id, head_of(stored.receipt), self.timeouts.due(state))
                    self.seating.reopen(state)
                return payload_of(state, stored.annex)
            except Damaged as damage:
                report_damage(damage)
                damaged.append(damage)
                return None

        with Rebuild(self.store, self.meta, self.models, from_log) as fresh:
            game_ids = fresh.listed(self.log.game_ids(self.meta.partitions))
            fresh.run(track(game_ids))
        for rebuild in self.after_rebuild:
            rebuild()
        # Format 1 kept the ratings apart from its generations.
        for key in self.store.scan("nl:{ratings}*"):
            self.store.call("UNLINK", key)
        return len(game_ids), damaged

    def _upgraded(self) -> Generation | None:
        """The current generation. One of an earlier format is rebuilt first, and is served meanwhile."""
        generation = current_generation(self.store)
        if generation is None or not is_outdated(self.store, generation):
            return generation
        with suppress(RebuildRefused):
            self.rebuild()
        return current_generation(self.store)
