"""Webhook messages: made from the feeds, and kept until their receiver has taken them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import msgspec
import orjson

from ninelives.events.codec import TooNew
from ninelives.events.store import keys
from ninelives.events.store.bounded_hash import unpacked
from ninelives.events.store.client import Arg, Script, Store
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.feeds import START, FeedCursor, FeedEntry, Feeds, order_of
from ninelives.events.store.meta import Meta
from ninelives.events.store.stored_game import MISSHAPEN
from ninelives.projections.feed_payload import FeedPayload
from ninelives.projections.stored.consumer import Batch, FeedConsumer
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.games.projecting import Projector
from ninelives.service.webhooks.conditions import first_due_ms
from ninelives.service.webhooks.failures import Failure, report
from ninelives.service.webhooks.news import Item, News
from ninelives.service.webhooks.webhooks import Webhook, Webhooks

_ADD_MESSAGES = Script(__package__, "add_messages")


class Message(NamedTuple):
    app_id: str
    webhook_id: str
    body: str
    # When it was first due, from which its retries are counted.
    made_ms: int
    attempts: int = 0


def message_from(packed: bytes) -> Message | None:
    """Reads a stored message. Gives None if it was changed in Redis."""
    try:
        return msgspec.convert(tuple(unpacked(Message, packed)), Message)
    except MISSHAPEN:
        return None


def due_key(partition: int) -> str:
    return f"nl:{{p{partition}}}:outbox-due"


@dataclass
class Outbox:
    """A subscriber of the feeds."""

    store: Store
    meta: Meta
    webhooks: Webhooks
    accounts: Accounts
    projector: Projector
    clock: Clock

    def checkpoints(self, partitions: range) -> dict[int, str]:
        found = self.store.batch([("MGET", _checkpoint_key(each)) for each in partitions], partial=True)
        return {
            each: (reply[0] or START.encode()).decode()
            for each, reply in zip(partitions, found, strict=True)
            if reply
        }

    def save(self, batches: Sequence[Batch]) -> None:
        webhooks_of, now_ms, commands, stalled = cache(self.webhooks.of), self.clock.now_ms(), [], None
        for (partition, start), entries, _ in batches:
            parts: list[Arg] = []
            position = start
            try:
                for entry, payload in entries:
                    for message_id, message in self._messages(entry, payload, webhooks_of, now_ms).items():
                        parts += [message_id, orjson.dumps(message._asdict()), message.made_ms]
                    position = entry.position
            except Unavailable as error:
                # This partition goes on from that entry next time. The others need not wait for it.
                stalled = error
            where = [_checkpoint_key(partition), outbox_key(partition), due_key(partition)]
            commands.append(_ADD_MESSAGES(where, start, position, *parts))
        self.store.batch(commands, partial=True)
        if stalled:
            raise stalled

    def pending(self) -> Iterator[tuple[str, Message | None]]:
        """Lists the undelivered messages by id, some perhaps twice. One that cannot be read is None.

        The feeds come before the outbox, so a message that moves from one to the other is not missed.
        """
        feeds, webhooks_of = FeedConsumer(self.store, self.meta), cache(self.webhooks.of)
        for partition, end in Feeds(self.store).ends(self.meta.partitions).items():
            position = (self.store.call("GET", _checkpoint_key(partition)) or START.encode()).decode()
            at = FeedCursor(partition, position)
            while order_of(at.position) < order_of(end) and (batch := feeds.read({at}).get(at)):
                for entry, payload in batch.entries:
                    yield from self._messages(entry, payload, webhooks_of, self.clock.now_ms()).items()
                at = FeedCursor(partition, batch.end)
            cursor = None
            while cursor != b"0":
                cursor, found = self.store.call("HSCAN", outbox_key(partition), cursor or 0, "COUNT", 1_000)
                for message_id, packed in zip(found[::2], found[1::2], strict=True):
                    yield message_id.decode(errors="replace"), message_from(packed)

    def send(self, app_id: str, items: Sequence[Item]) -> None:
        """Adds messages for news that is in no feed. Each id names a partition, as a game's does."""
        now_ms = self.clock.now_ms()
        for webhook in self.webhooks.of(app_id).values() if items else ():
            for item in items:
                if item.topic in webhook.events and not webhook.disabled_reason:
                    self.put_back(f"{item.id}_{webhook.id}", Message(app_id, webhook.id, item.body, now_ms))

    def put_back(self, message_id: str, message: Message) -> None:
        """Adds a message to the outbox, due at once."""
        partition = keys.partition_of(message_id)
        if partition not in self.meta.partitions:
            self.meta.refresh(at_least=partition + 1)
        self.store.write("HSET", outbox_key(partition), message_id, orjson.dumps(message._asdict()))
        self.store.write("ZADD", due_key(partition), self.clock.now_ms(), message_id)

    def _messages(
        self,
        entry: FeedEntry,
        payload: FeedPayload | None,
        webhooks_of: Callable[[str], dict[str, Webhook]],
        now_ms: int,
    ) -> dict[str, Message]:
        """Gives an entry's messages, by id. One that cannot be understood is reported, and makes none."""
        if entry.payload is None:
            return {}
        try:
            if payload is None and (payload := self.projector.payload_from_log(entry.game_id)):
                payload = payload._replace(disputes=[])
            if not payload or not (app_id := payload.summary.app_id):
                return {}
            webhooks = [each for each in webhooks_of(app_id).values() if not each.disabled_reason]
            wanted = {topic for webhook in webhooks for topic in webhook.events}
            items = News(self.accounts, self.projector).of(entry.game_id, payload, wanted) if wanted else ()
            return {
                f"{item.id}_{webhook.id}": Message(app_id, webhook.id, item.body, due_ms)
                for item in items
                for webhook in webhooks
                if (due_ms := first_due_ms(webhook, item, now_ms)) is not None
            }
        except Unavailable:
            raise
        except TooNew as error:
            raise Unavailable("a later release wrote this entry, and its worker must read it") from error
        except Exception as error:
            report(Failure.UNREADABLE, game_id=entry.game_id[:100], position=entry.position, exc_info=error)
            return {}


def _checkpoint_key(partition: int) -> str:
    return f"nl:{{p{partition}}}:outbox-checkpoint"


def outbox_key(partition: int) -> str:
    return f"nl:{{p{partition}}}:outbox"
