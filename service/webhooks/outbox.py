"""Webhook messages: made from the feeds, and kept until their receiver has taken them."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from itertools import groupby
from typing import NamedTuple

import orjson

from ninelives.events.chain import Json
from ninelives.events.store import keys
from ninelives.events.store.bounded_hash import unpacked
from ninelives.events.store.client import Script
from ninelives.events.store.feeds import START, Feeds
from ninelives.projections.summary import Summary, unpack_facts
from ninelives.service.context import Context
from ninelives.service.games.projecting import facts_from_log
from ninelives.service.logs import log
from ninelives.service.webhooks import receivers
from ninelives.service.webhooks.webhooks import Topic, Webhook

FIRST_RETRY_MS = 1_000
LONGEST_RETRY_MS = 3_600_000
GIVE_UP_MS = 3 * 24 * 3_600_000
# A receiver that hangs holds up its whole batch, so it then gets nothing for this many timeouts.
REST_TIMEOUTS = 4
_LINES_EACH = 200
_ADD_MESSAGES = Script(__package__, "add_messages")
_RECORD_ATTEMPT = Script(__package__, "record_attempt")


class Message(NamedTuple):
    app_id: str
    webhook_id: str
    body: str
    made_ms: int
    attempts: int = 0


def due_key(partition: int) -> str:
    return f"nl:{{p{partition}}}:outbox-due"


def checkpoints(ctx: Context) -> dict[int, str]:
    found = ctx.store.batch([("MGET", _checkpoint_key(each)) for each in ctx.meta.partitions], partial=True)
    return {
        each: (reply[0] or START.encode()).decode()
        for each, reply in zip(ctx.meta.partitions, found, strict=True)
        if reply
    }


def fill(ctx: Context) -> int:
    """Turn one batch of the feeds into messages. Gives the number of lines read."""
    reached, now_ms = checkpoints(ctx), ctx.clock.now_ms()
    lines = Feeds(ctx.store).after(reached, _LINES_EACH)
    webhooks_of = cache(ctx.webhooks.of)
    commands = []
    for partition, group in groupby(lines, key=lambda line: line.partition):
        parts: list[str | bytes] = []
        for line in group:
            facts = unpack_facts(line.facts) or facts_from_log(ctx, line.game_id)
            # A line with disputes comes from the annex: nothing has happened in the game itself.
            if facts and (app_id := facts.summary.app_id) and not facts.disputes:
                for name, topic, body in _news(ctx, line.game_id, facts.summary):
                    for webhook in webhooks_of(app_id).values():
                        if topic in webhook.events:
                            message = Message(app_id, webhook.id, body, now_ms)
                            parts += [f"{name}_{webhook.id}", orjson.dumps(message._asdict())]
        where = [_checkpoint_key(partition), _outbox_key(partition), due_key(partition)]
        commands.append(_ADD_MESSAGES(where, reached[partition], line.position, now_ms, *parts))
    ctx.store.batch(commands, partial=True)
    return len(lines)


def deliver(ctx: Context, message_id: str) -> None:
    """One attempt. If it dies part way, its lease runs out and the message is sent again."""
    partition = keys.partition_of(message_id)
    packed = ctx.store.call("HGET", _outbox_key(partition), message_id)
    message = unpacked(Message, packed) if packed else None
    webhook = message and ctx.webhooks.of(message.app_id).get(message.webhook_id)
    kept, next_ms = b"", 0
    if message and webhook and (least_wait_ms := _attempt(ctx, webhook, message_id, message)) is not None:
        now_ms = ctx.clock.now_ms()
        if now_ms - message.made_ms > GIVE_UP_MS:
            log.warning("webhook_given_up", webhook_id=webhook.id, message_id=message_id)
        else:
            kept = orjson.dumps(message._replace(attempts=message.attempts + 1)._asdict())
            next_ms = now_ms + max(min(FIRST_RETRY_MS * 2**message.attempts, LONGEST_RETRY_MS), least_wait_ms)
    ctx.store.call(*_RECORD_ATTEMPT([_outbox_key(partition), due_key(partition)], message_id, kept, next_ms))


def _attempt(ctx: Context, webhook: Webhook, message_id: str, message: Message) -> int | None:
    """None if the receiver took the message. Otherwise the least time to wait before the next attempt."""
    if rest_ms := ctx.webhooks.rest_left_ms(webhook.id):
        return rest_ms
    if (failure := receivers.post(webhook, message_id, message.body, ctx.settings)) is None:
        return None
    if failure == receivers.TIMEOUT:
        rest_ms = REST_TIMEOUTS * ctx.settings.webhook_timeout_ms
        ctx.webhooks.rest(webhook.id, rest_ms)
    log.warning("webhook_failed", webhook_id=webhook.id, message_id=message_id, failure=failure)
    return rest_ms


def _news(ctx: Context, game_id: str, summary: Summary) -> Iterator[tuple[str, Topic, str]]:
    """Each message's name, topic and body. A summary holds no secret, so neither does a message."""
    must_act = summary.waiting_for if summary.prompt and summary.prompt[3] else []
    if not must_act and not summary.over:
        return
    accounts = ctx.accounts.many(summary.humans.values())
    players = {
        seat: {
            "seat": seat,
            "player_id": player_id,
            "external_id": (each := accounts[player_id]) and each.external_id,
        }
        for seat, player_id in summary.humans.items()
    }

    def news(name: str, topic: Topic, data: Json) -> tuple[str, Topic, str]:
        timestamp = datetime.fromtimestamp(summary.updated_ms / 1_000, UTC).isoformat(timespec="milliseconds")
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


def _outbox_key(partition: int) -> str:
    return f"nl:{{p{partition}}}:outbox"
