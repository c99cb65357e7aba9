"""Sending the outbox's messages, and trying again with backoff."""

import threading
import time
from dataclasses import dataclass
from typing import NamedTuple

import orjson

from ninelives.events.codec import TooNew
from ninelives.events.store import keys
from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.meta import Meta
from ninelives.events.store.node import Command
from ninelives.events.store.schedule import Schedule
from ninelives.events.store.stored_game import MISSHAPEN
from ninelives.events.store.write_if import write_if
from ninelives.service import metrics
from ninelives.service.games.projecting import Projector
from ninelives.service.live.presence import Presence
from ninelives.service.logs import log
from ninelives.service.settings import Settings
from ninelives.service.webhooks import receivers
from ninelives.service.webhooks.conditions import next_due_ms
from ninelives.service.webhooks.failures import Failure, report
from ninelives.service.webhooks.outbox import Message, due_key, message_from, outbox_key
from ninelives.service.webhooks.webhooks import ALL, GONE, Webhook, Webhooks

FIRST_RETRY_MS = 1_000
LONGEST_RETRY_MS = 3_600_000
GIVE_UP_MS = 3 * 24 * 3_600_000
# A receiver that hangs holds up its whole batch, so it then gets nothing for this many timeouts.
REST_TIMEOUTS = 4
COPY_WAIT_MS = 5_000


class _Again(NamedTuple):
    message: Message
    at_ms: int


@dataclass
class Deliveries:
    store: Store
    meta: Meta
    webhooks: Webhooks
    schedule: Schedule
    clock: Clock
    settings: Settings
    projector: Projector
    presence: Presence

    @property
    def longest_ms(self) -> int:
        """The time that an attempt may take: to connect, and then to be answered."""
        return 2 * self.settings.webhook_timeout_ms + 1_000

    def deliver_all(self, message_ids: list[str]) -> None:
        """Sends them all at once, so that receivers that hang cost the batch one timeout."""

        def one(message_id: str) -> None:
            try:
                self.deliver(message_id)
            except Unavailable as error:
                log.warning("unavailable", cause=str(error))
            except Exception as error:
                report(Failure.ERROR, message_id=message_id, exc_info=error)

        threads = [threading.Thread(target=one, args=(each,), daemon=True) for each in message_ids]
        for thread in threads:
            thread.start()
        until_s = time.monotonic() + self.longest_ms / 1_000
        for thread in threads:
            thread.join(max(until_s - time.monotonic(), 0))

    def deliver(self, message_id: str) -> None:
        """Makes one attempt. If it dies part way, its lease runs out and the message is sent again."""
        partition = keys.partition_of(message_id)
        packed = self.store.call("HGET", outbox_key(partition), message_id)
        message = message_from(packed) if packed else None
        if packed and not message:
            report(Failure.UNREADABLE, message_id=message_id)
        outbox, due = outbox_key(partition), due_key(partition)
        writes: list[Command] = [("HDEL", outbox, message_id), ("ZREM", due, message_id)]
        conditions = []
        if again := message and self._settle(message_id, message):
            kept = orjson.dumps(again.message._asdict())
            writes = [("HSET", outbox, message_id, kept), ("ZADD", due, again.at_ms, message_id)]
            # Another attempt may have delivered it meanwhile.
            conditions = [(("HEXISTS", outbox, message_id), 1)]
        write_if(self.store, conditions, writes, derived=True)

    def _settle(self, message_id: str, message: Message) -> _Again | None:
        """Sends the message if it should be. Gives when to try again, or None if it is done with."""
        if self.meta.is_copy():
            # The original may be sending its own. This is no attempt, so it waits for as long as it takes.
            return _Again(message, self.clock.now_ms() + COPY_WAIT_MS)
        stored = self.webhooks.stored(message.app_id)
        if {message.webhook_id, ALL} & set(stored.unreadable):
            # It is kept, since an operator may mend the webhook.
            report(Failure.UNREADABLE, app_id=message.app_id, webhook_id=message.webhook_id)
            return self._retry(message_id, message, 0)
        webhook = stored.webhooks.get(message.webhook_id)
        if webhook is None or webhook.disabled_reason:
            return None
        return self._attempt(webhook, message_id, message)

    def _attempt(self, webhook: Webhook, message_id: str, message: Message) -> _Again | None:
        if rest_ms := self.webhooks.rest_left_ms(webhook.id):
            return self._retry(message_id, message, rest_ms)
        now_ms = self.clock.now_ms()
        try:
            due_ms = next_due_ms(webhook, message.body, now_ms, self.projector, self.presence)
        except TooNew:
            return self._retry(message_id, message, 0)
        except MISSHAPEN:
            report(Failure.UNREADABLE, message_id=message_id)
            return None
        if due_ms is None:
            return None
        if due_ms > now_ms:
            return _Again(message._replace(made_ms=due_ms), due_ms)
        if (missed := receivers.post(webhook, message_id, message.body, self.settings)) is None:
            metrics.WEBHOOK_DELIVERIES.inc()
            return None
        report(missed.reason, webhook_id=webhook.id, message_id=message_id, failure=missed.words)
        if missed.reason is Failure.GONE:
            self.webhooks.disable(message.app_id, webhook, GONE, self.clock.now_ms())
            return None
        hung = missed.reason is Failure.TIMEOUT
        if rest_ms := REST_TIMEOUTS * self.settings.webhook_timeout_ms if hung else missed.retry_after_ms:
            self.webhooks.rest(webhook.id, rest_ms)
        return self._retry(message_id, message, rest_ms)

    def _retry(self, message_id: str, message: Message, least_wait_ms: int) -> _Again | None:
        now_ms = self.clock.now_ms()
        if now_ms - message.made_ms > GIVE_UP_MS:
            report(Failure.GIVEN_UP, webhook_id=message.webhook_id, message_id=message_id)
            return None
        backoff_ms = min(FIRST_RETRY_MS << min(message.attempts, 32), LONGEST_RETRY_MS)
        return _Again(
            message._replace(attempts=message.attempts + 1), now_ms + max(backoff_ms, least_wait_ms)
        )
