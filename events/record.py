"""The record: a whole game with its secrets, as it is exported, archived and verified."""

from collections.abc import Iterable
from typing import NotRequired, TypedDict

from ninelives.events.annex import DisputeRuled
from ninelives.events.chain import Entry
from ninelives.events.signing import Receipt

RECORD_FORMAT = "ninelives-record/1"


class Chain(TypedDict):
    """A whole chain. Only an empty one has no receipt."""

    events: list[Entry]
    receipt: Receipt | None


class Record(TypedDict):
    format: str
    game_id: str
    server_seed: str
    events: list[Entry]
    receipt: Receipt
    annex: Chain
    voided: bool
    # In a record that the server hands out. No hash covers them.
    public_keys: NotRequired[list[str]]


def record_of(events: list[Entry], receipt: Receipt, annex: Chain) -> Record:
    secret = events[0]["secret"]
    assert secret, "a record is made from unfiltered events"
    return {
        "format": RECORD_FORMAT,
        "game_id": receipt["game_id"],
        "server_seed": secret["data"]["server_seed"],
        "events": events,
        "receipt": receipt,
        "annex": annex,
        "voided": is_voided(annex),
    }


def with_public_keys(record: Record, public_keys: Iterable[str]) -> Record:
    """Adds the server's keys. Retired ones belong too, since a kept receipt may name any."""
    return {**record, "public_keys": sorted(public_keys)}


def is_voided(annex: Chain) -> bool:
    return any(entry["type"] == DisputeRuled.TYPE and entry["data"]["voided"] for entry in annex["events"])
