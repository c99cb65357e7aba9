"""A verdict in words."""

from collections.abc import Iterator, Sequence

from ninelives.service.audit.faults import Place
from ninelives.service.audit.verifier import Verdict

SIGNER_UNCHECKED = "The signer is unchecked: with no public key given, anyone could have written this."
_LISTED = 10


def finding(verdict: Verdict) -> str:
    """It quotes the record, so it must pass through `printable` on its way to a terminal."""
    if verdict.sound:
        return f"sound. {'; '.join(_facts(verdict))}."
    if verdict.chain == Place.RECEIPT:
        return f"BAD RECEIPT: {verdict.reason}. No fault was found in the record."
    if verdict.seq is None:
        where = ""
    else:
        where = f" at {'annex event' if verdict.chain == Place.ANNEX else 'event'} {verdict.seq}"
    return f"{'unknown version' if verdict.unknown_version else 'UNSOUND'}{where}: {verdict.reason}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _facts(verdict: Verdict) -> Iterator[str]:
    result = verdict.status if verdict.winner is None else f"won by seat {verdict.winner}"
    yield f"{counted(verdict.events, 'event')}, {result}"
    yield f"seeds added by {', '.join(verdict.seeded_by)}" if verdict.seeded_by else "no player added a seed"
    if verdict.receipts_checked:
        yield f"agrees with {counted(verdict.receipts_checked, 'kept receipt')}"
    claims = [
        verdict.extensions and f"a prompt extended after an outage at {_events(verdict.extensions)}",
        verdict.pauses and f"paused at {_events(verdict.pauses)}",
        verdict.voided and "the result VOIDED by a ruling",
    ]
    if any(claims):
        yield f"on the server's word: {', '.join(claim for claim in claims if isinstance(claim, str))}"


def _events(seqs: Sequence[int]) -> str:
    more = f" and {len(seqs) - _LISTED} more" if len(seqs) > _LISTED else ""
    return f"event{'s' * (len(seqs) > 1)} {', '.join(map(str, seqs[:_LISTED]))}{more}"
