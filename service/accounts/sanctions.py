"""What outlasts the erasure of an app's user: a suspension that stands, and a lock on their name.

The app's next player for that user takes these over. Nothing else is kept: no name, no reason, no player's
id, and only a digest of the app's id for them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import orjson

from ninelives.events.canonical import digest
from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock
from ninelives.service.accounts.accounts import Account
from ninelives.service.accounts.suspension import Suspension

# The locked name went with the erasure, and the one that the app sends may be why it was locked.
NEUTRAL_NAME = "Player"


class Sanction(NamedTuple):
    id: str
    suspension: Suspension | None
    name_locked: bool


@dataclass
class Sanctions:
    store: Store
    clock: Clock

    def keep(self, player: Account) -> None:
        """Stores what stands against a player who is about to be erased, in place of anything earlier."""
        suspension = player.suspension_at(self.clock.now_ms())
        without_reason = suspension._replace(reason=None) if suspension else None
        self.put(Sanction(_id_of(player), without_reason, player.name_locked))

    def applied_to(self, player: Account) -> Account:
        """Gives a new player whatever was kept of their user."""
        if (kept := self.get(_id_of(player))) is None:
            return player
        name = NEUTRAL_NAME if kept.name_locked else player.name
        return player._replace(name=name, name_locked=kept.name_locked, suspension=kept.suspension)

    def put(self, sanction: Sanction) -> None:
        key, (_, suspension, name_locked) = _key(sanction.id), sanction
        if not suspension and not name_locked:
            self.store.write("DEL", key)
            return
        until_ms = None if name_locked or not suspension else suspension.until_ms
        lifetime = ("PX", max(until_ms - self.clock.now_ms(), 1)) if until_ms else ()
        stored = {"suspension": suspension and suspension._asdict(), "name_locked": name_locked}
        self.store.write("SET", key, orjson.dumps(stored), *lifetime)

    def get(self, sanction_id: str) -> Sanction | None:
        if (packed := self.store.call("GET", _key(sanction_id))) is None:
            return None
        stored = orjson.loads(packed)
        suspension = stored["suspension"] and Suspension(**stored["suspension"])
        return Sanction(sanction_id, suspension, stored["name_locked"])

    def ids(self) -> Iterator[str]:
        """Lists every sanction, some perhaps twice."""
        return (key.partition("{")[2][:-1] for key in self.store.scan(_key("*")))


def _id_of(player: Account) -> str:
    return digest(["sanction", player.app_id, player.external_id])


def _key(sanction_id: str) -> str:
    return f"nl:sanction:{{{sanction_id}}}"
