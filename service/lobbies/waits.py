"""Ending a player's wait in a lobby: when they block someone there, or are dealt in elsewhere."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ninelives.events.store.claims import Claims
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged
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
        """Ends the other waits of those who are about to be dealt in, and parts any who block each other.

        It runs before the deal is stored, so two tables that share a player cannot both be dealt. Unseating
        someone from this very table makes the deal conflict.
        """
        people = dealt.people
        for blocker, blocked in () if dealt.assigned else self.blocks.between(people, people):
            if self._part(dealt, blocker, blocked):
                return
        if is_slow(dealt.terms.options):
            return
        first_seated_ms = min(player.seated_ms for player in dealt.players)
        others = self.games_of(people, lambda each: _dealt_after(each, first_seated_ms), besides=dealt.id)
        shared = [(other, each) for other in others for each in people if each in other.people]
        for other, player_id in shared:
            if self._yields_to(dealt, other, player_id) and self.unseat(dealt.id, player_id):
                return
        for other, player_id in shared:
            if other.status is Status.LOBBY and _is_waiting(other, player_id):
                self.unseat(other.id, player_id)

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
        """Loads the games in which these players hold a place, less those that their summary rules out.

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
        """Takes a player's seat. False if they had none, or the table is dealt, or frozen under rules 2."""

        def intent(state: State) -> do.Command | None:
            seat = state.seat_of(player_id)
            return None if seat is None else how(seat)

        return self.games.attempt(game_id, intent, self.clock.now_ms()).appended

    def _part(self, lobby: State, blocker: str, blocked: str) -> bool:
        """Unseats one of the two. A block gives nobody but a host the power to unseat another."""
        if lobby.seat_of(blocker) == lobby.host:
            return self.unseat(lobby.id, blocked, do.Remove)
        return self.unseat(lobby.id, blocker)

    def _yields_to(self, dealt: State, other: State, player_id: str) -> bool:
        """Whether the table that is about to be dealt must give this player up to the other."""
        if not _is_waiting(dealt, player_id) or is_slow(other.terms.options):
            return False
        if other.started_ms is not None:
            # That deal ended every wait that it could see. This seat was still being taken.
            seated_ms = next(each.seated_ms for each in dealt.players if each.id == player_id)
            return other.in_play(player_id) and other.started_ms > seated_ms
        if other.over or not _is_waiting(other, player_id):
            return False
        # Two tables that are dealt at once would each unseat the other's player, so one is picked.
        return self.races.claim(" ".join(sorted((dealt.id, other.id))), dealt.id, _RACE_MS) != dealt.id


def _in_lobby(summary: Summary) -> bool:
    return summary.status == Status.LOBBY


def _dealt_after(summary: Summary, at_ms: int) -> bool:
    """Whether a game that is not over was dealt after that time, or is still to be."""
    return not summary.over and (summary.started_ms is None or summary.started_ms > at_ms)


def _is_waiting(table: State, player_id: str) -> bool:
    """Whether the player's seat is a wait for a game on a short clock, which someone else may start.

    A host does not wait, since they choose when it starts. Nor do those seated by an app or tournament.
    """
    if table.assigned or is_slow(table.terms.options):
        return False
    return table.auto_start or table.seat_of(player_id) != table.host
