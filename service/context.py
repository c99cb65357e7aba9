"""The parts that use cases work with. service/wiring.py puts them together."""

from dataclasses import dataclass

from ninelives.events.sealing import Entropy
from ninelives.events.signing import Signer
from ninelives.events.store.claims import Claims
from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock
from ninelives.events.store.keyring import Keyring
from ninelives.events.store.log import Log
from ninelives.events.store.meta import Meta
from ninelives.projections.stored.dispute_lists import DisputeLists
from ninelives.projections.stored.game_lists import GameLists
from ninelives.projections.stored.standings import Standings
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.accounts.rates import Rates
from ninelives.service.deadlines.uptime import Uptime
from ninelives.service.games.games import Games
from ninelives.service.games.open_games import OpenGames
from ninelives.service.settings import Settings
from ninelives.service.webhooks.webhooks import Webhooks

ID_LENGTH = 20


@dataclass(frozen=True)
class Context:
    settings: Settings
    store: Store
    meta: Meta
    clock: Clock
    entropy: Entropy
    # Admin commands have none, and append nothing.
    signer: Signer | None
    keyring: Keyring
    uptime: Uptime
    log: Log
    games: Games
    game_lists: GameLists
    standings: Standings
    dispute_lists: DisputeLists
    accounts: Accounts
    open_games: OpenGames
    rates: Rates
    webhooks: Webhooks
    invites: Claims
    reservations: Claims
    tickets: Claims
    tables: Claims
    app_users: Claims

    def new_id(self, prefix: str = "") -> str:
        return (prefix + self.entropy(ID_LENGTH // 2).hex())[:ID_LENGTH]
