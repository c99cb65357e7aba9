"""Puts verdicts in words."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta

from ninelives.events.signing import key_id_of
from ninelives.service.audit.faults import Place, quoted
from ninelives.service.audit.sentences import seats
from ninelives.service.audit.verifier import Verdict

_LISTED = 10
_STATEMENT_CHARS = 500
_EPOCH = datetime(1970, 1, 1)


def finding(verdict: Verdict) -> str:
    """Puts a verdict in words. They quote the record, so they must pass through `printable`."""
    if verdict.sound:
        return " ".join([f"sound. {'; '.join(_facts(verdict))}.", *_authors(verdict), *_claims(verdict)])
    if verdict.faultless:
        return f"not proved: {verdict.reason}. No fault was found in the record."
    if verdict.chain == Place.RECEIPT:
        return f"BAD RECEIPT: {verdict.reason}. No fault was found in the record."
    if verdict.seq is None:
        where = ""
    else:
        where = f" at {'annex event' if verdict.chain == Place.ANNEX else 'event'} {verdict.seq}"
    return f"{'unknown version' if verdict.unknown_version else 'UNSOUND'}{where}: {verdict.reason}"


def brought_keys(public_keys: Collection[str]) -> Iterator[str]:
    """Names the keys that came with the files, and says what that leaves to be checked."""
    for key in sorted(public_keys)[:_LISTED]:
        yield f"The key {key_id_of(key)} is {key}."
    if public_keys:
        which = "That key" if len(public_keys) == 1 else f"Those {len(public_keys):,} keys"
        yield f"{which} came with the files, so compare with what the server lists at /v1/signing-keys."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def day_and_time(at_ms: int) -> tuple[str, str]:
    """Gives both in UTC. A record may hold a time that no calendar does."""
    try:
        at = _EPOCH + timedelta(milliseconds=at_ms)
    except OverflowError:
        return "beyond the calendar", f"{at_ms} ms"
    return at.date().isoformat(), at.time().isoformat("milliseconds")


def moment(at_ms: int, form: str = "{} {} UTC") -> str:
    """Gives a day and a time, to the second."""
    day, time = day_and_time(at_ms)
    return form.format(day, time.partition(".")[0])


def cancellation(verdict: Verdict) -> str:
    """Says who cancelled a game, when, and how far it had got."""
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
    yield f"signed by the key {' and '.join(map(key_id_of, verdict.signed_by))}"
    if verdict.sealed_seats:
        rest = f", and the operator's word for {seats(verdict.unsealed_seats)}" * bool(verdict.unsealed_seats)
        yield f"the deal was beyond anyone's choosing for {seats(verdict.sealed_seats)}{rest}"
    elif verdict.unsealed_seats:
        yield "no seat sealed a seed, so a fair deal is the operator's word"
    if verdict.failed_checks:
        missers = ", ".join(dict.fromkeys(verdict.checks_missed_by))
        yield f"{counted(verdict.failed_checks, 'ready check')} failed{missers and f', missed by {missers}'}"
    if missers := ", ".join(dict.fromkeys(verdict.missed_reveals)):
        yield f"a missed reveal cost {missers} a sealed seed, and not the seat"
    if verdict.receipts_checked:
        yield f"agrees with {counted(verdict.receipts_checked, 'kept receipt')}"
    claims = [
        verdict.extensions and f"a prompt extended after an outage at {_events(verdict.extensions)}",
        verdict.lobby_extensions
        and f"the lobby extended after an outage at {_events(verdict.lobby_extensions)}",
        verdict.pauses and f"paused at {_events(verdict.pauses)}",
        verdict.no_shows and f"the check-in missed by {', '.join(verdict.no_shows)}",
        verdict.forfeits and f"a player made to forfeit by staff at {_events(verdict.forfeits)}",
        verdict.stale_concessions
        and f"a concession applied long after it was signed at {_events(verdict.stale_concessions)}",
        verdict.voided and "the result VOIDED by a ruling",
    ]
    if any(claims):
        yield f"on the server's word: {', '.join(claim for claim in claims if isinstance(claim, str))}"


def _authors(verdict: Verdict) -> Iterator[str]:
    """Says for each seat whether one key signed all its moves."""
    if not any(each["keys"] for each in verdict.authorship):
        if any(each["unsigned"] for each in verdict.authorship):
            yield "No move is signed, so who made each is the server's word."
        return
    for each, by_others in zip(verdict.authorship, verdict.by_other_keys, strict=True):
        seat, keys, unsigned = each["seat"], each["keys"], each["unsigned"]
        moves = counted(sum(key["moves"] for key in keys) + len(unsigned), "move")
        if seat in verdict.bots:
            yield f"Seat {seat} is the server's bot."
        elif not keys:
            yield f"Seat {seat}: " + (
                f"{moves}, unsigned and so on the server's word." if unsigned else "no move."
            )
        else:
            usual = max(keys, key=lambda key: key["moves"])
            doubts = [f"unsigned at {_events(unsigned)}"] if unsigned else []
            if by_others:
                others = "a second key" if len(keys) == 2 else f"{len(keys) - 1} other keys"
                doubts.append(f"signed by {others}, as from another device, at {_events(by_others)}")
            signer = f"the key {short_key(usual['public_key'])}"
            if doubts:
                rest = f"the rest are on the server's word: {', and '.join(doubts)}"
                yield f"Seat {seat}: {moves}, {usual['moves']} signed by {signer}; {rest}."
            else:
                yield f"Seat {seat}: {moves}, all signed by {signer}."


def _claims(verdict: Verdict) -> Iterator[str]:
    for claim in verdict.key_claims:
        uses = [
            f"{key['moves']} of seat {each['seat']}'s moves"
            for each in verdict.authorship
            for key in each["keys"]
            if key["public_key"] == claim["public_key"]
        ]
        key = f"the key {short_key(claim['public_key'])}, which signed {' and '.join(uses) or 'no move here'}"
        words = f", with the words {quoted(claim['statement'], _STATEMENT_CHARS)}" * bool(claim["statement"])
        yield f"The holder of {key}, has signed this ending{words}."


def short_key(public_key: str) -> str:
    """Gives enough of a device's key to tell it from others."""
    return public_key[:16]


def _events(seqs: Sequence[int]) -> str:
    more = f" and {len(seqs) - _LISTED} more" if len(seqs) > _LISTED else ""
    return f"event{'s' * (len(seqs) > 1)} {', '.join(map(str, seqs[:_LISTED]))}{more}"
