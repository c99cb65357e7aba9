"""What one line of a feed means to an app. It is all drawn from what a spectator may see."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

import orjson

from ninelives.events.annex import DisputeRuled
from ninelives.events.chain import Json
from ninelives.projections.disputes import disputes_in
from ninelives.projections.feed_payload import FeedPayload
from ninelives.projections.history import state_at, state_before
from ninelives.projections.state import PromptKind, Status
from ninelives.projections.summary import Summary, summary_of
from ninelives.projections.visibility import SPECTATOR, shown_annex
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.games.projecting import Projector
from ninelives.service.webhooks.webhooks import WAITS, Topic

# These take a read of the log, so only an app that wants one pays for it.
_OF_THE_LOBBY = {Topic.PLAYER_SEATED, Topic.GAME_STARTED, Topic.REMATCH_OFFERED}
_OF_THE_ANNEX = {Topic.DISPUTE_OPENED, Topic.DISPUTE_RULED}
_NOBODY = {"seat": None, "player_id": None, "external_id": None}
# The events of one append are stamped one by one, and so differ a little in time.
_LONGEST_APPEND_MS = 60_000


class Check(StrEnum):
    """What a seat may have to answer before the deal."""

    CHECK_IN = "check_in"
    READY_CHECK = "ready_check"


class Item(NamedTuple):
    # The same whenever this item is made, so that a receiver can tell a repeat.
    id: str
    topic: Topic
    at_ms: int
    data: Json

    @property
    def body(self) -> str:
        timestamp = datetime.fromtimestamp(self.at_ms / 1_000, UTC).isoformat(timespec="milliseconds")
        return orjson.dumps({"type": self.topic, "timestamp": timestamp, "data": self.data}).decode()


@dataclass
class News:
    accounts: Accounts
    projector: Projector

    def of(self, game_id: str, payload: FeedPayload, wanted: Collection[str]) -> Iterator[Item]:
        """Gives the news in one entry of a feed. It may give more than is wanted."""
        summary = payload.summary
        if _OF_THE_ANNEX.intersection(wanted) and (payload.disputes or summary.over):
            yield from self._disputes(game_id, payload)
        # A line with disputes comes from the annex: nothing has happened in the game itself.
        if payload.disputes:
            return
        if _OF_THE_LOBBY.intersection(wanted) and _may_be_of_the_lobby(summary):
            yield from self._lobby(game_id, summary)
        if summary.ready_by_ms is not None and any(topic in wanted for topic in WAITS):
            yield from self._check(game_id, summary)
        if summary.over:
            players = [
                {**each, "place": summary.place_of(seat)} for seat, each in self._players(summary).items()
            ]
            data = {"status": summary.status, "winner": summary.winner, "players": players}
            yield _item(game_id, summary, "over", Topic.GAME_OVER, data)
        elif summary.prompt and summary.prompt[3]:
            prompt, kind, deadline_ms, _ = summary.prompt
            for seat, player in self._players(summary).items():
                if seat in summary.waiting_for:
                    data = {**player, "prompt": prompt, "kind": kind, "deadline_ms": deadline_ms}
                    yield _item(game_id, summary, str(seat), Topic.SEAT_MUST_ACT, data)

    def _lobby(self, game_id: str, summary: Summary) -> Iterator[Item]:
        """Tells who was seated or offered a rematch by this append, and whether it dealt."""
        if (stored := self.projector.log.load(game_id)) is None:
            return
        state, created = state_before(game_id, stored.events, summary.version), _is_creation(summary)
        before, players = summary_of(state), self._players(summary)
        for seat, player in players.items():
            if created or player["player_id"] not in before.player_ids:
                yield _item(game_id, summary, f"seated_{seat}", Topic.PLAYER_SEATED, player)
        if before.status == Status.LOBBY != summary.status:
            yield _item(game_id, summary, "started", Topic.GAME_STARTED, {"players": list(players.values())})
        if (
            created
            and (old_id := state.terms.rematch_of)
            and (old := self.projector.payload_from_log(old_id))
        ):
            for seat, player in self._players(old.summary).items():
                if player["player_id"] not in summary.player_ids:
                    data = {**player, "rematch_of": old_id, "offered_by": players[0]}
                    yield _item(game_id, summary, f"rematch_{seat}", Topic.REMATCH_OFFERED, data)

    def _check(self, game_id: str, summary: Summary) -> Iterator[Item]:
        """Tells whom a check-in or ready check waits for, if its clock started with this append."""
        if (stored := self.projector.log.load(game_id)) is None:
            return
        before = summary_of(state_before(game_id, stored.events, summary.version))
        if before.ready_by_ms == summary.ready_by_ms and not _is_creation(summary):
            return
        state = state_at(game_id, stored.events, summary.version)
        prompt = {
            "prompt": summary.version,
            "kind": Check.READY_CHECK if state.ready_check else Check.CHECK_IN,
        }
        for seat, player in self._players(summary).items():
            if seat in summary.waiting_for:
                data = {**player, "deadline_ms": summary.ready_by_ms}
                yield _item(game_id, summary, str(seat), Topic.SEAT_MUST_ACT, data | prompt)
                yield _item(game_id, summary, f"ready_{seat}", Topic.SEAT_MUST_BE_READY, data)

    def _disputes(self, game_id: str, payload: FeedPayload) -> Iterator[Item]:
        """Tells of disputes once the game is over. The entry that ends it tells of all those so far."""
        summary = payload.summary
        # A dispute that raced with the last move can come after it in the feed.
        if not summary.over and (latest := self.projector.payload_from_log(game_id)):
            summary = latest.summary
        shown = shown_annex(self.projector.log.annex(game_id)[0]["events"], SPECTATOR, summary.over)
        entries = [each for each in shown if "dispute_id" in each["data"]]
        disputes = disputes_in(entries)
        if count := sum(1 + each.ruled for each in payload.disputes):
            entries = entries[count - 1 : count]
        else:
            entries = [each for each in entries if each["data"]["game_seq"] < summary.version]
        for entry in entries:
            opened, _, ruling, _ = disputes[dispute_id := entry["data"]["dispute_id"]]
            player = _NOBODY if opened.seat is None else self._players(summary)[opened.seat]
            data = {**player, "dispute_id": dispute_id, "seq": opened.seq}
            if ruling and entry["type"] == DisputeRuled.TYPE:
                data |= {"outcome": ruling.outcome, "voided": ruling.voided}
                item = _item(game_id, summary, f"ruled_{dispute_id}", Topic.DISPUTE_RULED, data)
            else:
                item = _item(game_id, summary, f"disputed_{dispute_id}", Topic.DISPUTE_OPENED, data)
            yield item._replace(at_ms=entry["at_ms"])

    def _players(self, summary: Summary) -> dict[int, Json]:
        accounts = self.accounts.many(summary.humans.values())
        return {
            seat: {
                "seat": seat,
                "player_id": player_id,
                "external_id": (each := accounts[player_id]) and each.external_id,
            }
            for seat, player_id in summary.humans.items()
        }


def _is_creation(summary: Summary) -> bool:
    return summary.version == 1 + (summary.stakes is not None)


def _may_be_of_the_lobby(summary: Summary) -> bool:
    """Whether the game is in its lobby, or may just have been dealt, which leaves a new turn open."""
    new_turn = summary.prompt is not None and summary.prompt[1] == PromptKind.TURN and summary.prompt[3]
    early = summary.updated_ms - (summary.started_ms or 0) < _LONGEST_APPEND_MS
    return summary.status == Status.LOBBY or (new_turn and early)


def _item(game_id: str, summary: Summary, name: str, topic: Topic, data: Json) -> Item:
    data = {"game_id": game_id, "version": summary.version, **data}
    return Item(f"{game_id}_{summary.version}_{name}", topic, summary.updated_ms, data)
