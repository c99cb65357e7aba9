"""Playing the same people again."""

import hashlib
from dataclasses import dataclass

from ninelives.events.terms import Entrant
from ninelives.projections.state import State, Status
from ninelives.service.accounts.accounts import Account
from ninelives.service.games.access import own_seat
from ninelives.service.games.games import Game, Games
from ninelives.service.games.seating import Seating
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules import commands as do
from ninelives.service.rules.terms import rematch_options

MAX_REMATCH_LOBBIES = 10


@dataclass
class Rematches:
    games: Games
    seating: Seating

    def ask(self, who: Account, game_id: str, join: do.Join, received_ms: int) -> Game:
        """Seats a player at the rematch, which the first to ask opens. It starts when all have asked."""
        old = self._ended(who, game_id)
        bots = (Entrant(player.id, bot=True) for player in old.players if player.bot)
        terms = do.Create(
            (Entrant(who.id), *bots),
            len(old.players),
            options=rematch_options(old.terms, self.seating.newest_rules),
            app_id=old.terms.app_id,
            auto_start=True,
            rematch_of=old.id,
            seed_hash=join.seed_hash,
        )
        new_id, lobby = self._rematch_lobby(old)
        if new_id is None:
            raise Refusal(
                Code.LIMIT_REACHED, f"{MAX_REMATCH_LOBBIES} rematch lobbies of this game were cancelled."
            )
        if lobby is None:
            # Opening it sends an offer to every one of them.
            self.seating.require_welcome(who.id, old.people)
        return self.seating.open_or_join(new_id, terms, lambda _: join, received_ms)

    def find(self, who: Account, game_id: str) -> Game:
        _, game = self._rematch_lobby(self._ended(who, game_id))
        if game is None or not self._is_open_to(who, game.state):
            raise Refusal(Code.NOT_FOUND, "No rematch is open to you.")
        return game

    def own_rematch_id(self, who: Account, game_id: str) -> str | None:
        """Finds the rematch in which they have a seat, if any."""
        rematch_id, game = self._rematch_lobby(self._ended(who, game_id))
        return rematch_id if game and game.state.seat_of(who.id) is not None else None

    def _is_open_to(self, who: Account, state: State) -> bool:
        """Whether they sit in the rematch, or still may. It is private, so it shows to nobody else."""
        if who.id in state.people:
            return True
        is_open = state.status is Status.LOBBY and who.id not in state.removed
        return is_open and not self.seating.blocks.between([who.id], state.people)

    def _ended(self, who: Account, game_id: str) -> State:
        state = self.games.get(game_id).state
        own_seat(who, state)
        if not state.over or state.started_ms is None:
            raise Refusal(Code.NOT_OVER, "A rematch follows a game that was played and is over.")
        return state

    def _rematch_lobby(self, old: State) -> tuple[str | None, Game | None]:
        """Finds the rematch's id and lobby. The id comes from the old game's, so that all who ask meet."""
        for attempt in range(MAX_REMATCH_LOBBIES):
            game_id = (
                old.id[:3]
                + hashlib.sha256(f"rematch {old.id} {attempt}".encode()).hexdigest()[: len(old.id) - 3]
            )
            game = self.games.find(game_id)
            if game is None or game.state.status is not Status.CANCELLED:
                return game_id, game
        return None, None
