"""What every request gets: a time of arrival and an id; and every reply: headers, gzip and a metric."""

import gzip
import os
import re
import time
from collections.abc import Callable
from functools import cache

from flask import Flask, Response, g, request
from flask_cors import CORS

from ninelives.service import metrics
from ninelives.service.api import parsing
from ninelives.service.api.current import current_services
from ninelives.service.logs import log

# An ordinary move's reply is below this, where gzip would cost more CPU than the move.
GZIP_FROM_BYTES = 4_096
MAX_REQUEST_ID_CHARS = 64
_REQUEST_ID = re.compile(rf"[A-Za-z0-9._:-]{{1,{MAX_REQUEST_ID_CHARS}}}")
_EXPOSED = "ETag, Retry-After, X-Request-Id, Idempotent-Replayed"
_ACCEPTED = "Authorization, Content-Type, Idempotency-Key, If-None-Match, Last-Event-ID, X-Request-Id"


def receive() -> None:
    g.started_s = time.perf_counter()
    # The caller's own id, if it is harmless in a log.
    given = request.environ.get("HTTP_X_REQUEST_ID")
    g.request_id = given if given and _REQUEST_ID.fullmatch(given) else os.urandom(8).hex()


def finish(response: Response) -> Response:
    settings, headers = current_services().settings, response.headers
    if "Cache-Control" not in headers:
        headers.add("Cache-Control", "no-store")
    headers.add("X-Request-Id", g.request_id)
    headers.add("X-Content-Type-Options", "nosniff")
    headers.add("Vary", "Accept-Encoding, Origin" if settings.cors_origins else "Accept-Encoding")
    if response.is_sequence and len(body := response.get_data()) >= GZIP_FROM_BYTES and parsing.takes_gzip():
        response.set_data(gzip.compress(body, compresslevel=3, mtime=0))
        response.content_encoding = "gzip"

    operation, seconds = (request.endpoint or "none").rpartition(".")[2], time.perf_counter() - g.started_s
    _timer(operation, response.status_code)(seconds)
    if settings.access_log:
        # No URL: a query can hold a ticket, and a mistyped path anything.
        status, ms = response.status_code, round(seconds * 1_000, 1)
        log.info("request", request_id=g.request_id, operation=operation, status=status, ms=ms)
    return response


def allow_origins(app: Flask, origins: frozenset[str]) -> None:
    CORS(
        app,
        # It would take an origin with brackets, as an IPv6 one has, for a pattern.
        origins="*" if "*" in origins else [re.compile(f"{re.escape(each)}$", re.I) for each in origins],
        send_wildcard="*" in origins,
        allow_headers=_ACCEPTED.split(", "),
        expose_headers=_EXPOSED.split(", "),
        max_age=7_200,
    )


@cache
def _timer(operation: str, status: int) -> Callable[[float], None]:
    return metrics.REQUESTS.labels(operation, status).observe
