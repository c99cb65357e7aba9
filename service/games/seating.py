"""Opening a game and taking a seat in it, within each player's bound on open games."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ninelives.events.sealing import Entropy
from ninelives.events.seeds import SEED_BYTES, invite_code_of
from ninelives.events.store import keys
from ninelives.events.store.bounded_sets import UNBOUNDED
from ninelives.events.store.claims import Claims
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged
from ninelives.events.terms import Options
from ninelives.projections.state import State, Status
from ninelives.service.accounts.blocks import Blocks
from ninelives.service.games.games import Game, Games
from ninelives.service.games.open_games import OpenGames
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules import commands as do
from ninelives.service.rules import lobby
from ninelives.service.rules.hosting import check_admission
from ninelives.service.rules.rule_sets import RULE_SETS
from ninelives.service.rules.terms import check_terms
from ninelives.service.rules.timing import is_slow
from ninelives.service.settings import Settings

# A place that was asked for this long ago and is not taken belongs to a request that died.
_UNTAKEN_MS = 30_000
MIN_REMATCH_MS, MAX_IDLE_MS = 60_000, 7 * 24 * 3_600_000


@dataclass
class Seating:
    games: Games
    open_games: OpenGames
    invites: Claims
    clock: Clock
    entropy: Entropy
    settings: Settings
    blocks: Blocks

    def new_game_id(self) -> str:
        return keys.new_game_id(self.settings.partitions, self.entropy)

    @property
    def newest_rules(self) -> int:
        """The rule set of every new game whose creator names none."""
        return min(max(RULE_SETS), self.settings.max_rules_version)

    def open_game(self, game_id: str, terms: do.Create) -> Game:
        """Create the game, unless one has this id already."""
        if game := self.games.find(game_id):
            self.games.replicate(game_id)
            return game
        idle_ms = _idle_ms(terms, self.settings.lobby_idle_ms)
        terms = replace(terms, lobby_idle_ms=idle_ms, rules_version=terms.rules_version or self.newest_rules)
        check_terms(terms)
        self._require_switched_on(terms)
        people = [each.player_id for each in terms.players if not each.bot]
        if terms.stakes.tournament_id:
            # One player's other games must not hold up a round.
            self.open_games.hold_for_all(people, game_id, self.clock.now_ms())
        else:
            self._hold_places(people, game_id)
        while True:
            server_seed = self.entropy(SEED_BYTES).hex()
            # Another game has the code about once in a million, with a million lobbies open.
            if self._claim_invite(invite_code_of(server_seed), game_id, terms.lobby_idle_ms):
                return self.games.create(lobby.create(game_id, server_seed, terms, self.clock.now_ms()))

    def _require_switched_on(self, terms: do.Create) -> None:
        if (version := terms.rules_version or 0) > self.settings.max_rules_version:
            detail = f"Rules version {version} is switched off until the service has been upgraded."
            raise Refusal(Code.UNAVAILABLE, detail, retry_after_s=60)

    def take_seat(
        self, player_id: str, game_id: str, join: Callable[[State], do.Join], received_ms: int
    ) -> Game:
        held = False

        def intent(state: State) -> do.Command | None:
            nonlocal held
            command = join(state)
            check_admission(state, player_id)
            if state.status is Status.LOBBY and not state.assigned and player_id not in state.people:
                self.require_welcome(player_id, state.people)
            if not held and state.seat_of(player_id) is None:
                self._hold_place(player_id, game_id)
                held = True
            return command

        try:
            return self.games.run(game_id, intent, received_ms)
        except Refusal:
            if held:
                self.open_games.release(player_id, game_id)
            raise

    def open_or_join(
        self, game_id: str, terms: do.Create, join: Callable[[State], do.Join], received_ms: int
    ) -> Game:
        """Seats the first player of `terms`, at a table that they open if nobody has.

        Its opener adds no open seed: one seen before the server commits to its own proves nothing.
        """
        player_id, game = terms.players[0].player_id, self.open_game(game_id, terms)
        return (
            game if player_id in game.state.people else self.take_seat(player_id, game_id, join, received_ms)
        )

    def require_welcome(self, player_id: str, others: list[str]) -> None:
        """Refuses to put a player with someone they block or are blocked by. Only a blocker is told why."""
        blocks = self.blocks.between([player_id], others)
        if any(blocker == player_id for blocker, _ in blocks):
            raise Refusal(Code.FORBIDDEN, "You have blocked one of these players. Unblock them to play.")
        if blocks:
            raise Refusal(Code.FORBIDDEN, "This table is not open to you.")

    def reopen(self, state: State) -> None:
        """Derive a game's invite code and its players' places afresh."""
        if state.over:
            return
        self._claim_invite(state.invite_code, state.id, state.terms.lobby_idle_ms)
        for player in state.players:
            if player.alive and not player.bot:
                self.open_games.hold(player.id, state.id, state.created_ms, UNBOUNDED)

    def close(self, state: State) -> None:
        """Give up what a game that is over still holds."""
        if self.invites.get(state.invite_code) == state.id:
            self.invites.drop(state.invite_code)
        for player_id in {*state.former, *(player.id for player in state.players if not player.bot)}:
            self.open_games.release(player_id, state.id)

    def _claim_invite(self, code: str, game_id: str, lobby_idle_ms: int) -> bool:
        """The claim lasts as long as a lobby can."""
        return (
            self.invites.claim(code, game_id, lobby_idle_ms * (lobby.MAX_LOBBY_EVENTS + lobby.MAX_PLAYERS))
            == game_id
        )

    def _hold_places(self, player_ids: list[str], game_id: str) -> None:
        """All or none."""
        for place, player_id in enumerate(player_ids):
            try:
                self._hold_place(player_id, game_id)
            except Refusal:
                for each in player_ids[:place]:
                    self.open_games.release(each, game_id)
                raise

    def _hold_place(self, player_id: str, game_id: str) -> None:
        now_ms, most = self.clock.now_ms(), self.settings.max_open_games
        if self.open_games.hold(player_id, game_id, now_ms, most):
            return
        held = self.open_games.held(player_id)
        self.open_games.release(
            player_id, *(each for each in held if self._is_done(player_id, each, now_ms - held[each]))
        )
        if not self.open_games.hold(player_id, game_id, now_ms, most):
            detail = (
                f"A player may be in {most} open games at once. Player {player_id} must finish or leave one."
            )
            raise Refusal(Code.LIMIT_REACHED, detail)

    def _is_done(self, player_id: str, game_id: str, asked_ms_ago: int) -> bool:
        try:
            game = self.games.find(game_id)
        except Damaged:
            return True
        if game is None:
            return asked_ms_ago > _UNTAKEN_MS
        if (seat := game.state.seat_of(player_id)) is None:
            return player_id in game.state.former or asked_ms_ago > _UNTAKEN_MS
        return game.state.over or not game.state.players[seat].alive


def _idle_ms(terms: do.Create, usual_ms: int) -> int:
    """How long a lobby may stand idle. A slow table, or a rematch, waits in proportion to its turns."""
    if terms.rematch_of is None and not is_slow(terms.options):
        return usual_ms
    scaled_ms = usual_ms * terms.options.turn_ms // Options().turn_ms
    return min(max(scaled_ms, min(usual_ms, MIN_REMATCH_MS)), MAX_IDLE_MS)
