"""A bounded set of ids for each owner, such as a player's open games."""

from ninelives.events.store.client import Script, Store, pairs

UNBOUNDED = 2**31
_ADD_MEMBER = Script(__package__, "add_member")


class BoundedSets:
    def __init__(self, store: Store, kind: str) -> None:
        self._store = store
        self._kind = kind

    def hold(self, owner_id: str, member: str, now_ms: int, most: int) -> bool:
        return bool(self._store.write(*_ADD_MEMBER([self.key(owner_id)], member, now_ms, most)))

    def hold_for_all(self, owner_ids: list[str], member: str, now_ms: int) -> None:
        """Adds a member to each owner's set, past any bound, in one round trip."""
        self._store.batch([("ZADD", self.key(each), now_ms, member) for each in owner_ids])

    def held(self, owner_id: str) -> dict[str, int]:
        """Gives each member, and when it was last asked for, oldest first."""
        found = pairs(self._store.call("ZRANGE", self.key(owner_id), 0, -1, "WITHSCORES"))
        return {member: int(float(at_ms)) for member, at_ms in found.items()}

    def release(self, owner_id: str, *members: str) -> None:
        if members:
            self._store.write("ZREM", self.key(owner_id), *members)

    def key(self, owner_id: str) -> str:
        return f"nl:{self._kind}:{{{owner_id}}}"
