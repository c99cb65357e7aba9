"""For load balancers and Prometheus."""

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from ninelives.events.chain import Json
from ninelives.service import metrics
from ninelives.service.accounts.accounts import Role
from ninelives.service.api.routing import Call, Reply, Routes
from ninelives.service.api.schemas.common import Health
from ninelives.service.refusals import Code, Refusal

route = Routes("operations")


@route("GET", "/healthz", Health, roles=None)
def get_health(call: Call) -> Json:
    """Show that the process is alive, whatever the state of Redis."""
    return {"status": "ok"}


@route("GET", "/readyz", Health, roles=None)
def get_readiness(call: Call) -> Json:
    """Show that Redis answers, and that the process is not shutting down."""
    if call.hub.closing:
        raise Refusal(Code.UNAVAILABLE, "This process is shutting down.")
    call.services.store.ping()
    return {"status": "ok"}


@route("GET", "/metrics", None, media_type="text/plain", roles=[Role.OPERATOR])
def get_metrics(call: Call) -> Reply:
    """Get the Prometheus metrics of every process. Those of other processes are up to 5 s old."""
    metrics.share_metrics(call.services.store, "web", call.received_ms)
    return Reply(
        metrics.gathered_metrics(call.services.store, call.received_ms), media_type=CONTENT_TYPE_PLAIN_0_0_4
    )
