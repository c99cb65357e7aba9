"""What is done in a lobby."""

import hmac
import re
from dataclasses import dataclass, replace

from ninelives.events.sealing import Entropy
from ninelives.events.terms import Entrant
from ninelives.projections.state import State
from ninelives.service.accounts.accounts import Account, Role
from ninelives.service.accounts.names import BOT_PREFIX, bot_name
from ninelives.service.accounts.players import Players
from ninelives.service.games.access import own_seat, require_host, viewer_of
from ninelives.service.games.games import Game, Games
from ninelives.service.games.seating import Seating
from ninelives.service.idempotency import Reservation
from ninelives.service.ids import new_id
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.rules import commands as do
from ninelives.service.rules.starting import require_lobby
from ninelives.service.rules.terms import check_terms

_NOT_PART_OF_A_CODE = re.compile(r"[\s\-\u2010-\u2015]")
_TRIES_FOR_A_NEW_NAME = 20


@dataclass
class Lobbies:
    games: Games
    seating: Seating
    players: Players
    entropy: Entropy

    def create(self, who: Account, terms: do.Create, reservation: Reservation) -> Game:
        terms = replace(terms, players=(Entrant(who.id),), app_id=who.app_id)
        check_terms(terms)
        return self.seating.open_game(reservation.id(self.seating.new_game_id()), terms)

    def join(
        self,
        who: Account,
        game_id: str,
        invite_code: str | None,
        received_ms: int,
        join: do.Join | None = None,
    ) -> Game:
        def intent(state: State) -> do.Join:
            invited = _is_code_of(state, invite_code) or state.seated_by_app(who.id)
            invited = invited or state.seated_by_tournament(who.id)
            if who.role is not Role.PLAYER or not invited:
                viewer_of(who, state)
            if who.role is not Role.PLAYER:
                raise Refusal(Code.FORBIDDEN, "Only a player may take a seat.")
            if who.app_id != state.terms.app_id:
                raise Refusal(Code.FORBIDDEN, "An app's players play only with each other.")
            return join or do.Join(who.id)

        return self.seating.take_seat(who.id, game_id, intent, received_ms)

    def find_by_invite(self, who: Account, invite_code: str) -> Game:
        game_id = self.seating.invites.get(_normal(invite_code))
        game = self.games.find(game_id) if game_id else None
        if (
            game
            and _is_code_of(game.state, invite_code)
            and who.app_id == game.state.terms.app_id
            and not game.state.over
        ):
            return game
        raise Refusal(Code.NOT_FOUND, "No open game has this invite code.")

    def add_seed(self, who: Account, game_id: str, seed: str, received_ms: int) -> Game:
        return self.games.run(game_id, lambda state: do.AddSeed(own_seat(who, state), seed), received_ms)

    def seal_seed(self, who: Account, game_id: str, seed_hash: str, received_ms: int) -> Game:
        return self.games.run(
            game_id, lambda state: do.SealSeed(own_seat(who, state), seed_hash), received_ms
        )

    def reveal(
        self, who: Account, game_id: str, seed: str | None, next_seed_hash: str, received_ms: int
    ) -> Game:
        return self.games.run(
            game_id, lambda state: do.Reveal(own_seat(who, state), seed, next_seed_hash), received_ms
        )

    def leave(self, who: Account, game_id: str, received_ms: int) -> None:
        def intent(state: State) -> do.Command | None:
            seat = state.seat_of(who.id)
            # A private game is hidden from someone who has left it, yet their retry must succeed.
            if seat is None and who.id in state.former:
                return None
            viewer_of(who, state)
            command = None if seat is None and who.role is Role.PLAYER else do.Leave(own_seat(who, state))
            require_lobby(state)
            return command

        self.games.run(game_id, intent, received_ms)

    def remove(self, who: Account, game_id: str, player_id: str, received_ms: int) -> Game:
        def intent(state: State) -> do.Command | None:
            _require_host(who, state)
            if player_id == who.id:
                raise invalid("/player_id", "The host cannot remove themselves. Leave the lobby instead.")
            if (seat := state.seat_of(player_id)) is not None:
                require_lobby(state)
                return do.Remove(seat)
            if player_id in state.removed:
                return None
            raise Refusal(Code.NOT_FOUND, "That player has no seat in this game.")

        return self.games.run(game_id, intent, received_ms)

    def start(self, who: Account, game_id: str, first_seat: int | None, received_ms: int) -> Game:
        def intent(state: State) -> do.Command:
            _require_host(who, state)
            return do.Start(first_seat)

        return self.games.run(game_id, intent, received_ms)

    def add_bot(self, who: Account, game_id: str, reservation: Reservation, received_ms: int) -> Game:
        bot_id = reservation.id(new_bot_id(self.games.get(game_id).state, self.entropy))

        def intent(state: State) -> do.Command | None:
            _require_host(who, state)
            return None if bot_id in state.removed else do.Join(bot_id, bot=True)

        return self.games.run(game_id, intent, received_ms)

    def create_for_app(
        self, app: Account, player_ids: list[str], terms: do.Create, reservation: Reservation
    ) -> Game:
        terms = replace(terms, players=tuple(map(Entrant, player_ids)), app_id=app.app_id, hosted_by_app=True)
        check_terms(terms)
        for place, player_id in enumerate(player_ids):
            self.players.to_seat(app, player_id, f"/player_ids/{place}")
        return self.seating.open_game(reservation.id(self.seating.new_game_id()), terms)


def new_bot_id(state: State, entropy: Entropy) -> str:
    """Makes an id whose name no bot at the table has."""
    taken = {bot_name(player.id) for player in state.players if player.bot}
    ids = [new_id(entropy, BOT_PREFIX) for _ in range(_TRIES_FOR_A_NEW_NAME)]
    return min(ids, key=lambda each: bot_name(each) in taken)


def _require_host(who: Account, state: State) -> None:
    """Refuses anyone but the host or the game's app, and at a quick match everyone."""
    if state.quick_match:
        viewer_of(who, state)
        raise Refusal(Code.FORBIDDEN, "A quick match has no host. It starts when it is full.")
    require_host(who, state)


def _normal(invite_code: str) -> str:
    return _NOT_PART_OF_A_CODE.sub("", invite_code).upper()


def _is_code_of(state: State, invite_code: str | None) -> bool:
    return hmac.compare_digest(_normal(invite_code or "").encode(), state.invite_code.encode())
