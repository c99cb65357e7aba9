"""Prometheus metrics. Each process leaves its own in Redis, so that any web process can serve them all."""

import os
import socket
import time
from collections.abc import Iterable

import orjson
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.metrics_core import Metric
from prometheus_client.registry import Collector

from ninelives.events.store.client import Store, pairs

SHARE_EVERY_MS = 5_000
_GONE_AFTER_MS = 20_000
_KEY = "nl:{metrics}"
_JOB_TOTALS = "nl:{metrics}:job-totals"
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 1, 2, 3, 10, 60)
_OWN = CollectorRegistry()
# Not the library's process collector: it lists every open socket, which holds up a process with many streams.
_CPU = Gauge("ninelives_cpu_seconds", "CPU time that the process has used.", registry=_OWN)
_CPU.set_function(time.process_time)

REQUESTS = Histogram(
    "ninelives_request_seconds",
    "Time to answer a request.",
    ["operation", "status"],
    buckets=_SECONDS,
    registry=_OWN,
)
APPENDS = Counter("ninelives_appends", "Appends to games' logs.", registry=_OWN)
CONFLICTS = Counter("ninelives_conflicts", "Appends that lost a race and were decided again.", registry=_OWN)
TIMER_LATENESS = Histogram(
    "ninelives_timer_lateness_seconds", "From a deadline to its timeout.", buckets=_SECONDS, registry=_OWN
)
EXTENSIONS = Counter(
    "ninelives_prompt_extensions", "Prompts given their time again after an outage.", registry=_OWN
)
PROJECTION_LAG = Gauge(
    "ninelives_projection_lag_seconds", "Age of the oldest feed line in the last batch.", registry=_OWN
)
LEDGER_SIZE = Gauge("ninelives_ledger_entries", "Entries in the ledger's latest checkpoint.", registry=_OWN)
LEDGER_STOPPED = Gauge("ninelives_ledger_stopped", "1 while the ledger waits for an operator.", registry=_OWN)
LEDGER_WITNESSED = Gauge(
    "ninelives_ledger_witnessed", "Entries that a witness has cosigned.", ["witness"], registry=_OWN
)
OVERLOADED = Gauge("ninelives_overloaded", "1 while a web process cannot keep up.", registry=_OWN)
TURNED_AWAY = Counter("ninelives_turned_away", "Requests refused for overload.", ["priority"], registry=_OWN)
OPEN_STREAMS = Gauge("ninelives_open_streams", "Open event streams and long polls.", registry=_OWN)
GAME_FAILURES = Counter(
    "ninelives_game_failures", "Times that a game was damaged, or its work failed.", ["reason"], registry=_OWN
)
WEBHOOK_DELIVERIES = Counter("ninelives_webhook_deliveries", "Messages that a receiver took.", registry=_OWN)
WEBHOOK_FAILURES = Counter(
    "ninelives_webhook_failures", "Failures to make or deliver a webhook message.", ["reason"], registry=_OWN
)
ARCHIVED_GAMES = Counter("ninelives_archived_games", "Games moved to the archive.", registry=_OWN)
ARCHIVE_FAILURES = Counter("ninelives_archive_failures", "Failed attempts to archive a game.", registry=_OWN)
JOB_FAILURES = Counter("ninelives_job_failures", "Slow jobs that failed or ran out of time.", registry=_OWN)
UNREADABLE_ACCOUNTS = Counter(
    "ninelives_unreadable_accounts", "Times that an account could not be read.", registry=_OWN
)
# Set when they are scraped, so they are served and never shared.
_SCRAPED = CollectorRegistry()
REDIS_WRITABLE = Gauge("ninelives_redis_writable", "1 unless a primary refuses writes.", registry=_SCRAPED)
REDIS_MEMORY = Gauge(
    "ninelives_redis_memory_ratio", "The fullest primary's share of maxmemory.", registry=_SCRAPED
)


def share_metrics(store: Store, role: str, now_ms: int) -> None:
    store.call("HSET", _KEY, _process_name(role), _packed(now_ms))


def add_job_counts(store: Store) -> None:
    """The last act of a process that was forked for one job: its counts would end with it."""
    commands = [
        ("HINCRBY", _JOB_TOTALS, orjson.dumps((family.name, sample.labels)), int(sample.value))
        for family in _OWN.collect()
        for sample in family.samples
        if sample.name.endswith("_total") and sample.value
    ]
    store.batch(commands, partial=True)


def gathered_metrics(store: Store, role: str, now_ms: int) -> bytes:
    """The text that Prometheus scrapes, with a `process` label on every sample."""
    merged: dict[str, Metric] = {}
    # Our own are taken afresh, and not through Redis, which may be full.
    shared = pairs(store.call("HGETALL", _KEY)) | {_process_name(role): _packed(now_ms)}
    for process, packed in shared.items():
        shared_ms, families = orjson.loads(packed)
        if now_ms - shared_ms > _GONE_AFTER_MS:
            store.batch([("HDEL", _KEY, process)], partial=True)
            continue
        for name, documentation, kind, samples in families:
            family = merged.setdefault(name, Metric(name, documentation, kind))
            for sample, labels, value in samples:
                if not sample.endswith("_created"):
                    family.add_sample(sample, {**labels, "process": process}, value)
    for field, total in pairs(store.call("HGETALL", _JOB_TOTALS)).items():
        name, labels = orjson.loads(field)
        if name in merged:
            merged[name].add_sample(f"{name}_total", {**labels, "process": "slow-jobs"}, int(total))
    return generate_latest(_Gathered([*merged.values(), *_SCRAPED.collect()]))


def _packed(now_ms: int) -> bytes:
    families = [
        (family.name, family.documentation, family.type, [sample[:3] for sample in family.samples])
        for family in _OWN.collect()
    ]
    return orjson.dumps((now_ms, families))


def _process_name(role: str) -> str:
    return f"{role}@{socket.gethostname()}:{os.getpid()}"


class _Gathered(Collector):
    def __init__(self, families: Iterable[Metric]) -> None:
        self._families = families

    def collect(self) -> Iterable[Metric]:
        return self._families
