"""Players' reports of each other, and the queue in which staff and apps work them off."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import orjson

from ninelives.events.chain import Json
from ninelives.events.store.bounded_hash import unpacked
from ninelives.events.store.client import Store, pairs
from ninelives.events.store.clock import Clock
from ninelives.events.store.write_if import field_is, write_if
from ninelives.projections.stored.generation import TIME_DIGITS, by_time
from ninelives.projections.stored.model import Page, Paging, Write
from ninelives.projections.stored.pages import batches, whole_page
from ninelives.service.accounts.accounts import Account
from ninelives.service.accounts.names import names_of
from ninelives.service.accounts.players import Players
from ninelives.service.games.access import viewer_of
from ninelives.service.games.seating import Seating
from ninelives.service.idempotency import Reservation
from ninelives.service.refusals import Code, Refusal, invalid

MAX_OPEN_REPORTS_EACH = 20
# Every key shares this one's slot, so that a report and its places in the queues change together.
REPORTS = "nl:{reports}"


class Report(NamedTuple):
    id: str
    app_id: str | None
    reporter_id: str
    player_id: str
    game_id: str | None
    reason: str
    created_ms: int
    closed_ms: int | None = None
    staff_id: str | None = None
    outcome: str | None = None
    note: str | None = None
    # The name of the reported player at the time, until they are erased.
    reported_name: str | None = None


@dataclass
class Reports:
    store: Store
    players: Players
    seating: Seating
    clock: Clock

    def file(
        self, who: Account, player_id: str, game_id: str | None, reason: str, reservation: Reservation
    ) -> Report:
        if (player := self.players.known_to(who, player_id)).id == who.id:
            raise invalid("/player_id", "Must be another player.")
        if game_id is not None:
            state = self.seating.games.get(game_id).state
            viewer_of(who, state)
            if state.seat_of(player_id) is None and player_id not in state.former:
                raise invalid("/game_id", "Must be a game in which that player had a seat.")
        # Like a game's id it names a partition, whose outbox takes its webhook messages.
        report_id = reservation.id(
            self.seating.new_game_id(), self._open_alike(who, (player_id, game_id, reason))
        )
        if not self.store.call("HEXISTS", REPORTS, report_id):
            if self.store.call("ZCARD", _index("open-by", who.id)) >= MAX_OPEN_REPORTS_EACH:
                detail = (
                    f"You have {MAX_OPEN_REPORTS_EACH} reports waiting for a moderator, which is the most."
                )
                raise Refusal(Code.LIMIT_REACHED, detail)
            report = Report(report_id, who.app_id, who.id, player_id, game_id, reason, self.clock.now_ms())
            self.put(report._replace(reported_name=player.name))
        return self._read(report_id)[0]

    def _open_alike(self, who: Account, said: tuple[str, str | None, str]) -> Iterator[str]:
        """Finds the caller's open reports of this player and game, in these words."""
        for report, _ in map(self._read, self._ids("open-by", who.id)):
            if (report.player_id, report.game_id, report.reason) == said:
                yield report.id

    def close(self, who: Account, report_id: str, outcome: str | None, note: str | None) -> Report:
        while True:
            report, packed = self._read(report_id)
            if not who.is_staff_for(report.app_id) and not who.is_app(report.app_id):
                raise _no_such_report()
            if report.closed_ms is not None:
                if (report.staff_id, report.outcome, report.note) != (who.id, outcome, note):
                    raise Refusal(Code.ALREADY_RULED, "This report has been closed in another way.")
                self.store.replicate(REPORTS)
                return report
            closed = report._replace(
                closed_ms=self.clock.now_ms(), staff_id=who.id, outcome=outcome, note=note
            )
            self.put(closed, packed)

    def queue(self, who: Account, closed: bool, paging: Paging) -> Page[Json]:
        """Lists reports, oldest first. An app, or a key that is confined to one, gets that app's."""

        def found() -> Iterator[tuple[str, Json]]:
            for members in batches(self.store, _index("closed" if closed else "open", who.app_id), paging):
                packed = self.store.call("HMGET", REPORTS, *(member[TIME_DIGITS:] for member in members))
                for member, each in zip(members, packed, strict=True):
                    if each:
                        yield member, self.shown(unpacked(Report, each))

        return whole_page(found(), paging)

    def shown(self, report: Report) -> Json:
        people = filter(None, (report.reporter_id, report.player_id, report.staff_id))
        names = names_of(self.players.accounts, people)
        closing = {name: getattr(report, name) for name in ("outcome", "note", "staff_id", "closed_ms")}
        return {
            "id": report.id,
            "status": "open" if report.closed_ms is None else "closed",
            "player_id": report.player_id,
            "player_name": names[report.player_id],
            "reported_name": report.reported_name if names[report.player_id] else None,
            "reporter_id": report.reporter_id,
            "reporter_name": names[report.reporter_id],
            "game_id": report.game_id,
            # An erased player's words are hidden at once, and deleted by a worker.
            "reason": report.reason if names[report.reporter_id] else "",
            "created_ms": report.created_ms,
            "closing": {**closing, "staff_name": names[report.staff_id]} if report.staff_id else None,
        }

    def erase_words_of(self, player_id: str) -> None:
        """Erases the reasons that a player gave, and their name from the reports about them."""
        for report_id in self._ids("by", player_id):
            while (found := self._read(report_id))[0].reason:
                self.put(found[0]._replace(reason=""), found[1])
        for report_id in self._ids("about", player_id):
            while (found := self._read(report_id))[0].reported_name:
                self.put(found[0]._replace(reported_name=None), found[1])

    def every(self) -> Iterator[tuple[str, bytes]]:
        """Lists every report by id, as stored, some perhaps twice."""
        cursor = None
        while cursor != b"0":
            cursor, found = self.store.call("HSCAN", REPORTS, cursor or 0, "COUNT", 1_000)
            yield from pairs(found).items()

    def put(self, report: Report, was: bytes = b"") -> None:
        """Stores a report and its places in the queues, unless what is stored is no longer `was`."""
        member, is_open = by_time(report.created_ms, report.id), report.closed_ms is None
        owners = {None, report.app_id}
        waiting = [_index("open-by", report.reporter_id), *(_index("open", each) for each in owners)]
        listed = waiting if is_open else [_index("closed", each) for each in owners]
        people = _index("by", report.reporter_id), _index("about", report.player_id)
        writes: list[Write] = [["HSET", REPORTS, report.id, orjson.dumps(report._asdict()).decode()]]
        writes += [["ZREM", index, member] for index in waiting]
        writes += [["ZADD", index, "0", member] for index in (*listed, *people)]
        write_if(self.store, [field_is(REPORTS, report.id, was)], writes)

    def _ids(self, index: str, player_id: str) -> list[str]:
        return [
            each[TIME_DIGITS:].decode() for each in self.store.call("ZRANGE", _index(index, player_id), 0, -1)
        ]

    def _read(self, report_id: str) -> tuple[Report, bytes]:
        if (packed := self.store.call("HGET", REPORTS, report_id)) is None:
            raise _no_such_report()
        return unpacked(Report, packed), packed


def _no_such_report() -> Refusal:
    return Refusal(Code.NOT_FOUND, "There is no such report.")


def _index(name: str, owner_id: str | None) -> str:
    return f"{REPORTS}:{name}:{owner_id or ''}"
