"""The Merkle tree of RFC 6962, and its proofs."""

import hashlib
from collections.abc import Callable, Iterable, Sequence

HASH_BYTES = 32
# Gives the hash of the leaves from `start` up to `end`.
Subtree = Callable[[int, int], bytes]


def leaf_hash(entry: bytes) -> bytes:
    return hashlib.sha256(b"\x00" + entry).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return hashlib.sha256(b"\x01" + left + right).digest()


class Frontier:
    """Finds the root of leaves that stream past, keeping one hash for each bit of their number."""

    def __init__(self) -> None:
        self.size = 0
        self._peaks: list[bytes] = []

    @classmethod
    def of(cls, subtree: Subtree, size: int) -> "Frontier":
        """Makes one that carries on from a tree that exists."""
        frontier = cls()
        for bit in reversed(range(size.bit_length())):
            if width := size & (1 << bit):
                frontier._peaks.append(subtree(frontier.size, frontier.size + width))
                frontier.size += width
        return frontier

    def add(self, node: bytes) -> None:
        carry = self.size
        while carry & 1:
            node = node_hash(self._peaks.pop(), node)
            carry >>= 1
        self._peaks.append(node)
        self.size += 1

    def add_entries(self, entries: Iterable[bytes]) -> None:
        for entry in entries:
            self.add(leaf_hash(entry))

    def root(self) -> bytes:
        if not self._peaks:
            return hashlib.sha256().digest()
        node = self._peaks[-1]
        for peak in reversed(self._peaks[:-1]):
            node = node_hash(peak, node)
        return node


def root_of(hashes: Sequence[bytes]) -> bytes:
    frontier = Frontier()
    for each in hashes:
        frontier.add(each)
    return frontier.root()


def split(start: int, end: int) -> int:
    """Where a subtree of two or more leaves divides: its left side is the largest power of two that fits."""
    return start + (1 << ((end - start - 1).bit_length() - 1))


def inclusion_proof(subtree: Subtree, index: int, size: int) -> list[bytes]:
    return [subtree(start, end) for start, end in _siblings(index, size)]


def root_from(leaf: bytes, index: int, size: int, proof: Sequence[bytes]) -> bytes | None:
    """The root that an inclusion proof leads to. None if it cannot be one for this place."""
    if not 0 <= index < size or len(siblings := _siblings(index, size)) != len(proof):
        return None
    node = leaf
    for (start, _), sibling in zip(siblings, proof, strict=True):
        node = node_hash(sibling, node) if start < index else node_hash(node, sibling)
    return node


def consistency_proof(subtree: Subtree, old_size: int, size: int) -> list[bytes]:
    return [subtree(start, end) for start, end in _consistency_ranges(old_size, size)]


def is_consistent(old_size: int, old_root: bytes, size: int, root: bytes, proof: Sequence[bytes]) -> bool:
    if old_size > size or len(ranges := _consistency_ranges(old_size, size)) != len(proof):
        return False
    if old_size == 0:
        return old_root == root_of(())
    steps = list(zip(ranges, proof, strict=True))
    # The proof leaves out the old tree's last subtree if that is the whole old tree.
    old = new = steps.pop(0)[1] if steps and ranges[0][1] == old_size else old_root
    for (start, _), sibling in steps:
        if start < old_size:
            old, new = node_hash(sibling, old), node_hash(sibling, new)
        else:
            new = node_hash(new, sibling)
    return (old, new) == (old_root, root)


def _siblings(index: int, size: int) -> list[tuple[int, int]]:
    """The subtrees beside the path to a leaf, from the leaf up."""
    start, end, found = 0, size, []
    while end - start > 1:
        middle = split(start, end)
        found.append((middle, end) if index < middle else (start, middle))
        start, end = (start, middle) if index < middle else (middle, end)
    return found[::-1]


def _consistency_ranges(old_size: int, size: int) -> list[tuple[int, int]]:
    start, end, found = 0, size, []
    while 0 < old_size < end:
        middle = split(start, end)
        found.append((middle, end) if old_size <= middle else (start, middle))
        start, end = (start, middle) if old_size <= middle else (middle, end)
    if start:
        found.append((start, end))
    return found[::-1]
