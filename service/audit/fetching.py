"""Reads from a server over HTTP. Every failure is an Unreadable that names its cause."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import orjson
from requests import RequestException, Response, Session
from requests.adapters import HTTPAdapter, Retry

from ninelives.service.audit.documents import Unreadable

MAX_REPLY_BYTES = 4 * 1024 * 1024
TIMEOUT_S = 60
_BLOCK_BYTES = 64 * 1024
_SAID_CHARS = 300
# A busy server says when to come back, and a restarting one is back within these waits.
_RETRIES = Retry(
    5, connect=1, read=1, status_forcelist=(429, 502, 503, 504), backoff_factor=0.25, raise_on_status=False
)


class Refused(Unreadable):
    """The server answered, with an error."""

    def __init__(self, status: int, url: str, said: str) -> None:
        super().__init__(f"the server answered {status} to {url}{said and f': {said}'}")
        self.status = status


def new_session() -> Session:
    session = Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=_RETRIES))
    return session


@contextmanager
def opened(session: Session, url: str, query: Mapping[str, Any] | None = None) -> Iterator[Response]:
    """Gives a successful reply, whose body is still to be read."""
    try:
        with session.get(url, params=query, stream=True, timeout=TIMEOUT_S) as reply:
            if not reply.ok:
                raise Refused(reply.status_code, url, _detail(reply))
            yield reply
    except RequestException as error:
        cause: BaseException = error
        while cause.__context__:
            cause = cause.__context__
        raise Unreadable(f"{url} cannot be fetched: {cause}") from None


def body_at(session: Session, url: str) -> bytes | None:
    """Gives the body, unpacked if it was sent compressed, or None if it is not found."""
    try:
        with opened(session, url) as reply:
            return _body(reply)
    except Refused as refusal:
        if refusal.status == 404:
            return None
        raise


def json_at(session: Session, url: str) -> Any:
    try:
        with opened(session, url) as reply:
            return orjson.loads(_body(reply))
    except orjson.JSONDecodeError:
        raise Unreadable(f"{url} does not give JSON") from None


def lines_of(reply: Response, most_bytes: int) -> Iterator[bytes]:
    """Gives the lines of a reply as they come."""
    rest = b""
    for block in reply.iter_content(_BLOCK_BYTES):
        *whole, rest = (rest + block).split(b"\n")
        yield from whole
        if len(rest) > most_bytes:
            raise Unreadable(f"it is too large: {reply.url} has a line of over {most_bytes:,} bytes")
    if rest:
        raise Unreadable(f"{reply.url} was cut short")


def _body(reply: Response) -> bytes:
    body = b""
    for block in reply.iter_content(_BLOCK_BYTES):
        if len(body := body + block) > MAX_REPLY_BYTES:
            raise Unreadable(f"it is too large: {reply.url} has over {MAX_REPLY_BYTES >> 20} MiB")
    return body


def _detail(reply: Response) -> str:
    try:
        return str(orjson.loads(_body(reply))["detail"])[:_SAID_CHARS].removesuffix(".")
    except (ValueError, LookupError, TypeError):
        return ""
