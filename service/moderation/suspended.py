"""The list of who is suspended. It is derived from the accounts, and checked against them as it is read."""

from collections.abc import Iterator
from dataclasses import dataclass

from ninelives.events.chain import Json
from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock
from ninelives.projections.stored.generation import TIME_DIGITS, by_time
from ninelives.projections.stored.model import Page, Paging
from ninelives.projections.stored.pages import batches, whole_page
from ninelives.service.accounts.accounts import Account, Accounts
from ninelives.service.accounts.names import names_of


@dataclass
class SuspendedPlayers:
    store: Store
    accounts: Accounts
    clock: Clock

    def add(self, player: Account) -> None:
        """Lists the player, if they are suspended."""
        if suspension := player.suspension_at(self.clock.now_ms()):
            member = by_time(suspension.since_ms, player.id)
            self.store.batch([("ZADD", _index(each), 0, member) for each in {None, player.app_id}])

    def page(self, app_id: str | None, paging: Paging) -> Page[Json]:
        """Gives those of one app, or all, with the latest suspension first."""
        return whole_page(self._standing(_index(app_id), paging), paging)

    def _standing(self, index: str, paging: Paging) -> Iterator[tuple[str, Json]]:
        """Reads the suspensions that stand, and drops each member whose own has ended or been replaced."""
        for members in batches(self.store, index, paging, newest_first=True):
            players = self.accounts.many_fresh([member[TIME_DIGITS:] for member in members])
            for member in members:
                player = players[member[TIME_DIGITS:]]
                suspension = player.suspension_at(self.clock.now_ms()) if player else None
                if player and suspension and by_time(suspension.since_ms, player.id) == member:
                    staff_name = names_of(self.accounts, [suspension.staff_id])[suspension.staff_id]
                    names = {"player_id": player.id, "name": player.name, "staff_name": staff_name}
                    yield member, names | suspension._asdict()
                else:
                    self.store.call("ZREM", index, member)


def _index(app_id: str | None) -> str:
    return f"nl:{{suspended}}:of:{app_id or ''}"
