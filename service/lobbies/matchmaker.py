"""What the service does at a table that waits: merging, seating bots, calling the roll and dealing."""

from dataclasses import dataclass

from ninelives.events.sealing import Entropy
from ninelives.events.store.clock import Clock
from ninelives.projections.state import State, Status
from ninelives.service.accounts.blocks import Blocks
from ninelives.service.games.games import Game, Games
from ninelives.service.live.presence import Presence
from ninelives.service.lobbies.lobbies import new_bot_id
from ninelives.service.lobbies.queues import Queues
from ninelives.service.lobbies.waits import Waits
from ninelives.service.rules import commands as do
from ninelives.service.rules import hosting
from ninelives.service.rules.quick_tables import bots_due_ms
from ninelives.service.rules.rule_sets import calls_roll
from ninelives.service.rules.timing import is_slow

# A request made this long before a table fills is a sign of life.
ALIVE_MS = 5_000
# A table that has room is looked at this often while others wait too, and ever less often while none does.
_MIN_RECHECK_MS, _MAX_RECHECK_MS = 1_000, 60_000


@dataclass
class Matchmaker:
    games: Games
    queues: Queues
    waits: Waits
    blocks: Blocks
    presence: Presence
    clock: Clock
    entropy: Entropy

    def attend(self, game: Game) -> int:
        """Does what is due in a lobby, for a worker. Gives when to look again if that changed nothing."""
        state, now_ms = game.state, self.clock.now_ms()
        assert state.deadline_ms is not None
        if not state.quick_match or state.ready_check:
            return self._start_for_idle_host(state) or state.deadline_ms
        others = []
        if hosting.seeks_players(state):
            others = [each for each in self.queues.read(self.queues.add(state)).tables if each.id != state.id]
        if calls_roll(state) and self._requeue_one(state, others):
            return min(now_ms + _MIN_RECHECK_MS, state.deadline_ms)
        self.advance(game)
        if state.check_in:
            wait_ms = hosting.QUICK_LOOK_MS
        else:
            wait_ms = min(max(0 if others else now_ms - state.at_ms, _MIN_RECHECK_MS), _MAX_RECHECK_MS)
        bots_ms = bots_due_ms(state) or 0
        return min(now_ms + wait_ms, state.deadline_ms, bots_ms if bots_ms > now_ms else state.deadline_ms)

    def advance(self, game: Game) -> Game:
        """Takes a quick-match table as far towards its deal as it can go now."""
        while command := self._next_step(game.state):
            before, game = game.state, self._send(game.state, command)
            if game.state.version == before.version:
                break
        return game

    def silent_seats(self, state: State, filled_ms: int) -> tuple[int, ...]:
        """The people who are not connected, and have made no request since just before `filled_ms`."""
        since_ms = filled_ms - ALIVE_MS
        unheard = {
            seat: player.id
            for seat, player in enumerate(state.players)
            if not player.bot and player.heard_ms < since_ms
        }
        if not unheard or is_slow(state.terms.options):
            return ()
        found = zip(unheard, self.presence.whereabouts(list(unheard.values()), state.id), strict=True)
        return tuple(seat for seat, where in found if not where.connected and where.seen_ms < since_ms)

    def would_seat(self, state: State, player_id: str) -> bool:
        return hosting.admits(state, player_id) and not self.blocks.between([player_id], state.people)

    def _next_step(self, state: State) -> do.Command | None:
        if not calls_roll(state) or state.status is not Status.LOBBY or state.ready_check:
            return None
        if state.check_in:
            silent = self.silent_seats(state, state.last_join_ms)
            back = (
                do.Join(state.players[seat].id) for seat in state.check_in.waiting_for if seat not in silent
            )
            return next(back, None)
        if state.full:
            return do.CallRoll(self.silent_seats(state, state.last_join_ms))
        if (bots_ms := bots_due_ms(state)) is not None and bots_ms <= self.clock.now_ms():
            return do.Join(new_bot_id(state, self.entropy), bot=True)
        return None

    def _requeue_one(self, state: State, others: list[State]) -> bool:
        """Cancels this table if it is used up, or else the younger of it and one that it could merge with."""
        if hosting.is_used_up(state):
            self._send(state, do.Requeue())
            return True
        for other in others:
            older, younger = sorted((state, other), key=lambda each: (each.created_ms, each.id))
            coming = [each for each in younger.people if each not in older.people]
            free = older.terms.max_players - len(older.players)
            if sum(self.would_seat(older, each) for each in coming) >= min(len(coming), free):
                self._send(younger, do.Requeue())
                return True
        return False

    def _start_for_idle_host(self, state: State) -> int | None:
        """Starts a full public lobby when its time has come. Gives that time, if it has one."""
        due_ms = hosting.start_due_ms(state)
        if due_ms is not None and due_ms <= self.clock.now_ms():
            assert state.host is not None
            busy = self.waits.is_busy(state.players[state.host].id, state)
            self._send(state, do.Leave(state.host) if busy else do.Start())
        return due_ms

    def _send(self, seen: State, command: do.Command) -> Game:
        """Sends a command only if the table is still as it was seen."""
        return self.games.attempt(
            seen.id, lambda state: command if state.version == seen.version else None, self.clock.now_ms()
        ).game
