"""What is published of the ledger. Nothing past its latest checkpoint is."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import TypeVar

from ninelives.events.chain import Json
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.feeds import Feeds, has_reached, order_of
from ninelives.events.store.keyring import Keyring
from ninelives.events.store.meta import Meta
from ninelives.service.ledger.formats.merkle import inclusion_proof
from ninelives.service.ledger.formats.notes import MAX_WITNESSES, Checkpoint, log_key
from ninelives.service.ledger.formats.proofs import LedgerCopy, Proof
from ninelives.service.ledger.formats.tiles import WIDTH, Tile, bundled, bundles_of
from ninelives.service.ledger.queue import LedgerQueue
from ninelives.service.ledger.stored import LedgerDamaged, LedgerState, StoredLedger

T = TypeVar("T")
MAX_WAIT_MS = 3_000
NOT_BEGUN = "the ledger has no checkpoint yet: a worker signs the first"


@dataclass
class LedgerReading:
    stored: StoredLedger
    meta: Meta
    keyring: Keyring
    witness_every_ms: int

    def checkpoint(self) -> Checkpoint:
        """Gives the latest checkpoint, with the cosignatures that it has so far."""
        state = self._awaited(lambda state: state if state.checkpoint else None)
        if state is None:
            raise Unavailable(NOT_BEGUN)
        return self._published(state)[0]

    def status(self) -> Json:
        checkpoint, state = self.checkpoint(), self.stored.state()
        keys = [log_key(checkpoint.origin, each) for each in self.keyring.public_keys().values()]
        return {
            "origin": checkpoint.origin,
            "size": checkpoint.size,
            "verifier_keys": sorted(str(key) for key in keys if checkpoint.signature_by(key)),
            "stopped": bool(state.stopped),
            "witnessed": [str(each) for each in self._latest_witnessed(checkpoint)],
        }

    def tile(self, tile: Tile) -> bytes | None:
        latest = self.stored.state().checkpoint
        if latest is None or not tile.is_within(latest.size):
            return None
        if tile.level is None:
            return bundled(self._whole(tile, self.stored.bundle(latest.origin, tile.number)))
        return b"".join(self._whole(tile, self.stored.hashes(latest.origin, tile.level, tile.number)))

    def leaves(self, checkpoint: Checkpoint, start: int = 0) -> Iterator[bytes]:
        """A checkpoint's entries from `start` on, in the ledger's order, a tile at a time."""
        for tile in bundles_of(checkpoint.size, start):
            whole = self._whole(tile, self.stored.bundle(checkpoint.origin, tile.number))
            yield from whole[max(start - tile.number * WIDTH, 0) :]

    def copy(self) -> LedgerCopy:
        """Gives the whole ledger, after a short wait for what has happened to be entered and cosigned."""
        ends, queue = Feeds(self.stored.store).ends(self.meta.partitions), LedgerQueue(self.stored)

        def has_caught_up(state: LedgerState) -> bool:
            is_queued = has_reached(queue.checkpoints(self.meta.partitions), ends)
            tasks, gap = queue.due(max(order_of(end)[0] for end in ends.values()), 1)
            return is_queued and not tasks and state.swept == gap

        self._awaited(has_caught_up, 2 * MAX_WAIT_MS)
        size = self.checkpoint().size
        self._awaited(
            lambda _: all(notes[0].size >= size for notes in self.stored.witnessed().values()),
            2 * self.witness_every_ms + MAX_WAIT_MS,
        )
        latest = self.checkpoint()
        return LedgerCopy(latest, self._latest_witnessed(latest), self.leaves(latest))

    def proofs(self, game_id: str, annex_length: int) -> Json | None:
        """Proves a game's ending and annex. None if its ending is not in a checkpoint after a short wait."""

        def places(state: LedgerState, annex_seq: int) -> list[int] | None:
            progress = self.stored.progress([game_id])[game_id]
            found = [each for each in (progress.ending_place, progress.annex_place) if each is not None]
            signed = list(takewhile(lambda each: state.checkpoint and each < state.checkpoint.size, found))
            return signed if not annex_seq or (signed == found and progress.annex_seq >= annex_seq) else None

        found = self._awaited(lambda state: places(state, annex_length))
        state = self.stored.state()
        if not (found := found or places(state, 0)):
            return None
        covering = [each for each in self._published(state) if each.size > max(found)]
        if not covering:
            raise Unavailable("the ledger was replaced during the read")
        # The first is the latest, so a tie goes to it.
        checkpoint = max(covering, key=lambda each: len({line.split(" ")[1] for line in each.signatures}))
        tree = self.stored.tree(checkpoint.origin)
        ending, annex, *_ = [
            str(
                Proof(
                    next(self.leaves(checkpoint, at)),
                    at,
                    inclusion_proof(tree, at, checkpoint.size),
                    checkpoint,
                )
            )
            for at in found
        ] + [None]
        return {"ending": ending, "annex": annex}

    def _published(self, state: LedgerState) -> list[Checkpoint]:
        """The latest checkpoint, then recent ones that were cosigned, each with all its signatures."""
        assert state.checkpoint
        by_body = {state.checkpoint.body: state.checkpoint}
        for notes in self.stored.witnessed().values():
            for each in notes:
                if each.origin == state.origin and each.size <= state.checkpoint.size:
                    by_body[each.body] = by_body.get(each.body, each).with_signatures(each.signatures)
        return sorted(by_body.values(), key=lambda each: -each.size)

    def _latest_witnessed(self, latest: Checkpoint) -> list[Checkpoint]:
        found = (
            next((each for each in notes if each.size <= latest.size), None)
            for notes in self.stored.witnessed().values()
        )
        return [each for each in found if each][:MAX_WITNESSES]

    def _awaited(self, look: Callable[[LedgerState], T], most_ms: int = MAX_WAIT_MS) -> T:
        until_s = time.monotonic() + most_ms / 1_000
        while not (found := look(state := self.stored.state())):
            if state.stopped or time.monotonic() > until_s:
                break
            time.sleep(0.1)
        return found

    @staticmethod
    def _whole(tile: Tile, items: list[bytes]) -> list[bytes]:
        if len(items) < tile.width:
            raise LedgerDamaged(f"the ledger is damaged: its {tile.path} is cut short")
        return items[: tile.width]
