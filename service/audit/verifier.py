"""Judges one record. docs/record.md specifies the checks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ninelives.events import game as ev
from ninelives.events.chain import Entry
from ninelives.events.record import RECORD_FORMAT, Record, is_voided
from ninelives.events.signing import Receipt
from ninelives.projections.state import State, Status
from ninelives.service.audit.annex import annex_fault
from ninelives.service.audit.chains import Keys, contradictions, head_fault, intact_part, receipt_objection
from ninelives.service.audit.faults import Fault, Place, quoted
from ninelives.service.audit.rerun import rerun
from ninelives.service.audit.shapes import ANNEX_CHAIN, misfit

MAX_GAME_ID_CHARS = 100
MAX_REASON_CHARS = 300


@dataclass(frozen=True)
class Verdict:
    """`reason` may tell of cards, so it is not for the players of a running game.

    The fields from `events` on describe the game as far as it was found right.
    """

    game_id: str | None
    sound: bool
    # Whether keys were given. Without them, anyone could have written the record.
    signer_checked: bool
    # Where the fault is: "game", "annex", or "receipt" for one that was handed in.
    chain: str | None = None
    seq: int | None = None
    reason: str | None = None
    # Not sound, yet no fault was found: the record needs a later release.
    unknown_version: bool = False
    receipts_checked: int = 0
    events: int = 0
    status: str | None = None
    winner: int | None = None
    seeded_by: tuple[str, ...] = ()
    # These rest on the server's word: the events that extended a prompt or paused the game, and a voiding.
    extensions: tuple[int, ...] = ()
    pauses: tuple[int, ...] = ()
    voided: bool = False
    lobby_extensions: tuple[int, ...] = ()
    rules_version: int | None = None
    # The players whose sealed seeds are in the deal, which was therefore beyond anyone's choosing.
    sealed_by: tuple[str, ...] = ()
    # Each failed check was a chance to turn a deal down. A player is listed once for each that they missed.
    failed_checks: int = 0
    checks_missed_by: tuple[str, ...] = ()
    # `cancelled_by` is the key of the app or operator, and None where the rules ended the game.
    cancel_reason: str | None = None
    cancelled_by: str | None = None
    cancelled_ms: int | None = None
    cancelled_after_deal: bool = False
    # A ready check was open, so the server may have known the deal that was not made.
    cancelled_in_check: bool = False
    # On the server's word too: the events in which staff put a player out, and who missed a check-in.
    forfeits: tuple[int, ...] = ()
    no_shows: tuple[str, ...] = ()


def verify(
    record: Record,
    public_keys: Mapping[str, str] | None,
    receipts: Sequence[Receipt] = (),
    *,
    running: bool = False,
) -> Verdict:
    """Takes any JSON value as `record`. Keys are by key id; `running` accepts a game that is not over."""
    verdict = Verdict(game_id_of(record), sound=False, signer_checked=public_keys is not None)
    if fault := _envelope_fault(record):
        return _with_fault(verdict, fault)
    game_id = record["game_id"]
    objections = [receipt_objection(each, game_id, public_keys, "a kept receipt") for each in receipts]
    kept = [each for each, objection in zip(receipts, objections, strict=True) if objection is None]

    log, broken = intact_part(Place.GAME, game_id, record["events"])
    state, unruly = rerun(game_id, log, running)
    # On a tie the earlier in this list is named: a break says more than that the intact part stops there.
    faults = [
        broken,
        _seed_fault(record, log),
        unruly,
        None if broken else head_fault(Place.GAME, game_id, log, record.get("receipt"), public_keys),
        *contradictions(Place.GAME, log, kept),
        *_annex_faults(record, None if broken or unruly else state, public_keys, kept),
        *(Fault(Place.RECEIPT, None, objection) for objection in objections if objection),
    ]
    verdict = replace(_described(verdict, state, log), receipts_checked=len(kept))
    if fault := _first(faults):
        return _with_fault(verdict, fault)
    return replace(verdict, sound=True, voided=record["voided"])


def game_id_of(record: object) -> str | None:
    game_id = record.get("game_id") if isinstance(record, dict) else None
    fits = type(game_id) is str and game_id.isascii() and 0 < len(game_id) <= MAX_GAME_ID_CHARS
    return game_id if fits else None


def _envelope_fault(record: Any) -> Fault | None:
    found = record.get("format") if isinstance(record, dict) else None
    if found != RECORD_FORMAT:
        reason = f"its format is {quoted(found)}, and this release knows {RECORD_FORMAT}"
        return Fault(Place.GAME, None, reason, unknown_version=True)
    if game_id_of(record) is None:
        return Fault(Place.GAME, None, f"its `game_id` is not 1 to {MAX_GAME_ID_CHARS} ASCII characters")
    if type(record.get("events")) is not list:
        return Fault(Place.GAME, None, "it has no list of `events`")
    return None


def _seed_fault(record: Record, log: list[Entry]) -> Fault | None:
    secret = log[0]["secret"] if log else None
    seed = secret["data"].get("server_seed") if secret else None
    # If event 1 holds no seed, the re-run says so.
    if seed is None or seed == record.get("server_seed"):
        return None
    return Fault(Place.GAME, 1, "the record's `server_seed` is not the seed sealed in this event")


def _annex_faults(
    record: Record, game: State | None, keys: Keys, kept: Sequence[Receipt]
) -> Iterator[Fault | None]:
    """With no `game` to hold it against, only the annex's chain can be checked."""
    if reason := misfit(record.get("annex"), ANNEX_CHAIN, "the annex"):
        yield Fault(Place.ANNEX, None, reason)
        return
    game_id, annex = record["game_id"], record["annex"]
    entries, broken = intact_part(Place.ANNEX, game_id, annex["events"])
    yield broken
    senseless = annex_fault(entries, game, record["events"]) if game else None
    yield senseless
    if not broken:
        yield head_fault(Place.ANNEX, game_id, entries, annex["receipt"], keys)
    yield from contradictions(Place.ANNEX, entries, kept)
    if game and not broken and not senseless and record.get("voided") is not is_voided(annex):
        rulings = "a ruling voids" if is_voided(annex) else "no ruling voids"
        reason = f"the record's `voided` is {quoted(record.get('voided'))}, and {rulings} the result"
        yield Fault(Place.ANNEX, None, reason)


def _first(faults: Iterable[Fault | None]) -> Fault | None:
    """What is proven comes before what is unknown, so that an odd version cannot hide a broken chain."""

    def rank(fault: Fault) -> tuple[bool, int, bool, int]:
        return fault.unknown_version, list(Place).index(fault.place), fault.seq is None, fault.seq or 0

    return min(filter(None, faults), key=rank, default=None)


def _described(verdict: Verdict, state: State | None, log: list[Entry]) -> Verdict:
    if state is None:
        return verdict
    right = log[: state.version]
    failed = [entry["data"] for entry in right if entry["type"] == ev.ReadyCheckFailed.TYPE]
    closed = [entry["data"] for entry in right if entry["type"] == ev.CheckInClosed.TYPE]
    sealers = [player.id for player in state.players if player.seed_hash is not None]
    if state.status is Status.CANCELLED:
        verdict = _with_cancellation(verdict, state, right)
    return replace(
        verdict,
        events=state.version,
        status=state.status.value,
        winner=state.winner,
        seeded_by=tuple(dict(state.seeds)),
        extensions=tuple(entry["seq"] for entry in right if entry["type"] == ev.PromptExtended.TYPE),
        lobby_extensions=tuple(entry["seq"] for entry in right if entry["type"] == ev.LobbyExtended.TYPE),
        pauses=tuple(entry["seq"] for entry in right if entry["type"] == ev.GamePaused.TYPE),
        rules_version=state.terms.rules_version,
        sealed_by=() if state.started_ms is None else tuple(sealers),
        failed_checks=len(failed),
        checks_missed_by=tuple(player_id for each in failed for player_id in each["player_ids"]),
        forfeits=tuple(entry["seq"] for entry in right if entry["type"] == ev.PlayerForfeited.TYPE),
        no_shows=tuple(player_id for each in closed for player_id in each["player_ids"]),
    )


def _with_cancellation(verdict: Verdict, state: State, log: list[Entry]) -> Verdict:
    dealt, types = state.started_ms is not None, [entry["type"] for entry in log]
    return replace(
        verdict,
        cancel_reason=log[-1]["data"]["reason"],
        cancelled_by=log[-1]["data"]["staff_id"],
        cancelled_ms=state.at_ms,
        cancelled_after_deal=dealt,
        cancelled_in_check=not dealt and types.count(ev.ReadyCheckOpened.TYPE) > state.failed_checks,
    )


def _with_fault(verdict: Verdict, fault: Fault) -> Verdict:
    return replace(
        verdict,
        chain=fault.place.value,
        seq=fault.seq,
        reason=fault.reason[:MAX_REASON_CHARS],
        unknown_version=fault.unknown_version,
    )
