"""For load balancers and Prometheus."""

from flask import Blueprint, g
from flask.typing import ResponseReturnValue
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from ninelives.events.chain import Json
from ninelives.service import metrics
from ninelives.service.accounts.accounts import Role
from ninelives.service.api.current import services
from ninelives.service.api.operations import Operation
from ninelives.service.api.schemas.common import Health
from ninelives.service.api.schemas.queries import ReadinessQuery
from ninelives.service.refusals import Code, Refusal

bp = Blueprint("health", __name__)


@bp.get("/healthz")
@Operation(Health, roles=None, priority=None)
def get_health() -> Json:
    """Show that the process is alive, whatever the state of Redis."""
    return {"status": "ok"}


@bp.get("/readyz")
@Operation(Health, query=ReadinessQuery, roles=None, priority=None)
def get_readiness(query: Json) -> Json:
    """Show that Redis answers, and that the process is not shutting down."""
    if services.hub.closing:
        raise Refusal(Code.UNAVAILABLE, "This process is shutting down.")
    writable = services.store.ping()
    if query.get("writable") and not writable:
        raise Refusal(
            Code.UNAVAILABLE, "Redis refuses writes: its memory or disk is full, or it lacks replicas."
        )
    return {"status": "ok", "writable": writable}


@bp.get("/metrics")
@Operation(None, media_type="text/plain", roles=[Role.OPERATOR], priority=None)
def get_metrics() -> ResponseReturnValue:
    """Get the Prometheus metrics of every process. Those of other processes are up to 5 s old."""
    if g.who.app_id:
        raise Refusal(Code.FORBIDDEN, "The metrics are of every app, and this key is confined to one.")
    metrics.REDIS_WRITABLE.set(services.store.ping())
    metrics.REDIS_MEMORY.set(services.store.memory_ratio())
    return metrics.gathered_metrics(services.store, "web", g.received_ms), {
        "Content-Type": CONTENT_TYPE_PLAIN_0_0_4
    }
