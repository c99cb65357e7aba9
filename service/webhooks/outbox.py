"""Webhook messages: made from the feeds, and kept until their receiver has taken them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import orjson

from ninelives.events.codec import TooNew
from ninelives.events.store import keys
from ninelives.events.store.bounded_hash import unpacked
from ninelives.events.store.client import Arg, Script, Store
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.feeds import START, Feeds, Line, order_of
from ninelives.events.store.meta import Meta
from ninelives.events.store.stored_game import MISSHAPEN
from ninelives.projections.summary import unpack_facts
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.games.projecting import Projector
from ninelives.service.webhooks.conditions import first_due_ms
from ninelives.service.webhooks.failures import Failure, report
from ninelives.service.webhooks.news import Item, News
from ninelives.service.webhooks.webhooks import Webhook, Webhooks

_LINES_EACH = 200
_ADD_MESSAGES = Script(__package__, "add_messages")


class Message(NamedTuple):
    app_id: str
    webhook_id: str
    body: str
    # When it was first due, from which its retries are counted.
    made_ms: int
    attempts: int = 0


def message_from(packed: bytes) -> Message | None:
    """None if it was changed in Redis."""
    try:
        message = unpacked(Message, packed)
    except MISSHAPEN:
        return None
    return message if tuple(map(type, message)) == (str, str, str, int, int) else None


def due_key(partition: int) -> str:
    return f"nl:{{p{partition}}}:outbox-due"


@dataclass
class Outbox:
    store: Store
    meta: Meta
    webhooks: Webhooks
    accounts: Accounts
    projector: Projector
    clock: Clock

    def checkpoints(self) -> dict[int, str]:
        found = self.store.batch(
            [("MGET", _checkpoint_key(each)) for each in self.meta.partitions], partial=True
        )
        return {
            each: (reply[0] or START.encode()).decode()
            for each, reply in zip(self.meta.partitions, found, strict=True)
            if reply
        }

    def fill(self) -> int:
        """Turn one batch of the feeds into messages. Gives the number of lines read."""
        reached, now_ms = self.checkpoints(), self.clock.now_ms()
        lines = Feeds(self.store).after(reached, _LINES_EACH)
        webhooks_of, commands, stalled = cache(self.webhooks.of), [], None
        for partition, group in groupby(lines, key=attrgetter("partition")):
            parts: list[Arg] = []
            position = reached[partition]
            try:
                for line in group:
                    for message_id, message in self._messages(line, webhooks_of, now_ms).items():
                        parts += [message_id, orjson.dumps(message._asdict()), message.made_ms]
                    position = line.position
            except Unavailable as error:
                # This partition goes on from that line next time. The others need not wait for it.
                stalled = error
            where = [_checkpoint_key(partition), outbox_key(partition), due_key(partition)]
            commands.append(_ADD_MESSAGES(where, reached[partition], position, *parts))
        self.store.batch(commands, partial=True)
        if stalled:
            raise stalled
        return len(lines)

    def pending(self) -> Iterator[tuple[str, Message | None]]:
        """Every message that is yet to be delivered, by id, some perhaps twice. None if it cannot be read.

        The feeds come before the outbox, so a message that moves from one to the other is not missed.
        """
        feeds, webhooks_of = Feeds(self.store), cache(self.webhooks.of)
        for partition, end in feeds.ends(self.meta.partitions).items():
            position = (self.store.call("GET", _checkpoint_key(partition)) or START.encode()).decode()
            while order_of(position) < order_of(end) and (
                lines := feeds.after({partition: position}, _LINES_EACH)
            ):
                for line in lines:
                    yield from self._messages(line, webhooks_of, self.clock.now_ms()).items()
                position = lines[-1].position
            cursor = None
            while cursor != b"0":
                cursor, found = self.store.call("HSCAN", outbox_key(partition), cursor or 0, "COUNT", 1_000)
                for message_id, packed in zip(found[::2], found[1::2], strict=True):
                    yield message_id.decode(errors="replace"), message_from(packed)

    def send(self, app_id: str, items: Sequence[Item]) -> None:
        """For news that is in no feed. Each id begins as a game's does, and so names a partition."""
        now_ms = self.clock.now_ms()
        for webhook in self.webhooks.of(app_id).values() if items else ():
            for item in items:
                if item.topic in webhook.events and not webhook.disabled_reason:
                    self.put_back(f"{item.id}_{webhook.id}", Message(app_id, webhook.id, item.body, now_ms))

    def put_back(self, message_id: str, message: Message) -> None:
        """It is looked at without delay."""
        partition = keys.partition_of(message_id)
        if partition not in self.meta.partitions:
            self.meta.refresh(at_least=partition + 1)
        self.store.write("HSET", outbox_key(partition), message_id, orjson.dumps(message._asdict()))
        self.store.write("ZADD", due_key(partition), self.clock.now_ms(), message_id)

    def _messages(
        self, line: Line, webhooks_of: Callable[[str], dict[str, Webhook]], now_ms: int
    ) -> dict[str, Message]:
        """By id. A line that cannot be understood is reported, and makes none."""
        try:
            facts = unpack_facts(line.facts)
            if facts is None and (facts := self.projector.facts_from_log(line.game_id)):
                facts = facts._replace(disputes=[])
            if not facts or not (app_id := facts.summary.app_id):
                return {}
            webhooks = [each for each in webhooks_of(app_id).values() if not each.disabled_reason]
            wanted = {topic for webhook in webhooks for topic in webhook.events}
            items = News(self.accounts, self.projector).of(line.game_id, facts, wanted) if wanted else ()
            return {
                f"{item.id}_{webhook.id}": Message(app_id, webhook.id, item.body, due_ms)
                for item in items
                for webhook in webhooks
                if (due_ms := first_due_ms(webhook, item, now_ms)) is not None
            }
        except Unavailable:
            raise
        except TooNew as error:
            raise Unavailable("a later release wrote this line, and its worker must read it") from error
        except Exception as error:
            report(Failure.UNREADABLE, game_id=line.game_id[:100], position=line.position, exc_info=error)
            return {}


def _checkpoint_key(partition: int) -> str:
    return f"nl:{{p{partition}}}:outbox-checkpoint"


def outbox_key(partition: int) -> str:
    return f"nl:{{p{partition}}}:outbox"
