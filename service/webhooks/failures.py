"""What goes wrong with webhooks, for the log and the metrics. Neither ever has a URL."""

from enum import StrEnum
from typing import Any

from ninelives.service import metrics
from ninelives.service.logs import log


class Failure(StrEnum):
    TIMEOUT = "timeout"
    CONNECTION = "connection"
    STATUS = "status"
    GONE = "gone"
    GIVEN_UP = "given_up"
    UNREADABLE = "unreadable"
    ERROR = "error"


# So that each series starts at 0, and an alert on its increase has something to compare with.
for _each in Failure:
    metrics.WEBHOOK_FAILURES.labels(_each)


def report(reason: Failure, **details: Any) -> None:
    metrics.WEBHOOK_FAILURES.labels(reason).inc()
    match reason:
        case Failure.UNREADABLE | Failure.ERROR:
            log.error(f"webhook_{reason}", **details)
        case Failure.GONE | Failure.GIVEN_UP:
            log.warning(f"webhook_{reason}", **details)
        case _:
            log.warning("webhook_failed", **details)
