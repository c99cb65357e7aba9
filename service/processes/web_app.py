"""What one web process runs: the application, and its background loops."""

from collections.abc import Callable
from contextlib import suppress

import gevent
from flask import Flask

from ninelives.events.archive import open_archive
from ninelives.events.store.errors import Unavailable
from ninelives.service.api.app import create_app
from ninelives.service.deadlines.pending_answers import PendingAnswersReporter
from ninelives.service.heartbeats import BEAT_MS
from ninelives.service.processes.loops import repeat, start_check_ins, tune_gc
from ninelives.service.settings import Settings
from ninelives.service.wiring import Services


def start_app(settings: Settings, read_what_has_arrived: Callable[[], None]) -> Flask:
    """It starts even while Redis is away, and answers 503 until it is back."""
    archive = (
        open_archive(settings.archive_url, gevent.get_hub().threadpool.apply)
        if settings.archive_url
        else None
    )
    services = Services(settings, archive=archive)
    app, hub = create_app(services), services.hub
    hub.start()
    admission, heartbeats = services.admission, services.heartbeats
    reporter = PendingAnswersReporter(
        services.store,
        services.clock,
        admission,
        hub.wakeups,
        heartbeats.process_id,
        read_what_has_arrived,
    )
    with suppress(Unavailable):
        services.check_in()
        # Timeouts wait only for a process that beats, so it does so before any answer can arrive.
        heartbeats.beat()
    start_check_ins(services, "web")

    def beat() -> None:
        admission.review()
        if not hub.closing:
            if outage := admission.monitor.outage:
                heartbeats.mark_overloaded(outage.began_s)
            heartbeats.beat()

    repeat("beat", beat, BEAT_MS)
    repeat("pending-answers", reporter.reply_when_asked)
    repeat("rates", services.rates.settle, 1_000)
    repeat("accounts", services.accounts.refresh, 1_000)
    repeat("subscriptions", hub.wakeups.follow_topology, 1_000)
    repeat("presence", hub.share_presence, BEAT_MS)
    repeat("connections", hub.check_connections, 1_000)
    tune_gc()
    return app
