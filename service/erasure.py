"""Erases a player from every feature that knows of them.

The account goes at once. The rest is tried at once too, and then by a worker until nothing is left: a
paused game cannot be conceded yet, and a request or an archiving job may be under way meanwhile.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain

from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged, Unavailable
from ninelives.events.store.schedule import Schedule
from ninelives.projections.stored.game_lists import GameFilter
from ninelives.service.accounts.accounts import Account
from ninelives.service.accounts.players import Players
from ninelives.service.disputes.texts import DisputeTexts
from ninelives.service.games.departures import leave_games
from ninelives.service.games.failures import report_damage
from ninelives.service.games.listing import Listing
from ninelives.service.games.projecting import Projector
from ninelives.service.games.seating import Seating
from ninelives.service.leagues.ratings.ratings import Ratings
from ninelives.service.leagues.tournaments.tournaments import Tournaments
from ninelives.service.moderation.moderation import Moderation
from ninelives.service.moderation.reports import Reports
from ninelives.service.rules import commands as do

# Longer than an account stays cached, and than an archiving job runs.
RECHECK_MS = 30_000
# Each member is a player's id and their app's.
ERASURES = "nl:{p0}:erasures"
# A player may have had thousands of games, and other work gets its turn this often meanwhile.
_SLICE_S = 0.25


@dataclass
class Erasure:
    store: Store
    schedule: Schedule
    players: Players
    seating: Seating
    listing: Listing
    projector: Projector
    texts: DisputeTexts
    clock: Clock
    moderation: Moderation
    reports: Reports
    ratings: Ratings
    tournaments: Tournaments
    _unfinished: dict[str, Iterator[None]] = field(default_factory=dict)

    def erase(self, player: Account) -> None:
        # Noted first, so that a crash leaves no erasure half done.
        member, now_ms = f"{player.id} {player.app_id or ''}", self.clock.now_ms()
        self.store.write("ZADD", ERASURES, now_ms + RECHECK_MS, member)
        self.players.erase_account(player)
        with suppress(Unavailable):
            self._leave_games(player.id)
            self.schedule.postpone(0, member, now_ms)

    def sweep_all(self, members: list[str]) -> None:
        """Works on erasures that a worker has leased. The lease brings back any that is not finished."""
        for member in members:
            steps, until_s = self._unfinished.pop(member, self._sweep(member)), time.monotonic() + _SLICE_S
            if any(time.monotonic() > until_s for _ in steps):
                self._unfinished[member] = steps
                self.schedule.postpone(0, member, self.clock.now_ms())

    def _sweep(self, member: str) -> Iterator[None]:
        """Erases whatever is left of a player, and yields after each of their games."""
        player_id, _, app = member.partition(" ")
        app_id = app or None
        if self.players.accounts.fresh(player_id):
            self.schedule.remove(0, member)
            return
        found = self._leave_games(player_id)
        self.projector.catch_up()
        found |= not self.projector.write(
            lambda each: self.listing.standings.erasing(each, app_id, player_id)
        )
        found |= not self.ratings.relist(app_id, player_id)
        self.seating.blocks.erase(player_id)
        self.moderation.erase(player_id)
        self.reports.erase_words_of(player_id)
        if self.projector.meta.shares_archive():
            # What is left is in the archive, which a copy may change only once it has taken over.
            return
        refereed = self.tournaments.erase(player_id)
        for game_id in chain(self.listing.matching_ids(GameFilter(player_id=player_id)), refereed):
            try:
                found |= self.texts.erase_orphans(game_id)
            except Damaged as damage:
                report_damage(damage)
            yield
        if not found and not self.players.accounts.erased_within(player_id, RECHECK_MS):
            self.schedule.remove(0, member)

    def _leave_games(self, player_id: str) -> bool:
        """Concedes their games. Gives whether one of them must wait."""
        return leave_games(self.seating, player_id, lambda _, seat: do.Concede(seat))
