"""Game ids, and the names of the log's keys. A partition's keys share a hash tag, and so a cluster slot."""

import re
from typing import NamedTuple

from ninelives.events.sealing import Entropy
from ninelives.events.signing import ReceiptKind

MAX_PARTITIONS = 1_024
GAME_ID = re.compile(r"[0-3][0-9a-f]{19}")
META = "nl:{meta}"
SIGNING_KEYS = "nl:{signing-keys}"
EVERY_GAME = "nl:{p*}:game:*"


def new_game_id(partitions: int, entropy: Entropy) -> str:
    """Draws an id. It begins with its partition, so that their number can be raised later."""
    return game_id_from(entropy(13), partitions)


def game_id_from(source: bytes, partitions: int) -> str:
    return f"{int.from_bytes(source[:4]) % partitions:03x}{source[4:].hex()[:17]}"


def partition_of(game_id: str) -> int:
    return int(game_id[:3], 16)


def annex(game_id: str) -> str:
    return f"nl:{{p{partition_of(game_id)}}}:annex:{game_id}"


def feed(partition: int) -> str:
    return f"nl:{{p{partition}}}:feed"


def ended(partition: int) -> str:
    """Ids of the games and tournaments that are over and still in Redis, by when they ended."""
    return f"nl:{{p{partition}}}:ended"


class Layout(NamedTuple):
    """Where one kind of chain is kept. All kinds wait for the archive in `ended`."""

    kind: ReceiptKind
    log_name: str
    texts_name: str
    deadlines_name: str
    archived_name: str

    def log(self, chain_id: str) -> str:
        return f"nl:{{p{partition_of(chain_id)}}}:{self.log_name}:{chain_id}"

    def texts(self, chain_id: str) -> str:
        return f"nl:{{p{partition_of(chain_id)}}}:{self.texts_name}:{chain_id}"

    def deadlines(self, partition: int) -> str:
        return f"nl:{{p{partition}}}:{self.deadlines_name}"

    def archived(self, partition: int) -> str:
        return f"nl:{{p{partition}}}:{self.archived_name}"


GAMES = Layout(ReceiptKind.GAME, "game", "texts", "deadlines", "archived")
TOURNAMENTS = Layout(
    ReceiptKind.TOURNAMENT, "tournament", "tournament-notes", "tournaments-due", "tournaments-archived"
)
# A game's stream, which is also the channel of its wake-ups; and the free text of its disputes.
game, texts = GAMES.log, GAMES.texts
# Game ids, by when a worker should next look at them; and game id to the edition of its archived copy.
deadlines, archived = GAMES.deadlines, GAMES.archived


def beat(partition: int) -> str:
    return f"nl:{{p{partition}}}:beat"


def outages(partition: int) -> str:
    return f"nl:{{p{partition}}}:outages"
