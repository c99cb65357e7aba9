"""What a backup holds of moderation and tournaments. Ratings are derived, and so are not in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ninelives.events.store.bounded_sets import UNBOUNDED
from ninelives.service.accounts.accounts import Account
from ninelives.service.accounts.blocks import Blocks
from ninelives.service.accounts.sanctions import Sanction, Sanctions
from ninelives.service.games.archiving import Archiver
from ninelives.service.leagues.tournaments.repository import StoredTournament, TournamentRepository
from ninelives.service.moderation.moderation import Action, Moderation
from ninelives.service.moderation.reports import Report, Reports
from ninelives.service.suspensions import Suspensions


class PlayerBlocks(NamedTuple):
    player_id: str
    # When each was blocked.
    blocked: dict[str, int]


class PlayerActions(NamedTuple):
    player_id: str
    actions: list[Action]


LeagueItem = StoredTournament | PlayerBlocks | PlayerActions | Report | Sanction


@dataclass
class Leagues:
    repository: TournamentRepository
    blocks: Blocks
    moderation: Moderation
    reports: Reports
    suspensions: Suspensions
    sanctions: Sanctions
    archiver: Archiver

    def of_player(self, player_id: str) -> Iterator[PlayerBlocks | PlayerActions]:
        if blocked := self.blocks.held(player_id):
            yield PlayerBlocks(player_id, blocked)
        if actions := self.moderation.actions_on(player_id):
            yield PlayerActions(player_id, actions)

    def put_back(self, item: LeagueItem | Account) -> None:
        match item:
            case StoredTournament():
                self.repository.put_back(item)
                # Redis need not hold all of history, so one that is over goes straight on to the archive.
                if self.archiver.log.archive:
                    self.archiver.archive_game(item.id)
            case Sanction():
                self.sanctions.put(item)
            case PlayerBlocks(player_id, blocked):
                for other_id, at_ms in blocked.items():
                    self.blocks.hold(player_id, other_id, at_ms, UNBOUNDED)
            case PlayerActions(player_id, actions):
                self.moderation.put_back(player_id, actions)
            case Report():
                self.reports.put(item)
            case Account():
                if item.suspension:
                    self.suspensions.plan_reviews(item.id, item.suspension.until_ms)
