"""Checks a tournament's record with no server: its chain, its seed, and the seating of every round."""

from collections.abc import Mapping
from typing import NamedTuple

from ninelives.events.canonical import digest
from ninelives.events.chain import BrokenChain, Entry, Json, entry_hash
from ninelives.events.seeds import commitment_to
from ninelives.events.signing import ReceiptKind, is_signed_by
from ninelives.service.leagues.tournaments import events as ev
from ninelives.service.leagues.tournaments.rules import next_tables
from ninelives.service.leagues.tournaments.state import Tournament, begin, evolve

RECORD_FORMAT = "ninelives-tournament/1"


class Audit(NamedTuple):
    state: Tournament
    # The rounds whose seating could not be checked, since the blocks that shaped it are hidden.
    unchecked: list[int]


def audit(record: Json, public_keys: Mapping[str, str]) -> Audit:
    """Raises ValueError for a record that is unsound, and whatever its shape leads to for a misshapen one."""
    tournament_id, receipt, prev = record["tournament_id"], record["receipt"], None
    state: Tournament | None = None
    unchecked = []
    for seq, entry in enumerate(record["events"], 1):
        secret = entry["secret"]
        if entry["seq"] != seq or entry["hash"] != entry_hash(tournament_id, prev, entry):
            raise BrokenChain(seq, "its hash does not match its content and the event before it")
        if secret and entry["sealed"] != digest(secret):
            raise BrokenChain(seq, "its secret does not match its seal")
        prev, event = entry["hash"], _decoded(entry)
        if isinstance(event, ev.TournamentCreated) and commitment_to(event.seed) != event.seed_commitment:
            raise BrokenChain(seq, "its seed is not the one that was committed to")
        if state and isinstance(event, ev.RoundSeated):
            if secret is None:
                unchecked.append(event.round)
            elif [each.player_ids for each in event.tables] != next_tables(
                state, set(state.active), event.apart
            ):
                raise BrokenChain(seq, f"the tables of round {event.round} are not those that the seed gives")
        state = evolve(state, event, entry["at_ms"]) if state else begin(tournament_id, event, entry["at_ms"])
    signed = receipt["kind"], receipt["game_id"], receipt["hash"]
    if state is None or signed != (ReceiptKind.TOURNAMENT, tournament_id, prev):
        raise ValueError("it does not end at its receipt")
    if not is_signed_by(receipt, public_keys.get(receipt["key_id"], "")):
        raise ValueError("its receipt is not signed by a known key")
    return Audit(state, unchecked)


def _decoded(entry: Entry) -> ev.TournamentEvent:
    if entry["secret"] is None and entry["type"] == ev.TournamentCreated.TYPE:
        raise ValueError("its seed is hidden until the tournament is over")
    if entry["secret"] is None and entry["type"] == ev.RoundSeated.TYPE:
        entry = entry.copy()
        entry["data"] = entry["data"] | {"apart": []}
    return ev.TOURNAMENT.decode(entry)
