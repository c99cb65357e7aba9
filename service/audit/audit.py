"""Judges a set of records: each by itself, then against kept receipts, the others, and the ledger."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

from ninelives.events.chain import Json
from ninelives.events.signing import Receipt
from ninelives.service.audit.annex_receipts import annex_receipts_fault, is_annex_receipt
from ninelives.service.audit.copies import Copies, Copy, copy_of, scratch_database
from ninelives.service.audit.documents import Unreadable
from ninelives.service.audit.faults import Fault
from ninelives.service.audit.findings import counted, finding
from ninelives.service.audit.ledger_check import CheckedLedger, Standing, Trust, standing_by_proof
from ninelives.service.audit.verifier import MAX_REASON_CHARS, Verdict, game_id_of, verify

# A seat can earn 95.
MAX_BUNDLED_RECEIPTS = 200


class Result(NamedTuple):
    """One line of the answer. `words` quote the files, so they must pass through `printable`."""

    name: str
    fields: Json
    words: str


class _Judged(NamedTuple):
    file: str
    line: int
    verdict: Verdict
    standing: Standing | None = None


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

    def judge(self, file: str, line: int, record: Any) -> Result | None:
        """None if it must wait for `finish`."""
        game_id = game_id_of(record) or ""
        self._unmatched.pop(game_id, None)
        if self._ledger:
            self._ledger.note_seen(game_id)
        judged = _Judged(file, line, self._verdict(record, game_id))
        if not judged.verdict.sound:
            return _result(judged)
        judged = judged._replace(standing=self._standing(record))
        copy = copy_of(record, f"{file} line {line}")
        if judged.standing and judged.standing.outdated:
            self._outdated.execute("INSERT INTO outdated VALUES (?)", (pickle.dumps((judged, copy)),))
            return None
        if judged.standing and judged.standing.fault:
            return _result(judged)
        return self._among_others(judged, copy)

    def finish(self, period_ms: tuple[int, int] | None) -> Iterator[Result]:
        """With a period, each game that ended in it must have been judged."""
        for (pickled,) in self._outdated.execute("SELECT pickled FROM outdated"):
            judged, copy = pickle.loads(pickled)
            superseded = copy.game_id in self._copies
            yield self._among_others(judged._replace(standing=None), copy) if superseded else _result(judged)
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

    def close(self) -> None:
        self._copies.close()
        self._outdated.close()

    def _verdict(self, record: Any, game_id: str) -> Verdict:
        kept = [*self._receipts.get(game_id, ()), *_bundled_receipts(record)]
        verdict = verify(record, self._trust.keys, [each for each in kept if not is_annex_receipt(each)])
        if not verdict.sound:
            return verdict
        of_events = [each for each in kept if is_annex_receipt(each)]
        if fault := annex_receipts_fault(game_id, record["annex"]["events"], of_events, self._trust.keys):
            return _faulted(verdict, fault)
        return replace(verdict, receipts_checked=verdict.receipts_checked + len(of_events))

    def _standing(self, record: Any) -> Standing | None:
        proved = standing_by_proof(record, record["proof"], self._trust) if record.get("proof") else None
        if self._ledger and not (proved and proved.fault):
            return self._ledger.standing(record)
        if proved is None and self._trust.quorum:
            return Standing(
                undecided="it has no proof, and there is no ledger, for the witnesses to have cosigned"
            )
        return proved

    def _among_others(self, judged: _Judged, copy: Copy) -> Result:
        if (repeat := self._copies.meet(copy)) is None:
            return _result(judged)
        if repeat.fault:
            return _result(judged._replace(standing=Standing(repeat.fault)))
        reason = f"the same game is at {repeat.first}"
        if ahead := repeat.annex_ahead:
            reason += f", whose annex has {counted(abs(ahead), 'event')} {'fewer' if ahead > 0 else 'more'}"
            reason += " and lacks the ruling that VOIDED it" * (ahead > 0 and judged.verdict.voided)
        fields = _result(judged).fields | {"reason": reason}
        return Result("duplicate", fields, f"{_subject(judged)}: duplicate, counted once: {reason}.")


def moment(at_ms: int) -> str:
    """A time that no calendar holds is given as it is."""
    try:
        return datetime.fromtimestamp(at_ms / 1_000, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
    except (ValueError, OverflowError, OSError):
        return str(at_ms)


def _bundled_receipts(record: Any) -> Iterable[Any]:
    receipts = record["receipts"] if isinstance(record.get("receipts"), list) else []
    if len(receipts) > MAX_BUNDLED_RECEIPTS:
        raise Unreadable(f"it is too large: a record has over {MAX_BUNDLED_RECEIPTS} `receipts`")
    return {repr(each): each for each in receipts}.values()


def _faulted(verdict: Verdict, fault: Fault) -> Verdict:
    reason = fault.reason[:MAX_REASON_CHARS]
    return replace(verdict, sound=False, chain=fault.place.value, seq=fault.seq, reason=reason)


def _subject(judged: _Judged) -> str:
    game_id = judged.verdict.game_id
    return f"{judged.file}: game {game_id}" if game_id else f"{judged.file}: line {judged.line}"


def _result(judged: _Judged) -> Result:
    file, line, verdict, standing = judged
    if standing and standing.fault:
        verdict = _faulted(verdict, standing.fault)
    fields, words = {"file": file, "line": line, **asdict(verdict)}, f"{_subject(judged)}: {finding(verdict)}"
    if not verdict.sound:
        name = "bad_receipt" if verdict.chain == "receipt" else "unsound"
        return Result("unknown_version" if verdict.unknown_version else name, fields, words)
    if standing is None:
        return Result("sound", fields, words)
    fields |= {"ledger_index": standing.place, "entered_late": standing.late}
    if standing.undecided:
        words = f"{_subject(judged)}: not proved: {standing.undecided}. No fault was found in the record."
        return Result("not_proved", fields | {"sound": False, "reason": standing.undecided}, words)
    words += f" Its ending is entry {standing.place} of the ledger{'; it was entered late' * standing.late}."
    if standing.annex_ahead:
        words += f" The ledger does not cover the last {counted(standing.annex_ahead, 'event')} of its annex."
    return Result("sound", fields, words)
