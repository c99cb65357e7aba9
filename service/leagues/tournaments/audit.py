"""Checks a tournament's record with no server: its chain, its seed, and the seating of every round."""

from collections.abc import Mapping
from typing import NamedTuple

from ninelives.events.canonical import digest
from ninelives.events.chain import BrokenChain, Entry, Json, entry_hash
from ninelives.events.codec import TooNew
from ninelives.events.seeds import commitment_to
from ninelives.events.signing import ReceiptKind, is_signed_by
from ninelives.service.leagues.tournaments import events as ev
from ninelives.service.leagues.tournaments.rules import next_tables
from ninelives.service.leagues.tournaments.state import Tournament, begin, evolve


class CannotCheck(Exception):
    """The record cannot be checked yet, or by this release. No fault was found in it."""


class Audit(NamedTuple):
    state: Tournament
    # The rounds whose seating could not be checked, since the blocks that shaped it are hidden.
    unchecked: list[int]


def audit(record: Json, public_keys: Mapping[str, str]) -> Audit:
    """Checks a record's signature, and then replays it. Raises ValueError for one that is unsound."""
    try:
        _check_chain(record, public_keys)
        return _replayed(record["tournament_id"], record["events"])
    except TooNew as newer:
        raise CannotCheck(f"{newer}: upgrade Nine Lives") from None
    except (LookupError, TypeError, AttributeError, ArithmeticError):
        raise ValueError("a field is missing or of the wrong kind") from None


def _check_chain(record: Json, public_keys: Mapping[str, str]) -> None:
    tournament_id, receipt, prev = record["tournament_id"], record["receipt"], None
    for seq, entry in enumerate(record["events"], 1):
        if entry["seq"] != seq or entry["hash"] != entry_hash(tournament_id, prev, entry):
            raise BrokenChain(seq, "its hash does not match its content and the event before it")
        if entry["secret"] is not None and entry["sealed"] != digest(entry["secret"]):
            raise BrokenChain(seq, "its secret does not match its seal")
        prev = entry["hash"]
    if (receipt["kind"], receipt["game_id"], receipt["hash"]) != (
        ReceiptKind.TOURNAMENT,
        tournament_id,
        prev,
    ):
        raise ValueError("it does not end at its receipt")
    if not is_signed_by(receipt, public_keys.get(receipt["key_id"], "")):
        raise ValueError("its receipt is not signed by any of the keys given")


def _replayed(tournament_id: str, entries: list[Entry]) -> Audit:
    first, *rest = entries
    if first["secret"] is None:
        raise CannotCheck("its seed is hidden until the tournament is over")
    state, unchecked = begin(tournament_id, ev.TOURNAMENT.decode(first), first["at_ms"]), []
    if commitment_to(state.seed) != first["data"]["seed_commitment"]:
        raise BrokenChain(1, "its seed is not the one that was committed to")
    for entry in rest:
        hidden = entry["type"] == ev.RoundSeated.TYPE and entry["secret"] is None
        event = ev.TOURNAMENT.decode({**entry, "data": entry["data"] | {"apart": []}} if hidden else entry)
        if isinstance(event, ev.RoundSeated):
            seated = [each.player_ids for each in event.tables]
            if hidden:
                unchecked.append(event.round)
            elif seated != next_tables(state, set(state.active), event.apart):
                raise BrokenChain(
                    entry["seq"], f"the tables of round {event.round} are not those that the seed gives"
                )
        state = evolve(state, event, entry["at_ms"])
    return Audit(state, unchecked)
