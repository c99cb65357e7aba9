"""Reporting a game that fails, so that work on the others can go on."""

from ninelives.events.store.errors import Damaged
from ninelives.service import metrics
from ninelives.service.logs import log


def report_damage(damage: Damaged) -> None:
    metrics.GAME_FAILURES.labels("damaged").inc()
    log.error("game_damaged", game_id=damage.game_id, reason=damage.reason)


def report_failure(game_id: str, error: Exception) -> None:
    if isinstance(error, Damaged):
        report_damage(error)
    else:
        metrics.GAME_FAILURES.labels("error").inc()
        log.error("game_failed", game_id=game_id, exc_info=error)
