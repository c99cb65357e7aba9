"""What is done to a game once it has started: by its players, and by referees."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from ninelives.events.actions import Answer, Signed
from ninelives.events.chain import Json
from ninelives.events.game import CancelReason
from ninelives.projections.history import action_taken
from ninelives.projections.state import State, Status
from ninelives.service.accounts.accounts import Account, Role
from ninelives.service.games.access import is_its_app, is_referee, own_seat, require_referee, viewer_of
from ninelives.service.games.annex import Annexes
from ninelives.service.games.games import Game, Games
from ninelives.service.games.updates import Updates
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import too_late
from ninelives.service.rules.lateness import missed_by
from ninelives.service.rules.online import can_forfeit
from ninelives.service.rules.rule_sets import keeps_signatures


class Acted(NamedTuple):
    update: Json
    replayed: bool


@dataclass
class Playing:
    games: Games
    updates: Updates
    annexes: Annexes

    def act(self, who: Account, game_id: str, answer: Answer, received_ms: int) -> Acted:
        action = answer.action
        game, refusal, _ = self.games.attempt(
            game_id, lambda state: do.Act(own_seat(who, state), answer), received_ms
        )
        if refusal is None:
            return Acted(self.updates.update_for(who, game, action.prompt), replayed=False)

        # A wrong signature is nobody's statement, so the annex does not keep it.
        if refusal.code is Code.INVALID_REQUEST:
            raise refusal
        seat = own_seat(who, game.state)
        since_prompt = self.games.entries_after(game, action.prompt - 1) if action.prompt else []
        if action_taken(seat, action.prompt, since_prompt) == action:
            self.games.replicate(game_id)
            return Acted(self.updates.update_for(who, game, action.prompt), replayed=True)
        if not keeps_signatures(game.state):
            answer = replace(answer, signed=None)
        if late_ms := missed_by(game.state, answer, received_ms, since_prompt):
            refusal = too_late(late_ms)
        # Seats are not final in a lobby, and there is no prompt to have missed.
        if game.state.started_ms is not None:
            refusal.extras["annex_receipt"] = self.annexes.keep_refusal(
                game.state, seat, answer, refusal, received_ms
            )
        if refusal.code in (Code.TOO_LATE, Code.STALE_PROMPT):
            refusal.extras["update"] = self.updates.update_for(who, game, action.prompt)
        raise refusal

    def concede(self, who: Account, game_id: str, received_ms: int, signed: Signed | None = None) -> Game:
        return self.games.run(game_id, lambda state: do.Concede(own_seat(who, state), signed), received_ms)

    def come_back(self, who: Account, game_id: str, received_ms: int) -> Game:
        return self.games.run(game_id, lambda state: do.ComeBack(own_seat(who, state)), received_ms)

    def set_paused(self, who: Account, game_id: str, paused: bool, received_ms: int) -> Game:
        def intent(state: State) -> do.Command:
            require_referee(who, state)
            return do.Pause(who.id) if paused else do.Resume(who.id)

        return self.games.run(game_id, intent, received_ms)

    def forfeit(self, who: Account, game_id: str, seat: int, received_ms: int) -> Game:
        """Puts a seat out, and ends any pause, since a referee pauses in order to decide."""

        def intent(state: State) -> do.Command:
            if not is_its_app(who, state):
                require_referee(who, state)
            in_play = seat < len(state.players) and state.players[seat].alive and can_forfeit(state)
            # An app may not end a pause that staff began.
            if state.status is Status.PAUSED and in_play and is_referee(who, state):
                return do.Resume(who.id)
            return do.Forfeit(seat, who.id)

        game = self.games.run(game_id, intent, received_ms)
        return game if game.state.players[seat].forfeited else self.games.run(game_id, intent, received_ms)

    def cancel(self, who: Account, game_id: str, received_ms: int) -> Game:
        def intent(state: State) -> do.Command:
            viewer_of(who, state)
            if is_its_app(who, state):
                return do.Cancel(CancelReason.APP, who.id)
            if who.role is Role.OPERATOR:
                return do.Cancel(CancelReason.OPERATOR, who.id)
            raise Refusal(Code.FORBIDDEN, "Only the game's app or an operator may cancel it.")

        return self.games.run(game_id, intent, received_ms)
