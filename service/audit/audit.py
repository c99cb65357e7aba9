"""Judges a set of records: each by itself, then against kept receipts, the others, and the ledger."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from ninelives.events.chain import Json
from ninelives.events.signing import Receipt, key_id_of
from ninelives.service.audit.chains import keys_brought_by
from ninelives.service.audit.copies import Copies, Outline, outline_of, scratch_database
from ninelives.service.audit.documents import Unreadable
from ninelives.service.audit.findings import counted, finding, moment
from ninelives.service.audit.ledger_check import CheckedLedger, Standing, Trust, standing_by_proof
from ninelives.service.audit.verifier import SIGNER_UNCHECKED, Verdict, game_id_of, verify, with_fault

# A seat can earn 95.
MAX_BUNDLED_RECEIPTS = 200


class Result(NamedTuple):
    """One line of the answer. `words` quote the files, so they must pass through `printable`."""

    name: str
    fields: Json
    words: str


class Examined(NamedTuple):
    """What a record shows by itself. Only a faultless one has an outline."""

    verdict: Verdict
    outline: Outline | None = None
    by_proof: Standing | None = None


class _Judged(NamedTuple):
    file: str
    line: int
    verdict: Verdict
    standing: Standing | None = None


def examine(record: Any, trust: Trust, receipts: Iterable[Any] = ()) -> Examined:
    """Verifies a record against all that came with it: in a bundle, receipts and a proof."""
    verdict = verify(record, trust.keys, [*receipts, *_bundled_receipts(record)])
    if not verdict.faultless:
        return Examined(verdict)
    if verdict.keys_from_record:
        trust = trust._replace(keys=keys_brought_by(record))
    outline = outline_of(record)
    by_proof = standing_by_proof(outline, record["proof"], trust) if record.get("proof") else None
    if by_proof and by_proof.fault:
        return Examined(with_fault(verdict, by_proof.fault))
    return Examined(verdict, outline, by_proof)


class Audit:
    def __init__(self, trust: Trust, receipts: Iterable[Receipt], ledger: CheckedLedger | None) -> None:
        self._trust, self._ledger = trust, ledger
        self._receipts: dict[str, list[Any]] = defaultdict(list)
        for receipt in receipts:
            self._receipts[receipt["game_id"]].append(receipt)
        self._unmatched = dict.fromkeys(self._receipts)
        self._copies = Copies()
        # Records whose annex stops short of the ledger's. A later copy may yet come, as in an archive.
        self._outdated = scratch_database()
        self._outdated.execute("CREATE TABLE outdated (pickled)")

    def examine(self, record: Any) -> Examined:
        """Verifies a record, with the receipts that were kept for it. This is the costly part."""
        examined = examine(record, self._trust, self._receipts.get(game_id_of(record) or "", ()))
        if self._ledger and examined.outline and examined.verdict.keys_from_record:
            self._ledger.look_for_signer(keys_brought_by(record).values())
        return examined

    def judge(self, file: str, line: int, examined: Examined) -> Result | None:
        """Holds a record against the ledger and the others. None if it must wait for `finish`."""
        verdict, outline, by_proof = examined
        self._unmatched.pop(verdict.game_id or "", None)
        if self._ledger:
            self._ledger.note_seen(verdict.game_id or "")
        if outline is None:
            return _result(_Judged(file, line, verdict))
        judged = _Judged(file, line, verdict, self._standing(outline, by_proof))
        if judged.standing and judged.standing.outdated:
            self._outdated.execute("INSERT INTO outdated VALUES (?)", (pickle.dumps((judged, outline)),))
            return None
        if judged.standing and judged.standing.fault:
            return _result(judged)
        return self._among_others(judged, outline)

    def finish(self, period_ms: tuple[int, int] | None) -> Iterator[Result]:
        """Gives the results that had to wait, and the games of that period that were never judged."""
        for (pickled,) in self._outdated.execute("SELECT pickled FROM outdated"):
            judged, outline = pickle.loads(pickled)
            superseded = outline.game_id in self._copies
            yield (
                self._among_others(judged._replace(standing=None), outline) if superseded else _result(judged)
            )
        for game_id in self._unmatched:
            kept = counted(len(self._receipts[game_id]), "kept receipt")
            reason = f"{kept} left unchecked: no record of this game was read"
            yield Result(
                "unmatched_receipts", {"game_id": game_id, "reason": reason}, f"game {game_id}: {reason}"
            )
        for place, entry in self._ledger.missing(*period_ms) if self._ledger and period_ms else ():
            reason = f"the ledger has it ending at {moment(entry.at_ms)}, and no record of it was read"
            fields = {"game_id": entry.game_id, "ledger_index": place, "at_ms": entry.at_ms, "reason": reason}
            yield Result("missing", fields, f"game {entry.game_id}: MISSING: {reason}")
        if self._ledger and not self._ledger.signed_by:
            fields = {"origin": self._ledger.checkpoint.origin, "reason": SIGNER_UNCHECKED}
            yield Result("not_proved", fields, f"The ledger is not proved: {SIGNER_UNCHECKED}.")

    def close(self) -> None:
        self._copies.close()
        self._outdated.close()

    def _standing(self, outline: Outline, by_proof: Standing | None) -> Standing | None:
        if self._ledger:
            return self._ledger.standing(outline)
        if by_proof is None and self._trust.quorum:
            return Standing(
                undecided="it has no proof, and there is no ledger, for the witnesses to have cosigned"
            )
        return by_proof

    def _among_others(self, judged: _Judged, outline: Outline) -> Result:
        repeat = self._copies.meet(outline, f"{judged.file} line {judged.line}")
        if repeat and repeat.fault:
            return _result(judged._replace(standing=Standing(repeat.fault)))
        if repeat is None or not judged.verdict.sound:
            return _result(judged)
        reason = f"the same game is at {repeat.first}"
        if ahead := repeat.annex_ahead:
            reason += f", whose annex has {counted(abs(ahead), 'event')} {'fewer' if ahead > 0 else 'more'}"
            reason += " and lacks the ruling that VOIDED it" * (ahead > 0 and judged.verdict.voided)
        fields = _result(judged).fields | {"reason": reason}
        return Result("duplicate", fields, f"{_subject(judged)}: duplicate, counted once: {reason}.")


def unreadable(name: str, cause: Unreadable) -> Result:
    return Result("unreadable", {"file": name, "reason": str(cause)}, f"{name}: unreadable: {cause}")


def bad_ledger(source: str, reason: str, game_id: str | None = None) -> Result:
    fields = {"file": source, "game_id": game_id, "reason": reason}
    return Result("bad_ledger", fields, f"{source}: BAD LEDGER: {reason}")


def described(source: str, ledger: CheckedLedger, trust: Trust) -> Result:
    origin, size = ledger.checkpoint[:2]
    unended, first_ms = ledger.unended()
    witnessed = ledger.witnessed_size if trust.quorum else None
    facts = [f"the ledger {origin} has {size:,} {'entry' if size == 1 else 'entries'}"]
    if ledger.newest_ms is not None:
        facts[0] += f", up to {moment(ledger.newest_ms)}"
    if ledger.signed_by:
        facts.append(f"signed by the key {key_id_of(ledger.signed_by)}")
    if ledger.late:
        facts.append(f"{ledger.late:,} entered late")
    if witnessed is not None:
        facts.append(f"{witnessed:,} cosigned by {trust.quorum} of the witnesses given")
    if first_ms is not None:
        facts.append(f"{counted(unended, 'game')} dealt and not ended, the first at {moment(first_ms)}")
    fields = {"file": source, "origin": origin, "size": size, "newest_ms": ledger.newest_ms}
    fields |= {"late": ledger.late or 0, "witnessed_size": witnessed, "unended": unended, "reason": None}
    return Result("ledger", fields, f"{source}: {'; '.join(facts)}.")


def _bundled_receipts(record: Any) -> Iterable[Any]:
    receipts = record["receipts"] if isinstance(record.get("receipts"), list) else []
    if len(receipts) > MAX_BUNDLED_RECEIPTS:
        raise Unreadable(f"it is too large: a record has over {MAX_BUNDLED_RECEIPTS} `receipts`")
    return {repr(each): each for each in receipts}.values()


def _subject(judged: _Judged) -> str:
    game_id = judged.verdict.game_id
    return f"{judged.file}: game {game_id}" if game_id else f"{judged.file}: line {judged.line}"


def _result(judged: _Judged) -> Result:
    file, line, verdict, standing = judged
    if standing and standing.fault:
        verdict = with_fault(verdict, standing.fault)
    elif standing and standing.undecided and verdict.sound:
        verdict = replace(verdict, sound=False, reason=standing.undecided)
    fields, words = {"file": file, "line": line, **vars(verdict)}, f"{_subject(judged)}: {finding(verdict)}"
    if not verdict.faultless:
        name = "bad_receipt" if verdict.chain == "receipt" else "unsound"
        return Result("unknown_version" if verdict.unknown_version else name, fields, words)
    if standing:
        fields |= {"ledger_index": standing.place, "entered_late": standing.late}
    if standing and verdict.sound:
        words += (
            f" Its ending is entry {standing.place} of the ledger{'; it was entered late' * standing.late}."
        )
        if ahead := standing.annex_ahead:
            words += f" The ledger does not cover the last {counted(ahead, 'event')} of its annex."
    return Result("sound" if verdict.sound else "not_proved", fields, words)
