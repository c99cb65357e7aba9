"""Checks a ledger, and holds records against it. Its entries wait on disk, so memory stays flat."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ninelives.events.signing import key_id_of
from ninelives.service.audit.copies import Outline, scratch_database
from ninelives.service.audit.documents import Unreadable
from ninelives.service.audit.faults import Fault, Place, quoted
from ninelives.service.ledger.formats.entries import Kind, LedgerEntry, entry_in
from ninelives.service.ledger.formats.merkle import Frontier, leaf_hash
from ninelives.service.ledger.formats.notes import Checkpoint, NoteKey
from ninelives.service.ledger.formats.proofs import LedgerCopy, proof_from

# An ending that is this much older than the ledger's newest entry should be in it.
MAX_DELAY_MS = 60_000
_COLUMNS = "place, kind, game_id, seq, hash, at_ms, late"
_UNSIGNED = "is not signed by any of the keys given"


class BadLedger(Exception):
    """The ledger does not match its own checkpoint, so no record is held against it."""


class Trust(NamedTuple):
    """Whose signatures count. With no keys the signer is unchecked."""

    keys: Mapping[str, str] | None
    witnesses: Sequence[NoteKey] = ()
    quorum: int = 0

    def accepts(self, checkpoint: Checkpoint) -> bool:
        return self.keys is None or checkpoint.is_signed_by_any(self.keys.values())

    def witnessed_size(self, checkpoints: Sequence[Checkpoint]) -> int | None:
        """How many entries a quorum has vouched for. None if too few have cosigned any of these."""
        sizes = [
            max((each.size for each in checkpoints if each.signature_by(key)), default=-1)
            for key in self.witnesses
        ]
        size = sorted(sizes)[-self.quorum] if self.quorum else max(each.size for each in checkpoints)
        return None if size < 0 else size


class Standing(NamedTuple):
    """How a sound record stands with the ledger."""

    fault: Fault | None = None
    # The fault is only that its annex stops short, which a later copy of the record would cure.
    outdated: bool = False
    # Why it cannot be told yet.
    undecided: str | None = None
    # The number of its ending in the ledger.
    place: int | None = None
    late: bool = False
    # Events at the end of its annex that no entry covers.
    annex_ahead: int = 0


class CheckedLedger:
    """A ledger that matches its checkpoint, or else BadLedger or Unreadable is raised.

    If `trust` has no keys, those that came with the ledger are used. `earlier` is for `objection_to`.
    """

    def __init__(self, copy: LedgerCopy, trust: Trust, earlier: Iterable[Checkpoint] = ()) -> None:
        trust = trust._replace(keys=trust.keys or {key_id_of(key): key for key in copy.public_keys} or None)
        self.checkpoint, self._trust = copy.checkpoint, trust
        # The public key that signed its checkpoint. None while that is unchecked.
        self.signed_by: str | None = None
        self.look_for_signer((trust.keys or {}).values())
        if trust.keys and not self.signed_by:
            raise BadLedger(f"its checkpoint {_UNSIGNED}")
        self._roots = {each.size: b"" for each in (copy.checkpoint, *copy.witnessed, *earlier)}
        self._database = scratch_database()
        self._database.execute(f"CREATE TABLE entries ({_COLUMNS})")
        self._database.execute("CREATE TABLE seen (game_id TEXT PRIMARY KEY)")
        try:
            self._database.executemany("INSERT INTO entries VALUES (?,?,?,?,?,?,?)", self._rows(copy.leaves))
        except (BadLedger, Unreadable):
            self.close()
            raise
        self._database.execute("CREATE INDEX by_game ON entries (game_id, kind)")
        [(self.newest_ms, self.late)] = self._database.execute("SELECT MAX(at_ms), SUM(late) FROM entries")
        self._witnessed = copy.witnessed
        agreeing = [each for each in copy.witnessed if self._roots[each.size] == each.root]
        self.witnessed_size = trust.witnessed_size(
            [each for each in (copy.checkpoint, *agreeing) if each.origin == copy.checkpoint.origin]
        )

    def look_for_signer(self, public_keys: Iterable[str]) -> None:
        signers = (key for key in public_keys if self.checkpoint.is_signed_by_any([key]))
        self.signed_by = self.signed_by or next(signers, None)

    def objection_to(self, earlier: Checkpoint) -> str | None:
        """Why this ledger does not carry on from a checkpoint that it was made with, if it does not."""
        if not self._trust.accepts(earlier):
            return f"the kept checkpoint {_UNSIGNED}"
        if self._roots[earlier.size] == earlier.root:
            return None
        if earlier.origin != self.checkpoint.origin:
            names = (
                f"{quoted(self.checkpoint.origin)}, and the kept checkpoint is of {quoted(earlier.origin)}"
            )
            return f"it is another ledger: its name is {names}"
        if earlier.size > self.checkpoint.size:
            sizes = f"{self.checkpoint.size:,} entries, and a kept checkpoint has {earlier.size:,}"
            return f"it was cut back, or was saved earlier than the checkpoint: it has {sizes}"
        return f"it was rewritten: its first {earlier.size:,} entries are not those of the kept checkpoint"

    def objections(self) -> Iterator[tuple[str | None, str]]:
        """What is wrong with the ledger by itself, and with which game."""
        if self.witnessed_size is None:
            yield None, f"fewer than {self._trust.quorum} of the witnesses given have cosigned it"
        for each in self._witnessed:
            if self._roots[each.size] != each.root:
                yield None, f"it does not carry on from its own witnessed checkpoint of {each.size:,} entries"
        for game_id, kind, first, last in self._database.execute(
            "SELECT game_id, kind, MIN(place), MAX(place) FROM entries WHERE kind != ? "
            "GROUP BY game_id, kind HAVING COUNT(*) > 1",
            (Kind.ANNEX,),
        ):
            what = {Kind.CREATED: "beginnings", Kind.DEALT: "deals", Kind.OVER: "endings"}[kind]
            yield game_id, f"it has two {what} for game {game_id}: entries {first} and {last}"

    def note_seen(self, game_id: str) -> None:
        self._database.execute("INSERT OR IGNORE INTO seen VALUES (?)", (game_id,))

    def standing(self, game: Outline) -> Standing:
        rows = self._database.execute(
            f"SELECT {_COLUMNS} FROM entries WHERE game_id = ? ORDER BY place", (game.game_id,)
        )
        standing = _standing(game, _placed(rows), self.witnessed_size or 0)
        if standing.fault or standing.place is not None:
            return standing
        if game.ended_ms + MAX_DELAY_MS < (self.newest_ms or 0):
            return Standing(
                Fault(Place.GAME, None, "the ledger has later entries, and no ending for this game")
            )
        return Standing(undecided="the ledger has no ending for it, and may have been saved too soon")

    def missing(self, since_ms: int, until_ms: int) -> Iterator[tuple[int, LedgerEntry]]:
        """The endings in that period of games that were not seen."""
        return _placed(
            self._database.execute(
                f"SELECT {_COLUMNS} FROM entries WHERE kind = ? AND at_ms >= ? AND at_ms < ? "
                "AND game_id NOT IN seen",
                (Kind.OVER, since_ms, until_ms),
            )
        )

    def has_ending(self, game_id: str) -> bool:
        found = self._database.execute(
            "SELECT 1 FROM entries WHERE game_id = ? AND kind = ?", (game_id, Kind.OVER)
        )
        return found.fetchone() is not None

    def endings(self, since_ms: int, until_ms: int) -> Iterator[tuple[str, int, int]]:
        """Gives the id, the time and the annex's length of each game that ended then, oldest first."""
        return self._database.execute(
            "SELECT game_id, at_ms, (SELECT IFNULL(MAX(seq), 0) FROM entries WHERE game_id = ending.game_id "
            "AND kind = ?) FROM entries AS ending WHERE kind = ? AND at_ms >= ? AND at_ms < ? ORDER BY at_ms",
            (Kind.ANNEX, Kind.OVER, since_ms, until_ms),
        )

    def unended(self) -> tuple[int, int | None]:
        """How many games were dealt and have no ending, and when the first of them was dealt."""
        [(count, first_ms)] = self._database.execute(
            "SELECT COUNT(*), MIN(at_ms) FROM entries AS deal WHERE kind = ? AND NOT EXISTS "
            "(SELECT 1 FROM entries WHERE game_id = deal.game_id AND kind = ?)",
            (Kind.DEALT, Kind.OVER),
        )
        return count, first_ms

    def leaves(self) -> Iterator[bytes]:
        """Gives its entries, less any of a kind that this release does not know."""
        rows = self._database.execute(f"SELECT {_COLUMNS} FROM entries ORDER BY rowid")
        return (entry.leaf for _, entry in _placed(rows))

    def close(self) -> None:
        self._database.close()

    def _rows(self, leaves: Iterable[bytes]) -> Iterator[tuple[Any, ...]]:
        tree, size = Frontier(), self.checkpoint.size
        self._roots[0] = tree.root()
        for place, leaf in enumerate(leaves):
            if place == size:
                raise Unreadable(f"it goes on after the {size:,} entries of its checkpoint")
            try:
                if entry := entry_in(leaf):
                    yield (place, entry.kind.value, *entry[1:])
            except ValueError as error:
                raise Unreadable(f"its entry {place} cannot be read: {error}") from None
            tree.add(leaf_hash(leaf))
            if tree.size in self._roots:
                self._roots[tree.size] = tree.root()
        if tree.size < size:
            raise Unreadable(
                f"it is cut short: it has {tree.size:,} of the {size:,} entries of its checkpoint"
            )
        if self._roots[size] != self.checkpoint.root:
            raise BadLedger("its entries are not those that its checkpoint was signed for")


def standing_by_proof(game: Outline, proofs: Any, trust: Trust) -> Standing:
    """Holds a game against a reply of /proof, which cannot rule out a later annex or a second ending."""
    texts = (
        [proofs.get("ending"), *filter(None, [proofs.get("annex")])] if isinstance(proofs, dict) else [None]
    )
    placed, witnessed = [], True
    for text in texts:
        try:
            proof = proof_from(text)
            entry = entry_in(proof.leaf)
        except ValueError as error:
            return Standing(undecided=f"its proof cannot be read: {error}")
        if entry is None or entry.game_id != game.game_id:
            return Standing(Fault(Place.GAME, None, "its proof is for another game"))
        if not proof.holds():
            return Standing(Fault(Place.GAME, None, "its proof does not lead to its checkpoint"))
        if not trust.accepts(proof.checkpoint):
            return Standing(Fault(Place.GAME, None, f"the checkpoint of its proof {_UNSIGNED}"))
        witnessed &= trust.witnessed_size([proof.checkpoint]) is not None
        placed.append((proof.place, entry))
    standing = _standing(game, placed, 2**63 if witnessed else 0)
    if standing.fault is None and standing.place is None:
        return Standing(Fault(Place.GAME, None, "its proof is not of its ending"))
    return standing


def _placed(rows: Iterable[Any]) -> Iterator[tuple[int, LedgerEntry]]:
    for place, kind, game_id, seq, head, at_ms, late in rows:
        yield place, LedgerEntry(Kind(kind), game_id, seq, head, at_ms, bool(late))


def _standing(game: Outline, placed: Iterable[tuple[int, LedgerEntry]], witnessed_size: int) -> Standing:
    annex = game.annex
    standing = Standing(annex_ahead=len(annex))
    for place, entry in placed:
        if entry.kind is not Kind.ANNEX:
            if entry._replace(late=False).leaf.decode() not in game.leaves:
                reason = (
                    f"the ledger has another history of this game: its entry {place} ({entry.kind}) differs"
                )
                return Standing(Fault(Place.GAME, min(entry.seq, len(game.events)), reason))
        elif entry.seq > len(annex):
            reason = f"it is missing: entry {place} of the ledger is for annex event {entry.seq}"
            standing = standing._replace(fault=Fault(Place.ANNEX, len(annex) + 1, reason), outdated=True)
        elif annex[entry.seq - 1] != f"{entry.hash} {entry.at_ms}":
            return Standing(
                Fault(Place.ANNEX, entry.seq, f"entry {place} of the ledger is for another annex")
            )
        else:
            standing = standing._replace(annex_ahead=min(standing.annex_ahead, len(annex) - entry.seq))
        if entry.kind is Kind.OVER:
            standing = standing._replace(place=place)
        if place >= witnessed_size:
            standing = standing._replace(undecided="the witnesses given have not cosigned all of its entries")
        standing = standing._replace(late=standing.late or entry.late)
    return standing
