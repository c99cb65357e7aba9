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
from ninelives.service.audit.annex_receipts import annex_receipts_fault, is_annex_receipt
from ninelives.service.audit.authorship import (
    Authorship,
    KeyClaim,
    SignedBy,
    authorship_of,
    key_claims_in,
    moves_in,
    stale_concessions,
)
from ninelives.service.audit.chains import (
    Keys,
    contradictions,
    head_fault,
    intact_part,
    key_ids_of,
    keys_brought_by,
    receipt_error,
)
from ninelives.service.audit.faults import Fault, Place, quoted
from ninelives.service.audit.rerun import rerun
from ninelives.service.audit.validation import AnnexShape, validation_error

MAX_GAME_ID_CHARS = 100
MAX_REASON_CHARS = 300
SIGNER_UNCHECKED = "a signature is unchecked, since its key did not come with it and none was given"


@dataclass(frozen=True)
class Verdict:
    """What the verifier found. The fields from `events` on describe the game as far as it was right.

    `reason` may tell of cards, so it is not for the players of a running game.
    """

    game_id: str | None
    sound: bool
    # Whether there were keys to check its signatures with. If not, it is at best not proved.
    signer_checked: bool
    # The public keys that signed it, and whether it brought them itself, as a forger's record could.
    signed_by: tuple[str, ...] = ()
    keys_from_record: bool = False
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
    sealed_seats: tuple[int, ...] = ()
    # For the other seats of a game that was dealt, a fair deal is the operator's word.
    unsealed_seats: tuple[int, ...] = ()
    # Each failed check was a chance to turn a deal down. A player is listed once for each that they missed.
    failed_checks: int = 0
    checks_missed_by: tuple[str, ...] = ()
    # Those of them who kept their seats, as at a tournament's table. That seed of theirs is not in the deal.
    missed_reveals: tuple[str, ...] = ()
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
    # For each seat of a game that was dealt, the keys that signed its moves and the moves that none did.
    authorship: tuple[Authorship, ...] = ()
    # For each seat, the moves that were signed by another key than its usual one.
    by_other_keys: tuple[tuple[int, ...], ...] = ()
    bots: tuple[int, ...] = ()
    stale_concessions: tuple[int, ...] = ()
    key_claims: tuple[KeyClaim, ...] = ()

    @property
    def faultless(self) -> bool:
        """Whether it is sound, or would be if its signatures proved true."""
        return self.chain is None


def verify(
    record: Record,
    public_keys: Mapping[str, str] | None = None,
    receipts: Sequence[Any] = (),
    *,
    running: bool = False,
) -> Verdict:
    """Judges any JSON value as a record, and holds kept `receipts` of every kind against it.

    Keys are by key id. With none, those that the record brings are used. `running` accepts a game that is
    not over.
    """
    verdict = Verdict(game_id_of(record), sound=False, signer_checked=public_keys is not None)
    if fault := _envelope_fault(record):
        return with_fault(verdict, fault)
    game_id = record["game_id"]
    signers = key_ids_of(record.get("receipt"), _annex_receipt(record))
    if public_keys is None and (brought := keys_brought_by(record)).keys() >= signers | key_ids_of(*receipts):
        public_keys = brought or None
        verdict = replace(verdict, signer_checked=bool(brought), keys_from_record=bool(brought))
    of_events = [each for each in receipts if is_annex_receipt(each)]
    of_chains = [each for each in receipts if not is_annex_receipt(each)]
    errors = [receipt_error(each, game_id, public_keys, "a kept receipt") for each in of_chains]
    kept = [each for each, error in zip(of_chains, errors, strict=True) if error is None]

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
        *(Fault(Place.RECEIPT, None, error) for error in errors if error),
    ]
    verdict = replace(_described(verdict, state, log), receipts_checked=len(kept))
    if fault := _first(faults) or annex_receipts_fault(
        game_id, record["annex"]["events"], of_events, public_keys
    ):
        return with_fault(verdict, fault)
    try:
        claims = key_claims_in(record)
    except ValueError as false:
        return with_fault(verdict, Fault(Place.RECEIPT, None, str(false)))
    verdict = replace(verdict, voided=record["voided"], receipts_checked=len(receipts), key_claims=claims)
    if public_keys is None:
        return replace(verdict, reason=SIGNER_UNCHECKED)
    return replace(verdict, sound=True, signed_by=tuple(public_keys[each] for each in sorted(signers)))


def game_id_of(record: object) -> str | None:
    game_id = record.get("game_id") if isinstance(record, dict) else None
    fits = type(game_id) is str and game_id.isascii() and 0 < len(game_id) <= MAX_GAME_ID_CHARS
    return game_id if fits else None


def _annex_receipt(record: Any) -> object:
    return record["annex"].get("receipt") if isinstance(record.get("annex"), dict) else None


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
    """Checks the annex. With no `game` to hold it against, only its chain can be checked."""
    if reason := validation_error(record.get("annex"), AnnexShape, "the annex"):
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
    """Picks the earliest fault. A proven one comes first, so that an odd version cannot hide it."""

    def rank(fault: Fault) -> tuple[bool, int, bool, int]:
        return fault.unknown_version, list(Place).index(fault.place), fault.seq is None, fault.seq or 0

    return min(filter(None, faults), key=rank, default=None)


def _described(verdict: Verdict, state: State | None, log: list[Entry]) -> Verdict:
    if state is None:
        return verdict
    right = log[: state.version]
    dealt_to = {} if state.started_ms is None else dict(enumerate(state.players))
    sealers = {seat: player.id for seat, player in dealt_to.items() if player.seed_hash is not None}
    moves = moves_in(right)
    by_other_keys = [move for move in moves if move["signed_by"] is SignedBy.OTHER_KEY]

    def seqs_of(kind: type[ev.GameEvent]) -> tuple[int, ...]:
        return tuple(entry["seq"] for entry in right if entry["type"] == kind.TYPE)

    def named_in(*kinds: type[ev.GameEvent]) -> tuple[str, ...]:
        types = [kind.TYPE for kind in kinds]
        return tuple(
            each for entry in right if entry["type"] in types for each in entry["data"]["player_ids"]
        )

    if state.status is Status.CANCELLED:
        verdict = replace(
            verdict,
            cancel_reason=right[-1]["data"]["reason"],
            cancelled_by=right[-1]["data"]["staff_id"],
            cancelled_ms=state.at_ms,
            cancelled_after_deal=bool(dealt_to),
            cancelled_in_check=not dealt_to and len(seqs_of(ev.ReadyCheckOpened)) > state.failed_checks,
        )
    return replace(
        verdict,
        events=state.version,
        status=state.status.value,
        winner=state.winner,
        seeded_by=tuple(dict(state.seeds)),
        extensions=seqs_of(ev.PromptExtended),
        lobby_extensions=seqs_of(ev.LobbyExtended),
        pauses=seqs_of(ev.GamePaused),
        rules_version=state.terms.rules_version,
        sealed_by=tuple(sealers.values()),
        sealed_seats=tuple(sealers),
        unsealed_seats=tuple(seat for seat in dealt_to if seat not in sealers),
        failed_checks=state.failed_checks,
        checks_missed_by=named_in(ev.ReadyCheckFailed, ev.RevealMissed),
        missed_reveals=named_in(ev.RevealMissed),
        forfeits=seqs_of(ev.PlayerForfeited),
        no_shows=named_in(ev.CheckInClosed),
        authorship=authorship_of(moves, len(dealt_to)),
        by_other_keys=tuple(
            tuple(move["seq"] for move in by_other_keys if move["seat"] == seat) for seat in dealt_to
        ),
        bots=tuple(seat for seat, player in dealt_to.items() if player.bot),
        stale_concessions=tuple(stale_concessions(right, moves)),
    )


def with_fault(verdict: Verdict, fault: Fault) -> Verdict:
    return replace(
        verdict,
        sound=False,
        chain=fault.place.value,
        seq=fault.seq,
        reason=fault.reason[:MAX_REASON_CHARS],
        unknown_version=fault.unknown_version,
    )
