"""The one load-decide-append loop, for every signed chain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from ninelives.events.base import Event
from ninelives.events.chain import Entry, Head
from ninelives.events.sealing import Entropy, seal
from ninelives.events.signing import Receipt, ReceiptKind, Signer
from ninelives.events.store.errors import Unavailable

S = TypeVar("S")
T = TypeVar("T")
MAX_ATTEMPTS = 25


@dataclass(slots=True)
class Append(Generic[T]):
    """A decision to add `(at_ms, event)` pairs after `head`."""

    kind: ReceiptKind
    chain_id: str
    head: Head
    events: Sequence[tuple[int, Event]]
    # Runs the chain's script, which checks the head. Gives the result, or None if the chain has moved on.
    store: Callable[[list[Entry], Receipt], T | None]


@dataclass(slots=True)
class NoAppend(Generic[T]):
    """A decision to add nothing: the thing is done already, or is refused."""

    result: T


class Appender:
    def __init__(self, signer: Signer | None, entropy: Entropy) -> None:
        self._signer = signer
        self._entropy = entropy

    def run(
        self,
        load: Callable[[], S],
        decide: Callable[[S], Append[T] | NoAppend[T] | None],
        cached: S | None = None,
    ) -> T:
        """Decide until a decision holds. None from `decide` asks for a fresh load.

        An append checks the head by itself, so it may rest on `cached`. Adding nothing may not.
        """
        for _ in range(MAX_ATTEMPTS):
            decision = decide(load() if cached is None else cached)
            if isinstance(decision, Append):
                if (result := self.write(decision)) is not None:
                    return result
            elif decision and cached is None:
                return decision.result
            cached = None
        raise Unavailable("the chain changed under every attempt")

    def write(self, append: Append[T]) -> T | None:
        """One attempt: seal, sign and store."""
        assert self._signer, "only a process with the signing key appends"
        entries = seal(append.chain_id, append.head, append.events, self._entropy)
        return append.store(entries, self._signer.sign(append.kind, append.chain_id, entries[-1]))
