"""Whether, and when, a webhook hears that a seat is waited for. Every other message goes at once."""

from datetime import datetime

import orjson

from ninelives.events.chain import Json
from ninelives.projections.summary import Summary
from ninelives.service.games.projecting import Projector
from ninelives.service.live.presence import Presence
from ninelives.service.webhooks.news import Check, Item
from ninelives.service.webhooks.webhooks import WAITS, Topic, Webhook

# A connected player is looked for again after a quarter of the time that the prompt has been open.
MIN_RECHECK_MS = 1_000
MAX_RECHECK_MS = 30_000


def first_due_ms(webhook: Webhook, item: Item, now_ms: int) -> int | None:
    """Gives when an item is first due, or None if the webhook will never want it."""
    if item.topic not in webhook.events:
        return None
    kinds = webhook.prompt_kinds
    if item.topic is Topic.SEAT_MUST_ACT and kinds and item.data["kind"] not in (*kinds, *Check):
        return None
    if item.topic not in WAITS or webhook.when_disconnected or webhook.unanswered_after_ms is None:
        return now_ms
    due_ms = item.at_ms + webhook.unanswered_after_ms
    return due_ms if due_ms < item.data["deadline_ms"] else None


def next_due_ms(
    webhook: Webhook, body: str, now_ms: int, projector: Projector, presence: Presence
) -> int | None:
    """Decides before an attempt. Gives `now_ms` to send, a later time to ask again, or None to drop."""
    after_ms, message = webhook.unanswered_after_ms, orjson.loads(body)
    if message["type"] not in WAITS or (after_ms is None and not webhook.when_disconnected):
        return now_ms
    data, since_ms = message["data"], round(datetime.fromisoformat(message["timestamp"]).timestamp() * 1_000)
    payload = projector.payload_from_log(data["game_id"]) if now_ms < data["deadline_ms"] else None
    if not payload or not _still_waits(payload.summary, data):
        return None
    times_ms = [] if after_ms is None else [since_ms + after_ms]
    if webhook.when_disconnected:
        connected = presence.is_connected(data["player_id"], data["game_id"])
        recheck_ms = min(max((now_ms - since_ms) // 4, MIN_RECHECK_MS), MAX_RECHECK_MS)
        times_ms.append(now_ms + recheck_ms if connected else now_ms)
    return max(min(times_ms), now_ms)


def _still_waits(summary: Summary, data: Json) -> bool:
    """Whether the seat is still waited for. A clock that has started again has a message of its own."""
    if summary.prompt:
        same = (summary.prompt[0], summary.prompt[2]) == (data.get("prompt"), data["deadline_ms"])
    else:
        same = summary.ready_by_ms == data["deadline_ms"]
    # By player, since a lobby's seats move down when someone leaves.
    return same and data["player_id"] in [summary.player_ids[seat] for seat in summary.waiting_for]
