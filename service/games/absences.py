"""Who has gone from a lobby, so that quick match deals nobody against an empty chair."""

from dataclasses import dataclass

from ninelives.events.store.clock import Clock
from ninelives.projections.state import State
from ninelives.service.games.games import Game, Games
from ninelives.service.games.presence import MARK_KEPT_MS, Presence, Whereabouts
from ninelives.service.rules import commands as do

# Someone who has not looked for a whole turn would miss their first. A stream that ends is a surer sign,
# and is given a quarter of that.
MIN_SILENCE_MS = 40_000
_SOONER_AFTER_A_STREAM = 4


@dataclass
class Absences:
    games: Games
    presence: Presence
    clock: Clock

    def clear(self, game: Game, asking_id: str, received_ms: int) -> Game | None:
        """The lobby with only people who are there, or None if it cannot be made so.

        A quick match's seat is given up for someone who has gone. One that they chose is left to them.
        """
        state, gone = game.state, self._gone(game, asking_id)
        if not state.terms.auto_start and any(p.id in gone and not p.quick_match for p in state.players):
            return None
        for player_id in gone:
            game = self._unseat(state.id, player_id, received_ms)
        return game

    def _gone(self, game: Game, asking_id: str) -> list[str]:
        state, now_ms = game.state, self.clock.now_ms()
        silence_ms = max(state.terms.options.turn_ms, MIN_SILENCE_MS)
        # With turns this long, players are not expected to wait at the table.
        if silence_ms >= MARK_KEPT_MS:
            return []

        def has_gone(where: Whereabouts, acted_ms: int) -> bool:
            heard_ms = max(where.seen_ms, acted_ms)
            if where.closed_ms >= heard_ms:
                return now_ms - where.closed_ms > silence_ms // _SOONER_AFTER_A_STREAM
            return now_ms - heard_ms > silence_ms

        others = [player.id for player in state.players if not player.bot and player.id != asking_id]
        return [
            player_id
            for player_id, where in zip(others, self.presence.whereabouts(others, state.id), strict=True)
            if not where.connected
            # The log is read only for someone who seems to have gone.
            and has_gone(where, state.created_ms)
            and has_gone(where, self._acted_ms(game, player_id))
        ]

    def _acted_ms(self, game: Game, player_id: str) -> int:
        entries = self.games.entries_after(game, 1)
        own = (each["at_ms"] for each in entries if each["data"].get("player_id") == player_id)
        return max(own, default=game.state.created_ms)

    def _unseat(self, game_id: str, player_id: str, received_ms: int) -> Game:
        def intent(state: State) -> do.Command | None:
            seat = state.seat_of(player_id)
            return None if seat is None else do.Leave(seat)

        # A refusal means that the table has frozen or started meanwhile, which the caller will see.
        return self.games.attempt(game_id, intent, received_ms).game
