"""Game ids, and the names of the log's keys. A partition's keys share a hash tag, and so a cluster slot."""

import re

from ninelives.events.sealing import Entropy

MAX_PARTITIONS = 1_024
GAME_ID = re.compile(r"[0-3][0-9a-f]{19}")
META = "nl:{meta}"
SIGNING_KEYS = "nl:{signing-keys}"
EVERY_GAME = "nl:{p*}:game:*"


def new_game_id(partitions: int, entropy: Entropy) -> str:
    """The partition is part of the id, so that their number can be raised later."""
    return game_id_from(entropy(13), partitions)


def game_id_from(source: bytes, partitions: int) -> str:
    return f"{int.from_bytes(source[:4]) % partitions:03x}{source[4:].hex()[:17]}"


def partition_of(game_id: str) -> int:
    return int(game_id[:3], 16)


def game(game_id: str) -> str:
    """The game's stream, and also the channel of its wake-ups."""
    return f"nl:{{p{partition_of(game_id)}}}:game:{game_id}"


def annex(game_id: str) -> str:
    return f"nl:{{p{partition_of(game_id)}}}:annex:{game_id}"


def texts(game_id: str) -> str:
    return f"nl:{{p{partition_of(game_id)}}}:texts:{game_id}"


def deadlines(partition: int) -> str:
    """Game ids, by when a worker should next look at them."""
    return f"nl:{{p{partition}}}:deadlines"


def feed(partition: int) -> str:
    return f"nl:{{p{partition}}}:feed"


def ended(partition: int) -> str:
    """Ids of the games that are over and still in Redis, by when they ended."""
    return f"nl:{{p{partition}}}:ended"


def archived(partition: int) -> str:
    """Game id to the edition of its archived copy."""
    return f"nl:{{p{partition}}}:archived"


def beat(partition: int) -> str:
    return f"nl:{{p{partition}}}:beat"


def outages(partition: int) -> str:
    return f"nl:{{p{partition}}}:outages"
