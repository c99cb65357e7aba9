"""Ending a player's wait in a lobby: when they block someone there, or are dealt in elsewhere."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ninelives.events.store.claims import Claims
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged
from ninelives.events.terms import Visibility
from ninelives.projections.state import State, Status
from ninelives.projections.stored.game_lists import GameLists
from ninelives.projections.summary import Summary
from ninelives.service.accounts.blocks import Blocks
from ninelives.service.games.games import Games
from ninelives.service.games.open_games import OpenGames
from ninelives.service.rules import commands as do
from ninelives.service.rules.timing import is_slow

# Longer than two deals can overlap.
_RACE_MS = 5_000


@dataclass
class Waits:
    games: Games
    open_games: OpenGames
    game_lists: GameLists
    blocks: Blocks
    races: Claims
    clock: Clock

    def before_deal(self, dealt: State) -> None:
        """Runs before any deal is stored. Unseating someone from that very table makes the deal conflict.

        Other waits end first, so two tables that share a player cannot both be dealt.
        """
        people = dealt.people
        for blocker, blocked in () if dealt.assigned else self.blocks.between(people, people):
            if self._part(dealt, blocker, blocked):
                return
        if is_slow(dealt.terms.options):
            return
        lobbies = self.games_of(people, _in_lobby, besides=dealt.id)
        waits = [(lobby, each) for lobby in lobbies for each in people if _ends(lobby, each, dealt)]
        for lobby, player_id in waits:
            if (
                _ends_seat(dealt, player_id, lobby)
                and self._loses(dealt, lobby)
                and self.unseat(dealt.id, player_id)
            ):
                return
        for lobby, player_id in waits:
            self.unseat(lobby.id, player_id)

    def after_block(self, blocker: str, blocked: str) -> None:
        """Parts the two in every lobby, and takes back a rematch that only the blocker offers the other."""
        for lobby in self.games_of([blocker], _in_lobby):
            if lobby.status is not Status.LOBBY or lobby.assigned or blocker not in lobby.people:
                continue
            if blocked in lobby.people:
                self._part(lobby, blocker, blocked)
            elif lobby.terms.rematch_of and lobby.people == [blocker]:
                old = self.games.find(lobby.terms.rematch_of)
                if old and blocked in old.state.people:
                    self.unseat(lobby.id, blocker)

    def is_busy(self, player_id: str, lobby: State) -> bool:
        """Whether dealing this lobby would give the player a second game on a short clock."""
        games = [] if is_slow(lobby.terms.options) else self.games_of([player_id], lambda each: not each.over)
        return any(each.in_play(player_id) and not is_slow(each.terms.options) for each in games)

    def games_of(
        self, player_ids: Sequence[str], may_matter: Callable[[Summary], bool], besides: str | None = None
    ) -> list[State]:
        """The games in which these players hold a place, less those that their summary rules out.

        A summary lags, so `may_matter` may rest only on what never changes back.
        """
        game_ids = [each for each in self.open_games.of_all(player_ids) if each != besides]
        summaries, states = self.game_lists.summaries(game_ids), []
        for game_id in game_ids:
            if game_id not in summaries or may_matter(summaries[game_id]):
                with suppress(Damaged):
                    if game := self.games.find(game_id):
                        states.append(game.state)
        return states

    def unseat(self, game_id: str, player_id: str, how: type[do.Leave | do.Remove] = do.Leave) -> bool:
        """False if they had no seat, or the table is dealt, or is frozen under rules version 2."""

        def intent(state: State) -> do.Command | None:
            seat = state.seat_of(player_id)
            return None if seat is None else how(seat)

        return self.games.attempt(game_id, intent, self.clock.now_ms()).appended

    def _part(self, lobby: State, blocker: str, blocked: str) -> bool:
        """A block gives nobody but a host the power to unseat another."""
        if lobby.seat_of(blocker) == lobby.host:
            return self.unseat(lobby.id, blocked, do.Remove)
        return self.unseat(lobby.id, blocker)

    def _loses(self, dealt: State, other: State) -> bool:
        """Picks one of two tables that are dealt at once, which would else each unseat the other's player."""
        return self.races.claim(" ".join(sorted((dealt.id, other.id))), dealt.id, _RACE_MS) != dealt.id


def _in_lobby(summary: Summary) -> bool:
    return summary.status == Status.LOBBY


def _ends(lobby: State, player_id: str, dealt: State) -> bool:
    return lobby.status is Status.LOBBY and _ends_seat(lobby, player_id, dealt)


def _ends_seat(table: State, player_id: str, dealt: State) -> bool:
    """Whether being dealt into `dealt` costs the player their seat at `table`.

    A host keeps theirs, since they choose when it starts. So does a guest at two tables that hosts start,
    if this one is private: that is how a program plays several invitations at once.
    """
    seat = table.seat_of(player_id)
    if seat is None or table.assigned or is_slow(table.terms.options):
        return False
    by_chance = table.terms.visibility is Visibility.PUBLIC or dealt.auto_start
    return table.auto_start or (seat != table.host and by_chance)
