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
        if hosting.seeks_players(state) or hosting.is_stalled(state):
            queue = self.queues.read(self.queues.add(state))
            others = [each for each in (*queue.tables, *queue.stalled) if each.id != state.id]
        if calls_roll(state) and (spare := self._table_to_requeue(state, others, now_ms)):
            self._send(spare, do.Requeue())
            return min(now_ms + hosting.QUICK_LOOK_MS, state.deadline_ms)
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
        """Finds those who are not connected, and have made no request since just before `filled_ms`."""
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

    def _table_to_requeue(self, state: State, others: list[State], now_ms: int) -> State | None:
        """Finds a table, this or another of its queue, whose players would do better to ask again."""
        if hosting.is_used_up(state):
            return state
        if hosting.is_stalled(state):
            return state if others and self._could_play_without_the_silent(state, others, now_ms) else None
        for other in (each for each in others if not each.full):
            older, younger = sorted((state, other), key=lambda each: (each.created_ms, each.id))
            coming = [each for each in younger.people if each not in older.people]
            if self._seats_taken(older, coming) >= min(len(coming), _free_seats(older)):
                return younger
            if self._seats_taken(younger, older.people) >= _free_seats(younger):
                return older
        return None

    def _seats_taken(self, table: State, player_ids: list[str]) -> int:
        return sum(each not in table.people and self.would_seat(table, each) for each in player_ids)

    def _could_play_without_the_silent(self, stalled: State, others: list[State], now_ms: int) -> bool:
        """Whether those who are there, at this table and at the others, would fill a table."""
        if not self.silent_seats(stalled, stalled.last_join_ms):
            return False
        found: list[str] = []
        for table in (stalled, *others):
            silent = table.ids_at(self.silent_seats(table, table.last_join_ms if table.full else now_ms))
            for each in table.people:
                if each not in (*silent, *found) and not self.blocks.between([each], found):
                    found.append(each)
        return len(found) >= stalled.terms.max_players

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


def _free_seats(state: State) -> int:
    return state.terms.max_players - len(state.players)
