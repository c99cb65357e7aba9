"""Who is connected, and when the others were last heard from. Any process may ask. None of it is in a log.

A player has a sorted set of marks: `open PLACE PROCESS` and `seen`. An `open` mark counts
only while its web process beats. So an idle stream costs next to nothing, and a process that is
killed takes its marks with it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock
from ninelives.projections.state import State
from ninelives.service.heartbeats import alive_until_ms

MARK_KEPT_MS = 15 * 60_000
# The place of a player's own stream, which counts at each of their games. Any other place is a game's id.
EVERY_GAME = "*"
OPEN, SEEN = "open", "seen"


class Whereabouts(NamedTuple):
    connected: bool
    # When they last asked for anything. 0 if not lately.
    seen_ms: int


@dataclass
class Presence:
    store: Store
    clock: Clock

    def is_connected(self, player_id: str, game_id: str) -> bool:
        """By the game's stream or a long poll, or by the player's own stream."""
        return self.whereabouts([player_id], game_id)[0].connected

    def connected_seats(self, state: State) -> list[int]:
        found = self.whereabouts([player.id for player in state.players], state.id)
        return [seat for seat, each in enumerate(found) if each.connected]

    def whereabouts(self, player_ids: Sequence[str], game_id: str) -> list[Whereabouts]:
        replies = self.store.batch([("ZRANGE", marks_key(each), 0, -1, "WITHSCORES") for each in player_ids])
        marks = [_marks_at(game_id, reply) for reply in replies]
        alive_until = alive_until_ms(
            self.store, {mark.process for own in marks for mark in own if mark.kind == OPEN}
        )
        now_ms, found = self.clock.now_ms(), []
        for own in marks:
            alive_ms = max((alive_until[mark.process] for mark in own if mark.kind == OPEN), default=0)
            seen_ms = max((mark.at_ms for mark in own if mark.kind == SEEN), default=0)
            found.append(Whereabouts(alive_ms > now_ms, seen_ms))
        return found


class _Mark(NamedTuple):
    kind: str
    process: str
    at_ms: int


def marks_key(player_id: str) -> str:
    return f"nl:presence:{{{player_id}}}"


def _marks_at(game_id: str, reply: list[bytes]) -> list[_Mark]:
    marks = []
    for member, until_ms in zip(reply[::2], reply[1::2], strict=True):
        kind, place, process, *_ = [*member.decode().split(" "), EVERY_GAME, ""]
        if place in (game_id, EVERY_GAME):
            marks.append(_Mark(kind, process, int(until_ms) - MARK_KEPT_MS))
    return marks
