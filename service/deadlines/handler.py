"""Does what is due in a game, for a worker: its timeout, its bots' answers, or the matchmaker's look."""

from contextlib import suppress
from dataclasses import dataclass

from ninelives.events.actions import Answer
from ninelives.events.sealing import Entropy
from ninelives.events.store import keys
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged
from ninelives.events.store.log import Due, Log
from ninelives.events.store.stored_game import head_of
from ninelives.projections.state import State, Status
from ninelives.projections.view import public_view, view
from ninelives.projections.visibility import Viewer
from ninelives.service.accounts.accounts import Account, Role
from ninelives.service.deadlines.due import bots_due_ms, bots_to_ask
from ninelives.service.deadlines.timeouts import Timeouts
from ninelives.service.games.failures import report_damage
from ninelives.service.games.games import Game, Games
from ninelives.service.games.playing import Playing
from ninelives.service.lobbies.matchmaker import Matchmaker
from ninelives.service.refusals import Refusal
from ninelives.service.rules.bot import choose
from ninelives.service.rules.offers import offered_actions

# How soon to look again at a timeout that could not be applied: longer the longer it has waited.
_LEAST_WAIT_MS, _MOST_WAIT_MS = 25, 1_000


@dataclass
class DueGameHandler:
    games: Games
    log: Log
    playing: Playing
    matchmaker: Matchmaker
    timeouts: Timeouts
    clock: Clock
    entropy: Entropy

    def handle(self, game_id: str, loaded: Game | None = None, drained: bool | None = None) -> None:
        """Does what the log says is due, so it is safe to run early, late or twice.

        `loaded` must have been read since the game was claimed. Any later append has set when it is next due.
        `drained` is what the web processes said of its pending answers, if they have been asked.
        """
        game = loaded or self.games.find(game_id)
        if game is None or game.state.deadline_ms is None:
            head = head_of(game and game.receipt)
            self.log.unschedule(game_id, head, keys.deadlines(keys.partition_of(game_id)))
            if game is None:
                report_damage(Damaged(game_id, "it had a deadline, and its stream is gone"))
            return
        state, deadline_ms, now_ms = game.state, game.state.deadline_ms, self.clock.now_ms()
        if now_ms >= deadline_ms:
            if drained is False or not self.timeouts.apply(self.games, game, bool(drained)):
                wait_ms = min(max((now_ms - deadline_ms) // 2, _LEAST_WAIT_MS), _MOST_WAIT_MS)
                self._look_again(game, max(now_ms + wait_ms, self.timeouts.held_until_ms(state)))
        elif bots_to_ask(state) and now_ms >= bots_due_ms(state, self.timeouts.bot_delay_ms):
            self._ask_bots(game, deadline_ms)
        elif state.status is Status.LOBBY:
            self._look_again(game, self.matchmaker.attend(game))
        else:
            self._look_again(game, self.timeouts.due(state).at_ms)

    def _ask_bots(self, game: Game, deadline_ms: int) -> None:
        """Plays one answer, whose append makes the game due again if more bots are to be asked."""
        for seat in bots_to_ask(game.state):
            action = choose(
                _seen_by(game.state, seat, self.clock.now_ms()),
                lambda bound: int.from_bytes(self.entropy(8)) % bound,
            )
            if action:
                bot = Account(game.state.players[seat].id, Role.PLAYER, None, 0)
                # A refusal means that someone got in first, and their append has set when the game is due.
                with suppress(Refusal):
                    self.playing.act(bot, game.state.id, Answer(action, think_ms=0), self.clock.now_ms())
                return
        self._look_again(game, deadline_ms)

    def _look_again(self, game: Game, at_ms: int) -> None:
        self.log.reschedule(game.state.id, head_of(game.receipt), Due(at_ms, over=False))


def _seen_by(state: State, seat: int, now_ms: int) -> dict[str, object]:
    return view(public_view(state, {}, voided=False), state, Viewer(seat), offered_actions, now_ms)
