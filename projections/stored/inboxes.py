"""What a player's own stream must not miss: their notices, and the games that have left their open list.

Open games need no such record, since the stream reads them afresh. An inbox is no part of a generation,
and a rebuild leaves it alone. It shares the read models' slot, so that a line is saved with their
checkpoints, and so only once.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import orjson

from ninelives.events.chain import Json
from ninelives.events.store.client import Script, Store
from ninelives.events.store.clock import Clock
from ninelives.projections.state import Status
from ninelives.projections.stored.game_lists import Listed
from ninelives.projections.stored.generation import Generation, current_generation, read_summaries
from ninelives.projections.stored.model import Change, ReadModel, Write
from ninelives.projections.summary import Summary, summary_from

INBOX_LINES = 200
INBOX_KEPT_MS = 7 * 24 * 3_600_000
INBOXES = "nl:{views}:inbox:"
_NOTICES_AT_ONCE = 100
_OPEN_INBOX = Script(__package__, "open_inbox")


class Notice(NamedTuple):
    """A stream that resumes gets every notice since its cursor.

    One that starts afresh gets the last `about` each thing, if that was sent less than `stands_ms` ago.
    """

    type: str
    fields: Json
    about: str
    stands_ms: int = 0


class Line(NamedTuple):
    """With neither a game nor a notice, it only ends what stood about that thing."""

    position: str
    game: Listed | None
    notice: Json | None
    about: str | None
    until_ms: int


class Cue(NamedTuple):
    """The part of an open game that its player is told of whenever it changes."""

    status: str
    # What waits for them, and until when.
    asked: tuple[int, int] | None
    out: bool


def cue_for(player_id: str, summary: Summary) -> Cue:
    asked = (summary.prompt[0], summary.prompt[2]) if summary.prompt else (0, summary.ready_by_ms or 0)
    seat = summary.player_ids.index(player_id)
    return Cue(summary.status, asked if seat in summary.waiting_for else None, bool(summary.place_of(seat)))


def inbox_key(player_id: str) -> str:
    """Names a player's inbox, and the channel that wakes their streams."""
    return INBOXES + player_id


class Inboxes(ReadModel):
    def __init__(self, store: Store, clock: Clock) -> None:
        super().__init__(store)
        self._clock = clock

    def send(self, player_id: str, notice: Notice) -> None:
        self.send_all([(player_id, notice)])

    def send_all(self, notices: Sequence[tuple[str, Notice]]) -> None:
        """Sends notices in small batches, so that Redis is never busy with them for long."""
        for start in range(0, len(notices), _NOTICES_AT_ONCE):
            some, now_ms = notices[start : start + _NOTICES_AT_ONCE], self._clock.now_ms()
            self._store.batch([tuple(write) for each in some for write in _notice(*each, now_ms)])
            self._store.batch([("SPUBLISH", inbox_key(player_id), "") for player_id, _ in some], partial=True)

    def open(self, player_id: str) -> None:
        """Makes an inbox. Games are noted only in one that exists, so other players cost no memory."""
        self._store.call(*_OPEN_INBOX([inbox_key(player_id)], INBOX_KEPT_MS))

    def after(self, player_id: str, position: str) -> list[Line]:
        lines = []
        for at, (_, packed) in self._store.call("XRANGE", inbox_key(player_id), f"({position}", "+"):
            line = orjson.loads(packed)
            game = (line["game_id"], summary_from(line["summary"])) if "summary" in line else None
            lines.append(
                Line(at.decode(), game, line.get("notice"), line.get("about"), line.get("until_ms", 0))
            )
        return lines

    def writes(self, generation: Generation, changes: Sequence[Change]) -> list[Write]:
        news = [change for change in changes if change.new is not change.old]
        # A rebuild goes through games that their players have long been told of.
        if not news or generation != current_generation(self._store):
            return []
        rematched = [change.new.rematch_of for change in news if change.new.rematch_of and _in_lobby(change)]
        played = read_summaries(self._store, generation, rematched) | {
            each.game_id: each.new for each in news
        }
        writes: list[Write] = []
        for change in news:
            writes += _departures(change)
            if _in_lobby(change) and (before := played.get(change.new.rematch_of or "")):
                writes += _offers(change, before)
        woken = {write[1] for write in writes} | {inbox_key(each) for one in news for each in _cued(one)}
        return writes + [["SPUBLISH", key, ""] for key in woken]


def parting_summary(player_id: str, last_seated: Summary, now: Summary) -> Summary:
    """Gives what a player last sees of a game. Of a private one, they learn only that their seat is gone."""
    if now.public or player_id in now.player_ids:
        return now
    others = [(seat, each) for seat, each in enumerate(last_seated.player_ids) if each != player_id]
    return last_seated._replace(
        version=last_seated.version + 1,
        player_ids=[each for _, each in others],
        bots=[place for place, (seat, _) in enumerate(others) if seat in last_seated.bots],
        waiting_for=[],
        ready_by_ms=None,
    )


def _in_lobby(change: Change) -> bool:
    return change.old is None or change.old.status == Status.LOBBY


def _cued(change: Change) -> Iterator[str]:
    _, old, new, _ = change
    for player_id in () if new.over else new.humans.values():
        before = cue_for(player_id, old) if old and player_id in old.player_ids else None
        if cue_for(player_id, new) != before:
            yield player_id


def _departures(change: Change) -> Iterator[Write]:
    game_id, old, new, _ = change
    if old and old.over:
        return
    for player_id in {*(old or new).humans.values(), *new.humans.values()}:
        if new.over or player_id not in new.player_ids:
            summary = parting_summary(player_id, old or new, new)
            yield from _line(player_id, {"game_id": game_id, "summary": tuple(summary)}, "NOMKSTREAM")


def _offers(change: Change, played: Summary) -> Iterator[Write]:
    """Offers a rematch to the old game's players, for as long as its lobby is open."""
    game_id, old, new, _ = change
    about, fields = f"rematch {new.rematch_of}", {"game_id": new.rematch_of, "rematch_id": game_id}
    for player_id in played.humans.values():
        if old and player_id in old.player_ids:
            continue
        if player_id in new.player_ids:
            yield from _line(player_id, {"about": about}, "NOMKSTREAM")
        elif old is None and new.status == Status.LOBBY:
            offer = fields | {"player_id": next(iter(new.humans.values()))}
            yield from _notice(
                player_id, Notice("rematch_offered", offer, about, INBOX_KEPT_MS), new.created_ms
            )
        elif old and new.status != Status.LOBBY:
            yield from _notice(player_id, Notice("rematch_withdrawn", fields, about), new.updated_ms)


def _notice(player_id: str, notice: Notice, at_ms: int) -> tuple[Write, Write]:
    shown = {"type": notice.type, "at_ms": at_ms, **notice.fields}
    until_ms = notice.stands_ms and at_ms + notice.stands_ms
    return _line(player_id, {"notice": shown, "about": notice.about, "until_ms": until_ms})


def _line(player_id: str, line: Json, *options: str) -> tuple[Write, Write]:
    key = inbox_key(player_id)
    return (
        ["XADD", key, *options, "MAXLEN", str(INBOX_LINES), "*", "line", orjson.dumps(line).decode()],
        ["PEXPIRE", key, str(INBOX_KEPT_MS)],
    )
