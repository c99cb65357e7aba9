"""Erasing a player, from every feature that knows of them."""

from dataclasses import dataclass

from ninelives.service.accounts.accounts import Account
from ninelives.service.accounts.players import Players
from ninelives.service.games.seating import Seating


@dataclass
class Erasure:
    players: Players
    seating: Seating

    def erase(self, player: Account) -> None:
        self.seating.open_games.erase(player.id)
        self.players.erase_account(player)
