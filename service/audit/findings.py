"""A verdict in words."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from ninelives.service.audit.faults import Place
from ninelives.service.audit.verifier import Verdict

SIGNER_UNCHECKED = "The signer is unchecked: with no public key given, anyone could have written this."
_LISTED = 10
_EPOCH = datetime(1970, 1, 1)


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


def day_and_time(at_ms: int) -> tuple[str, str]:
    """In UTC."""
    try:
        moment = _EPOCH + timedelta(milliseconds=at_ms)
    except OverflowError:
        return "beyond the calendar", f"{at_ms} ms"
    return moment.date().isoformat(), moment.time().isoformat("milliseconds")


def cancellation(verdict: Verdict) -> str:
    """What follows the word "cancelled": by whom, when, and how far the game had got."""
    assert verdict.cancelled_ms is not None
    if verdict.cancelled_by is None:
        who = f"by the rules ({verdict.cancel_reason})"
    else:
        who = f"by the {verdict.cancel_reason} {verdict.cancelled_by}"
    stage = "during a ready check" if verdict.cancelled_in_check else "before the deal"
    when = " ".join(day_and_time(verdict.cancelled_ms))
    return f"{who} at {when} UTC, {'after the deal' if verdict.cancelled_after_deal else stage}"


def _facts(verdict: Verdict) -> Iterator[str]:
    result = verdict.status if verdict.winner is None else f"won by seat {verdict.winner}"
    if verdict.cancelled_ms is not None:
        result = f"{result} {cancellation(verdict)}"
    yield f"{counted(verdict.events, 'event')}, {result}"
    yield f"seeds added by {', '.join(verdict.seeded_by)}" if verdict.seeded_by else "no player added a seed"
    if verdict.sealed_by:
        yield f"the deal was beyond anyone's choosing for {', '.join(verdict.sealed_by)}"
    if verdict.failed_checks:
        missers = ", ".join(dict.fromkeys(verdict.checks_missed_by))
        yield f"{counted(verdict.failed_checks, 'ready check')} failed, missed by {missers}"
    if verdict.receipts_checked:
        yield f"agrees with {counted(verdict.receipts_checked, 'kept receipt')}"
    claims = [
        verdict.extensions and f"a prompt extended after an outage at {_events(verdict.extensions)}",
        verdict.lobby_extensions
        and f"the lobby extended after an outage at {_events(verdict.lobby_extensions)}",
        verdict.pauses and f"paused at {_events(verdict.pauses)}",
        verdict.no_shows and f"the check-in missed by {', '.join(verdict.no_shows)}",
        verdict.forfeits and f"a player made to forfeit by staff at {_events(verdict.forfeits)}",
        verdict.voided and "the result VOIDED by a ruling",
    ]
    if any(claims):
        yield f"on the server's word: {', '.join(claim for claim in claims if isinstance(claim, str))}"


def _events(seqs: Sequence[int]) -> str:
    more = f" and {len(seqs) - _LISTED} more" if len(seqs) > _LISTED else ""
    return f"event{'s' * (len(seqs) > 1)} {', '.join(map(str, seqs[:_LISTED]))}{more}"
