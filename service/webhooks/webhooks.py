"""The addresses at which an app wants to hear of its games."""

from enum import StrEnum
from typing import NamedTuple

import orjson

from ninelives.events.store.bounded_hash import FieldSet, delete_field, set_field, unpacked
from ninelives.events.store.client import Store, pairs

MAX_WEBHOOKS = 5


class Topic(StrEnum):
    SEAT_MUST_ACT = "seat.must_act"
    GAME_OVER = "game.over"


class Webhook(NamedTuple):
    id: str
    url: str
    events: list[str]
    # Kept as it is, since every delivery is signed with it.
    secret: str
    created_ms: int


class Webhooks:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, app_id: str, webhook: Webhook) -> FieldSet:
        packed = orjson.dumps(webhook._asdict())
        return set_field(self._store, _key(app_id), webhook.id, packed, MAX_WEBHOOKS, must_exist=False)

    def remove(self, app_id: str, webhook_id: str) -> None:
        delete_field(self._store, _key(app_id), webhook_id)

    def of(self, app_id: str) -> dict[str, Webhook]:
        stored = pairs(self._store.call("HGETALL", _key(app_id)))
        return {webhook_id: unpacked(Webhook, packed) for webhook_id, packed in stored.items()}

    def rest(self, webhook_id: str, for_ms: int) -> None:
        self._store.call("SET", _rest_key(webhook_id), "", "PX", for_ms)

    def rest_left_ms(self, webhook_id: str) -> int:
        return max(int(self._store.call("PTTL", _rest_key(webhook_id))), 0)


def _rest_key(webhook_id: str) -> str:
    return f"nl:webhook-rest:{{{webhook_id}}}"


def _key(app_id: str) -> str:
    return f"nl:webhooks:{{{app_id}}}"
