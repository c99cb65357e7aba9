"""What operators and apps do to a player's account, and the record of who did it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import orjson

from ninelives.events.chain import Json
from ninelives.events.store.bounded_hash import unpacked
from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock
from ninelives.service.accounts.accounts import Account, Accounts
from ninelives.service.accounts.names import names_of
from ninelives.service.accounts.players import no_such_player
from ninelives.service.accounts.suspension import MAX_SUSPENSION_MS, Suspension
from ninelives.service.refusals import Code, Refusal, invalid

MAX_ACTIONS_KEPT = 1_000


class ActionKind(StrEnum):
    SUSPENDED = "suspended"
    REINSTATED = "reinstated"
    RENAMED = "renamed"
    NAME_LOCKED = "name_locked"
    NAME_UNLOCKED = "name_unlocked"


class Action(NamedTuple):
    action: str
    staff_id: str
    at_ms: int
    reason: str | None
    until_ms: int | None = None
    name: str | None = None
    old_name: str | None = None


@dataclass
class Moderation:
    """Changes accounts, and stores each change together with its record."""

    store: Store
    accounts: Accounts
    clock: Clock

    def check_end(self, until_ms: int | None) -> None:
        now_ms = self.clock.now_ms()
        if until_ms is not None and not now_ms < until_ms <= now_ms + MAX_SUSPENSION_MS:
            detail = f"Must be a time within ten years after now, which is {now_ms}. Leave it out for good."
            raise invalid("/until_ms", detail)

    def suspend(self, who: Account, player: Account, reason: str | None, until_ms: int | None) -> None:
        now_ms = self.clock.now_ms()
        old = player.suspension_at(now_ms)
        if old is None or (old.reason, old.until_ms) != (reason, until_ms):
            after = player._replace(suspension=Suspension(who.id, now_ms, until_ms, reason))
            self._amend(player, after, [Action(ActionKind.SUSPENDED, who.id, now_ms, reason, until_ms)])

    def reinstate(self, who: Account, player: Account, reason: str | None) -> None:
        if player.suspension_at(now_ms := self.clock.now_ms()):
            action = Action(ActionKind.REINSTATED, who.id, now_ms, reason)
            self._amend(player, player._replace(suspension=None), [action])

    def rename(
        self, who: Account, player: Account, name: str | None, locked: bool | None, reason: str | None = None
    ) -> Account:
        """Sets a player's name and its lock. Either may be None, to leave it as it is."""
        after = player._replace(
            name=name or player.name, name_locked=player.name_locked if locked is None else locked
        )
        actions, now_ms = [], self.clock.now_ms()
        if after.name != player.name:
            # An app that passes on its users' own renames must not undo a lock by accident.
            if player.name_locked and locked is None:
                raise Refusal(Code.FORBIDDEN, "This name is locked. To change it, send `name_locked` too.")
            actions.append(Action(ActionKind.RENAMED, who.id, now_ms, reason, None, after.name, player.name))
        if after.name_locked != player.name_locked:
            kind = ActionKind.NAME_LOCKED if after.name_locked else ActionKind.NAME_UNLOCKED
            actions.append(Action(kind, who.id, now_ms, reason, None, after.name))
        if actions:
            self._amend(player, after, actions)
        return after

    def shown(self, player_id: str) -> Json:
        if (player := self.accounts.fresh(player_id)) is None:
            raise no_such_player()
        actions, suspension = self.actions_on(player_id), player.suspension_at(self.clock.now_ms())
        names = names_of(self.accounts, {each.staff_id for each in actions})
        return {
            "player_id": player.id,
            "name": player.name,
            "name_locked": player.name_locked,
            "suspension": suspension and suspension._asdict(),
            "actions": [{**each._asdict(), "staff_name": names[each.staff_id]} for each in actions],
        }

    def actions_on(self, player_id: str) -> list[Action]:
        """Lists what moderators have done to a player, oldest first."""
        return [unpacked(Action, each) for each in self.store.call("LRANGE", _key(player_id), 0, -1)]

    def put_back(self, player_id: str, actions: list[Action]) -> None:
        self.erase(player_id)
        self.store.write("RPUSH", _key(player_id), *map(_packed, actions))

    def erase(self, player_id: str) -> None:
        self.store.write("DEL", _key(player_id))

    def _amend(self, before: Account, after: Account, actions: list[Action]) -> None:
        key = _key(before.id)
        record = [["RPUSH", key, *map(_packed, actions)], ["LTRIM", key, str(-MAX_ACTIONS_KEPT), "-1"]]
        if not self.accounts.amend(before, after, record):
            raise no_such_player()


def _packed(action: Action) -> str:
    return orjson.dumps(action._asdict()).decode()


def _key(player_id: str) -> str:
    return f"nl:moderation:{{{player_id}}}"
