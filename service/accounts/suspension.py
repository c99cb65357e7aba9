"""A player's suspension, and what they are told of it."""

from datetime import UTC, datetime
from typing import NamedTuple

from ninelives.service.refusals import Code, Refusal

MAX_SUSPENSION_MS = 3_650 * 24 * 3_600_000


class Suspension(NamedTuple):
    staff_id: str
    since_ms: int
    # None for good.
    until_ms: int | None
    reason: str | None

    def stands_at(self, now_ms: int) -> bool:
        return self.until_ms is None or now_ms < self.until_ms

    def refusal(self) -> Refusal:
        span = "for good"
        if self.until_ms is not None:
            span = f"until {datetime.fromtimestamp(self.until_ms / 1_000, UTC):%Y-%m-%d %H:%M:%S} UTC"
        why = f" The reason given: {self.reason}" if self.reason else ""
        detail = f"You are suspended {span}.{why}"
        return Refusal(Code.SUSPENDED, detail, until_ms=self.until_ms, reason=self.reason)
