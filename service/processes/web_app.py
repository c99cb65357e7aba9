"""What one web process runs: the application, and its background loops."""

from collections.abc import Callable
from contextlib import suppress

import gevent
from flask import Flask

from ninelives.events.archive import open_archive
from ninelives.events.store.errors import Unavailable
from ninelives.service.api.app import create_app
from ninelives.service.deadlines.backlogs import Reporter
from ninelives.service.deadlines.uptime import BEAT_MS
from ninelives.service.processes.loops import calm_the_collector, keep_in_touch, repeat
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
    app, followers = create_app(services), services.followers
    followers.start()
    reporter = Reporter(
        services.store, services.clock, services.admission, followers.wakeups, read_what_has_arrived
    )
    with suppress(Unavailable):
        services.check_in()
        # Before any answer can arrive. It is first asked when its subscription is confirmed.
        reporter.report_when_asked()
        services.uptime.beat()
    keep_in_touch(services, "web")

    def beat() -> None:
        overloaded_since_s = services.admission.review()
        if not followers.closing:
            services.uptime.beat(overloaded_since_s)

    repeat("beat", beat, BEAT_MS)
    repeat("backlog", reporter.report_when_asked)
    repeat("rates", services.rates.settle, 1_000)
    repeat("accounts", services.accounts.tend, 1_000)
    repeat("subscriptions", followers.wakeups.follow_topology, 1_000)
    repeat("presence", followers.share_presence, 200)
    repeat("lease", followers.check_connections, 1_000)
    calm_the_collector()
    return app
