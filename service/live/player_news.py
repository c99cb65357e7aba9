"""What one of a player's own streams has still to tell them."""

from typing import NamedTuple

from ninelives.events.chain import Json
from ninelives.events.store.clock import Clock
from ninelives.events.store.feeds import START
from ninelives.projections.stored.game_lists import GameLists, Listed
from ninelives.projections.stored.inboxes import INBOX_KEPT_MS, Inboxes, Line, cue_for, parting_summary
from ninelives.projections.summary import Summary


class Item(NamedTuple):
    # The cursor of a client that has had this.
    position: str
    news: Listed | Json


class PlayerNews:
    """Finds news by comparing what is stored with what it has told, so a lost wake-up only makes it late."""

    def __init__(
        self, game_lists: GameLists, inboxes: Inboxes, clock: Clock, player_id: str, after: str | None
    ) -> None:
        self._game_lists = game_lists
        self._inboxes = inboxes
        self._clock = clock
        self._player_id = player_id
        self._open: dict[str, Summary] = {}
        self._kept_ms = 0
        self._afresh = after is None
        self.position = after or START

    def read(self) -> list[Item]:
        """Gives what is new. If this raises, nothing counts as told."""
        player_id, now_ms = self._player_id, self._clock.now_ms()
        if now_ms - self._kept_ms > INBOX_KEPT_MS // 7:
            self._inboxes.open(player_id)
            self._kept_ms = now_ms
        # A fresh stream skips the games in the inbox, so none may end unseen between the two reads.
        earlier = self._inboxes.after(player_id, START) if self._afresh else []
        listed = self._game_lists.every_open_game(player_id)
        lines = self._inboxes.after(player_id, earlier[-1].position if earlier else self.position)
        # The lists may be missing for a while, or have been rebuilt past a game's end, which leaves no line.
        vanished = self._open.keys() - listed.keys() - {line.game[0] for line in lines if line.game}
        found = self._game_lists.summaries(list(vanished))

        position, standing = _standing(earlier, now_ms) if earlier else (self.position, [])
        items = [Item(position, each) for each in self._cued(listed)]
        for game_id, summary in found.items():
            if summary.over or player_id not in summary.player_ids:
                last = parting_summary(player_id, self._open.pop(game_id), summary)
                items.append(Item(position, (game_id, last)))
        items += standing
        for line in lines:
            if line.notice:
                items.append(Item(line.position, line.notice))
            elif line.game and not _is_seated_again(line.game, listed):
                self._open.pop(line.game[0], None)
                items.append(Item(line.position, line.game))
        self._afresh, self.position = False, (lines or earlier)[-1].position if lines or earlier else position
        return items

    def _cued(self, listed: dict[str, Summary]) -> list[Listed]:
        cued = []
        for game_id, summary in listed.items():
            before = self._open.get(game_id)
            if before is None or cue_for(self._player_id, summary) != cue_for(self._player_id, before):
                cued.append((game_id, summary))
        self._open |= listed
        return cued


def _standing(lines: list[Line], now_ms: int) -> tuple[str, list[Item]]:
    """The notices that still stand, and a cursor from which a client that is cut off would get them."""
    last = {line.about: line for line in lines}
    places = [
        place for place, line in enumerate(lines) if last[line.about] is line and line.until_ms > now_ms
    ]
    first = places[0] if places else len(lines)
    items = [Item(lines[place].position, notice) for place in places if (notice := lines[place].notice)]
    return lines[first - 1].position if first else START, items


def _is_seated_again(departure: Listed, listed: dict[str, Summary]) -> bool:
    game_id, summary = departure
    return game_id in listed and listed[game_id].version > summary.version
