"""The addresses at which an app wants to hear of its games."""

from enum import StrEnum
from typing import NamedTuple

import msgspec
import orjson

from ninelives.events.store.bounded_hash import FieldSet, delete_field, set_field, unpacked
from ninelives.events.store.client import BadKey, Store
from ninelives.events.store.stored_game import MISSHAPEN
from ninelives.service.webhooks.failures import Failure, report

MAX_WEBHOOKS = 5
# Why a webhook is switched off: its receiver answered 410.
GONE = "gone"
ALL = "*"


class Topic(StrEnum):
    SEAT_MUST_ACT = "seat.must_act"
    GAME_OVER = "game.over"
    PLAYER_SEATED = "player.seated"
    SEAT_MUST_BE_READY = "seat.must_be_ready"
    GAME_STARTED = "game.started"
    REMATCH_OFFERED = "rematch.offered"
    DISPUTE_OPENED = "dispute.opened"
    DISPUTE_RULED = "dispute.ruled"
    TOURNAMENT_PLAYER_ENTERED = "tournament.player_entered"
    TOURNAMENT_PLAYER_WITHDREW = "tournament.player_withdrew"
    TOURNAMENT_ROUND_OPENED = "tournament.round_opened"
    TOURNAMENT_ROUND_CLOSED = "tournament.round_closed"
    TOURNAMENT_CORRECTED = "tournament.corrected"
    TOURNAMENT_FINISHED = "tournament.finished"
    TOURNAMENT_CANCELLED = "tournament.cancelled"
    TOURNAMENT_CHANGED = "tournament.changed"
    TOURNAMENT_DISPUTE = "tournament.dispute"
    REPORT_OPENED = "report.opened"


# A receiver gets any other type only if it names it.
DEFAULT_TOPICS = (Topic.SEAT_MUST_ACT, Topic.GAME_OVER)
# Those that say that a seat is waited for.
WAITS = (Topic.SEAT_MUST_ACT, Topic.SEAT_MUST_BE_READY)


class Webhook(NamedTuple):
    id: str
    url: str
    events: list[str]
    # Kept as it is, since every delivery is signed with it.
    secret: str
    created_ms: int
    disabled_ms: int | None = None
    disabled_reason: str | None = None
    # These three narrow the messages of WAITS.
    prompt_kinds: list[str] | None = None
    unanswered_after_ms: int | None = None
    when_disconnected: bool | None = None


class Stored(NamedTuple):
    webhooks: dict[str, Webhook]
    # The ids of those that were changed in Redis, or ALL.
    unreadable: list[str]


class Webhooks:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, app_id: str, webhook: Webhook) -> FieldSet:
        packed = orjson.dumps(webhook._asdict())
        return set_field(self._store, _key(app_id), webhook.id, packed, MAX_WEBHOOKS, must_exist=False)

    def remove(self, app_id: str, webhook_id: str) -> None:
        delete_field(self._store, _key(app_id), webhook_id)

    def of(self, app_id: str) -> dict[str, Webhook]:
        """Gives those that can be read, and reports the others."""
        found = self.stored(app_id)
        for webhook_id in found.unreadable:
            report(Failure.UNREADABLE, app_id=app_id, webhook_id=webhook_id)
        return found.webhooks

    def stored(self, app_id: str) -> Stored:
        try:
            reply = self._store.call("HGETALL", _key(app_id))
        except BadKey:
            return Stored({}, [ALL])
        found = Stored({}, [])
        for field, packed in zip(reply[::2], reply[1::2], strict=True):
            webhook_id = field.decode(errors="replace")
            try:
                # Checked now, or a field would fail later, in work that the app's other webhooks share.
                found.webhooks[webhook_id] = msgspec.convert(tuple(unpacked(Webhook, packed)), Webhook)
            except MISSHAPEN:
                found.unreadable.append(webhook_id)
        return found

    def disable(self, app_id: str, webhook: Webhook, reason: str, now_ms: int) -> None:
        self.add(app_id, webhook._replace(disabled_ms=now_ms, disabled_reason=reason))

    def rest(self, webhook_id: str, for_ms: int) -> None:
        """Holds back a webhook's messages. It never shortens a rest."""
        key = _rest_key(webhook_id)
        self._store.batch([("SET", key, "", "NX", "PX", for_ms), ("PEXPIRE", key, for_ms, "GT")])

    def rest_left_ms(self, webhook_id: str) -> int:
        return max(int(self._store.call("PTTL", _rest_key(webhook_id))), 0)


def _rest_key(webhook_id: str) -> str:
    return f"nl:webhook-rest:{{{webhook_id}}}"


def _key(app_id: str) -> str:
    return f"nl:webhooks:{{{app_id}}}"
