"""The query strings of requests."""

import re
from typing import Any

from marshmallow import EXCLUDE, ValidationError, fields, validate

from ninelives.projections.state import OVER, Status
from ninelives.projections.stored.standings import Order
from ninelives.service.api.schemas.request_fields import MAX_INT32, MAX_SAFE, Request, between, matching
from ninelives.service.leagues.tournaments.rules import MAX_ROUNDS
from ninelives.service.rules.stakes import LABEL, LABEL_WORDS

MAX_WAIT_MS = 30_000
MIN_HEARTBEAT_MS = 1_000
DEFAULT_PAGE, MAX_PAGE = 20, 100


class QueryInt(fields.Integer):
    """Digits alone, and not "+1", "1_0" or "1.0"."""

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> int:
        if not re.fullmatch(r"[0-9]{1,16}", value):
            raise ValidationError("Must be a whole number.")
        return int(value)


def _number(least: int, most: int, description: str, default: int | None = None) -> QueryInt:
    metadata = {"description": description} | ({"format": "int64"} if most > MAX_INT32 else {})
    defaults: dict[str, Any] = {} if default is None else {"load_default": default}
    return QueryInt(validate=between(least, most), metadata=metadata, **defaults)


def _word(values: list[str], description: str, **options: Any) -> fields.String:
    return fields.String(validate=validate.OneOf(values), metadata={"description": description}, **options)


def _matching(pattern: str, what: str, description: str) -> fields.String:
    return fields.String(validate=matching(pattern, what), metadata={"description": description})


def _switch(description: str, **options: Any) -> fields.Boolean:
    return fields.Boolean(metadata={"description": description}, **options)


class Statuses(fields.String):
    """One or more, with commas between."""

    def __init__(self, allowed: list[Status], description: str) -> None:
        self._allowed = allowed
        super().__init__(
            metadata={"description": f"{description} Any of {', '.join(allowed)}, with commas between."}
        )

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        names = [name.strip() for name in value.split(",")]
        if not set(names) <= set(self._allowed):
            raise ValidationError(f"Must be any of {', '.join(self._allowed)}, with commas between.")
        return tuple(map(Status, names))


class Whose(Request):
    seat = _number(
        0, MAX_INT32, "See the game as this seat. Another's needs a game that is over, or a live staff key."
    )
    reveal = _word(["all"], "See every hand and the draw pile, under the same rule as another's `seat`.")


class ViewQuery(Whose):
    at = _number(1, MAX_SAFE, "The view after this event, rounded up to the end of its append.")


class Cursor(Request):
    after = _number(0, MAX_SAFE, "The last event that the client has.", default=0)
    after_hash = _matching(
        "^[0-9a-f]{64}$",
        "an event's hash",
        "That event's hash, to be told `history_changed` if it was replaced.",
    )


class EventsQuery(Cursor, Whose):
    wait_ms = _number(0, MAX_WAIT_MS, "With nothing new, wait this long for an event.", default=0)


class AnyStreamQuery(Request):
    class Meta:
        # Stand-ins for EventSource add parameters of their own.
        unknown = EXCLUDE

    ticket = fields.String(metadata={"description": "In place of the Authorization header, for a browser."})
    compress = _switch("With `Accept-Encoding: gzip`: one gzip stream, flushed after each event.")
    heartbeat_ms = _number(
        MIN_HEARTBEAT_MS, MAX_SAFE, "The longest silence. More than the server's own is taken as that."
    )


class StreamQuery(Cursor, AnyStreamQuery):
    class Meta(AnyStreamQuery.Meta):
        pass

    presence = _switch("Add a `presence` event now and at each change.")


class PlayerStreamQuery(AnyStreamQuery):
    after = _matching(
        r"^[0-9]{1,16}-[0-9]{1,16}$",
        "the id of an event of this stream",
        "The last `id` that the client has.",
    )


class ReadinessQuery(Request):
    class Meta:
        # Load balancers add parameters of their own.
        unknown = EXCLUDE

    writable = _switch("Be unready, too, while Redis refuses writes.")


class PageQuery(Request):
    cursor = _matching(r"^[0-9a-z.]{1,80}$", "a page's next_cursor", "The `next_cursor` of the page before.")
    limit = _number(1, MAX_PAGE, "The most items to give.", default=DEFAULT_PAGE)


class _Period(Request):
    label = _matching(LABEL.pattern, LABEL_WORDS, "Only games that their app gave this label.")
    since_ms = _number(
        0, MAX_SAFE, "Only games that ended (or, if not over, were created) at this time or later."
    )
    until_ms = _number(0, MAX_SAFE, "Only games from before this time.")


class StandingsQuery(_Period, PageQuery):
    order = _word(
        [str(each) for each in Order], "By most wins, or by most games played.", load_default="wins"
    )


class DisputesQuery(PageQuery):
    status = _word(["open", "ruled"], "Which disputes to list.", load_default="open")


class GameDisputesQuery(Request):
    with_staff = _switch(
        "False leaves out those that referees opened, which have no complainant.", load_default=True
    )


class AllDisputesQuery(DisputesQuery, GameDisputesQuery):
    pass


class GamesFilter(_Period):
    player_id = _matching("^[0-9a-z]{1,64}$", "a player's id", "Only this player's games.")


class GamesQuery(GamesFilter, PageQuery):
    status = Statuses(list(Status), "All by default.")


class RecordsQuery(GamesFilter):
    status = Statuses([status for status in Status if status in OVER], "Both by default.")


class ReportsQuery(PageQuery):
    status = _word(["open", "closed"], "Which reports to list.", load_default="open")


class TournamentQuery(Request):
    round = _number(1, MAX_ROUNDS, "Show this round's tables.")


class TournamentsQuery(PageQuery):
    mine = _switch("Those that I organise or have entered.")
