"""What every reply gets: a request id, cache and CORS headers, and gzip when it is large."""

import gzip
import os
import re
import zlib
from collections.abc import Iterable, Iterator

from werkzeug.http import parse_accept_header

from ninelives.service.api.routing import Environ

Headers = list[tuple[str, str]]
# An ordinary move's reply is below this, where gzip would cost more CPU than the move.
GZIP_FROM_BYTES = 4_096
MAX_REQUEST_ID_CHARS = 64
_REQUEST_ID = re.compile(rf"[A-Za-z0-9._:-]{{1,{MAX_REQUEST_ID_CHARS}}}")
_EXPOSED = "ETag, Retry-After, X-Request-Id, Idempotent-Replayed"
_ACCEPTED = "Authorization, Content-Type, Idempotency-Key, If-None-Match, Last-Event-ID, X-Request-Id"


def request_id_of(environ: Environ) -> str:
    """The caller's own, if it is harmless in a log."""
    given: str | None = environ.get("HTTP_X_REQUEST_ID")
    return given if given and _REQUEST_ID.fullmatch(given) else os.urandom(8).hex()


def cors_headers(environ: Environ, origins: frozenset[str]) -> Headers:
    origin = environ.get("HTTP_ORIGIN")
    if not origin or not (origin.lower() in origins or "*" in origins):
        return []
    headers = [("Access-Control-Allow-Origin", "*" if "*" in origins else origin)]
    if environ["REQUEST_METHOD"] != "OPTIONS":
        return [*headers, ("Access-Control-Expose-Headers", _EXPOSED)]
    return [
        *headers,
        ("Access-Control-Allow-Methods", "GET, POST, PATCH, DELETE"),
        ("Access-Control-Allow-Headers", _ACCEPTED),
        ("Access-Control-Max-Age", "7200"),
    ]


def takes_gzip(environ: Environ) -> bool:
    return parse_accept_header(environ.get("HTTP_ACCEPT_ENCODING")).quality("gzip") > 0


def gzipped(body: bytes) -> bytes:
    return gzip.compress(body, compresslevel=3, mtime=0)


def gzipped_stream(chunks: Iterable[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(level=3, wbits=31)
    for chunk in chunks:
        if packed := packer.compress(chunk):
            yield packed
    yield packer.flush()
