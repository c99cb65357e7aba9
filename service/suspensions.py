"""Suspends a player from every feature that knows of them, and lets them back.

The account changes at once. The rest is tried at once too, and again by a worker, since a request to join
a table may be under way meanwhile.
"""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from ninelives.events.game import CancelReason
from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.schedule import Schedule
from ninelives.projections.state import State
from ninelives.projections.stored.standings import Standings
from ninelives.service.accounts.accounts import Account, Accounts, Role
from ninelives.service.accounts.changes import CACHE_S
from ninelives.service.games.departures import leave_games
from ninelives.service.games.projecting import Projector
from ninelives.service.games.seating import Seating
from ninelives.service.leagues.ratings.ratings import Ratings
from ninelives.service.leagues.tournaments.tournaments import Tournaments
from ninelives.service.moderation.moderation import Moderation
from ninelives.service.moderation.suspended import SuspendedPlayers
from ninelives.service.rules import commands as do
from ninelives.service.rules.online import can_forfeit

# Longer than an account stays cached.
REVIEW_MS = int(2_000 * CACHE_S)
# Each member is a player's id and a time, so that none replaces another.
REVIEWS = "nl:{p0}:suspensions"


@dataclass
class Suspensions:
    store: Store
    schedule: Schedule
    accounts: Accounts
    moderation: Moderation
    seating: Seating
    projector: Projector
    standings: Standings
    ratings: Ratings
    tournaments: Tournaments
    clock: Clock
    suspended_players: SuspendedPlayers

    def suspend(self, who: Account, player: Account, reason: str | None, until_ms: int | None) -> None:
        self.moderation.check_end(until_ms)
        # Noted first, so that a crash leaves no suspension half done.
        self.plan_reviews(player.id, until_ms)
        self.moderation.suspend(who, player, reason, until_ms)
        with suppress(Unavailable):
            self._review(player.id)

    def reinstate(self, who: Account, player: Account, reason: str | None) -> None:
        self.plan_reviews(player.id, None)
        self.moderation.reinstate(who, player, reason)
        with suppress(Unavailable):
            self._review(player.id)

    def rebuild(self) -> None:
        """Lists every suspended player again, and plans their reviews."""
        account_ids = self.accounts.ids()
        while some := list(islice(account_ids, 1_000)):
            for player in filter(None, self.accounts.many(some).values()):
                if suspension := player.suspension_at(self.clock.now_ms()):
                    self.suspended_players.add(player)
                    self.plan_reviews(player.id, suspension.until_ms)

    def plan_reviews(self, player_id: str, until_ms: int | None) -> None:
        for at_ms in filter(None, (self.clock.now_ms() + REVIEW_MS, until_ms)):
            self.store.write("ZADD", REVIEWS, at_ms, f"{player_id} {at_ms}")

    def review_all(self, members: list[str]) -> None:
        """Does the reviews that a worker has leased. The lease brings back any that is not finished."""
        for member in members:
            if not self._review(member.partition(" ")[0]):
                self.schedule.remove(0, member)

    def _review(self, player_id: str) -> bool:
        """Brings everything into line with the account as it is now. Gives whether to look again."""
        if (player := self.accounts.fresh(player_id)) is None:
            return False
        self.suspended_players.add(player)
        again = not self.projector.write(
            lambda each: self.standings.relisting(each, player.app_id, player_id)
        )
        again |= not self.ratings.relist(player.app_id, player_id)
        if suspension := player.suspension_at(self.clock.now_ms()):
            staff = self.accounts.many([suspension.staff_id])[suspension.staff_id]
            reason = CancelReason.APP if staff and staff.role is Role.APP else CancelReason.OPERATOR

            def in_play(state: State, seat: int) -> do.Command:
                if can_forfeit(state):
                    return do.Forfeit(seat, suspension.staff_id)
                # The clock could win it for them, and a concession would be logged as their own.
                return do.Cancel(reason, suspension.staff_id)

            again |= leave_games(self.seating, player_id, in_play)
            self.tournaments.withdraw_everywhere(player_id)
        return again
