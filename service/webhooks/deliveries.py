"""Sending the outbox's messages, and trying again with backoff."""

import threading
import time
from dataclasses import dataclass

import orjson

from ninelives.events.store import keys
from ninelives.events.store.bounded_hash import unpacked
from ninelives.events.store.client import Script, Store
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.schedule import Schedule
from ninelives.service.logs import log
from ninelives.service.settings import Settings
from ninelives.service.webhooks import receivers
from ninelives.service.webhooks.outbox import Message, due_key, outbox_key
from ninelives.service.webhooks.webhooks import Webhook, Webhooks

FIRST_RETRY_MS = 1_000
LONGEST_RETRY_MS = 3_600_000
GIVE_UP_MS = 3 * 24 * 3_600_000
# A receiver that hangs holds up its whole batch, so it then gets nothing for this many timeouts.
REST_TIMEOUTS = 4
_RECORD_ATTEMPT = Script(__package__, "record_attempt")


@dataclass
class Deliveries:
    store: Store
    webhooks: Webhooks
    schedule: Schedule
    clock: Clock
    settings: Settings

    @property
    def longest_ms(self) -> int:
        """To connect, and then to be answered."""
        return 2 * self.settings.webhook_timeout_ms + 1_000

    def deliver_all(self, message_ids: list[str]) -> None:
        """All at once, so that a receiver that hangs costs the batch one timeout and not one each."""

        def one(message_id: str) -> None:
            try:
                self.deliver(message_id)
            except Unavailable as error:
                log.warning("unavailable", cause=str(error))
            except Exception as error:
                log.error("webhook_error", message_id=message_id, exc_info=error)

        threads = [threading.Thread(target=one, args=(each,), daemon=True) for each in message_ids]
        for thread in threads:
            thread.start()
        until_s = time.monotonic() + self.longest_ms / 1_000
        for thread in threads:
            thread.join(max(until_s - time.monotonic(), 0))

    def deliver(self, message_id: str) -> None:
        """One attempt. If it dies part way, its lease runs out and the message is sent again."""
        partition = keys.partition_of(message_id)
        packed = self.store.call("HGET", outbox_key(partition), message_id)
        message = unpacked(Message, packed) if packed else None
        webhook = message and self.webhooks.of(message.app_id).get(message.webhook_id)
        kept, next_ms = b"", 0
        if message and webhook and (least_wait_ms := self._attempt(webhook, message_id, message)) is not None:
            now_ms = self.clock.now_ms()
            if now_ms - message.made_ms > GIVE_UP_MS:
                log.warning("webhook_given_up", webhook_id=webhook.id, message_id=message_id)
            else:
                kept = orjson.dumps(message._replace(attempts=message.attempts + 1)._asdict())
                next_ms = now_ms + max(
                    min(FIRST_RETRY_MS * 2**message.attempts, LONGEST_RETRY_MS), least_wait_ms
                )
        self.store.call(
            *_RECORD_ATTEMPT([outbox_key(partition), due_key(partition)], message_id, kept, next_ms)
        )

    def _attempt(self, webhook: Webhook, message_id: str, message: Message) -> int | None:
        """None if the receiver took the message. Otherwise the least time to wait before the next attempt."""
        if rest_ms := self.webhooks.rest_left_ms(webhook.id):
            return rest_ms
        if (failure := receivers.post(webhook, message_id, message.body, self.settings)) is None:
            return None
        if failure == receivers.TIMEOUT:
            rest_ms = REST_TIMEOUTS * self.settings.webhook_timeout_ms
            self.webhooks.rest(webhook.id, rest_ms)
        log.warning("webhook_failed", webhook_id=webhook.id, message_id=message_id, failure=failure)
        return rest_ms
