"""Webhook messages: made from the feeds, and kept until their receiver has taken them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from itertools import groupby
from typing import NamedTuple

import orjson

from ninelives.events.chain import Json
from ninelives.events.store.client import Script, Store
from ninelives.events.store.clock import Clock
from ninelives.events.store.feeds import START, Feeds
from ninelives.events.store.meta import Meta
from ninelives.projections.summary import Summary, unpack_facts
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.games.projecting import Projector
from ninelives.service.webhooks.webhooks import Topic, Webhooks

_LINES_EACH = 200
_ADD_MESSAGES = Script(__package__, "add_messages")


class Message(NamedTuple):
    app_id: str
    webhook_id: str
    body: str
    made_ms: int
    attempts: int = 0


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
        webhooks_of = cache(self.webhooks.of)
        commands = []
        for partition, group in groupby(lines, key=lambda line: line.partition):
            parts: list[str | bytes] = []
            for line in group:
                facts = unpack_facts(line.facts) or self.projector.facts_from_log(line.game_id)
                # A line with disputes comes from the annex: nothing has happened in the game itself.
                if facts and (app_id := facts.summary.app_id) and not facts.disputes:
                    for name, topic, body in self._news(line.game_id, facts.summary):
                        for webhook in webhooks_of(app_id).values():
                            if topic in webhook.events:
                                message = Message(app_id, webhook.id, body, now_ms)
                                parts += [f"{name}_{webhook.id}", orjson.dumps(message._asdict())]
            where = [_checkpoint_key(partition), outbox_key(partition), due_key(partition)]
            commands.append(_ADD_MESSAGES(where, reached[partition], line.position, now_ms, *parts))
        self.store.batch(commands, partial=True)
        return len(lines)

    def _news(self, game_id: str, summary: Summary) -> Iterator[tuple[str, Topic, str]]:
        """Each message's name, topic and body. A summary holds no secret, so neither does a message."""
        must_act = summary.waiting_for if summary.prompt and summary.prompt[3] else []
        if not must_act and not summary.over:
            return
        accounts = self.accounts.many(summary.humans.values())
        players = {
            seat: {
                "seat": seat,
                "player_id": player_id,
                "external_id": (each := accounts[player_id]) and each.external_id,
            }
            for seat, player_id in summary.humans.items()
        }

        def news(name: str, topic: Topic, data: Json) -> tuple[str, Topic, str]:
            timestamp = datetime.fromtimestamp(summary.updated_ms / 1_000, UTC).isoformat(
                timespec="milliseconds"
            )
            body = {
                "type": topic,
                "timestamp": timestamp,
                "data": {"game_id": game_id, "version": summary.version, **data},
            }
            return f"{game_id}_{summary.version}_{name}", topic, orjson.dumps(body).decode()

        if summary.over:
            yield news(
                "over",
                Topic.GAME_OVER,
                {"status": summary.status, "winner": summary.winner, "players": list(players.values())},
            )
        elif summary.prompt:
            prompt, kind, deadline_ms, _ = summary.prompt
            for seat in must_act:
                if seat in players:
                    yield news(
                        str(seat),
                        Topic.SEAT_MUST_ACT,
                        {**players[seat], "prompt": prompt, "kind": kind, "deadline_ms": deadline_ms},
                    )


def _checkpoint_key(partition: int) -> str:
    return f"nl:{{p{partition}}}:outbox-checkpoint"


def outbox_key(partition: int) -> str:
    return f"nl:{{p{partition}}}:outbox"
