"""A server under audit, read over HTTP with a staff key. Nothing that it says is taken on trust."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import orjson
from requests import PreparedRequest

from ninelives.service.audit.documents import MAX_VALUE_CHARS, Unreadable
from ninelives.service.audit.faults import quoted
from ninelives.service.audit.fetching import json_at, lines_of, new_session, opened
from ninelives.service.audit.saved_files import keys_listed_in
from ninelives.service.refusals import Code

_STAFF = ("auditor", "operator")


class Gap(NamedTuple):
    """A stretch of time to fetch, and how many of the ledger's games are wanted from it."""

    since_ms: int
    until_ms: int
    games: int


class Server:
    def __init__(self, url: str, token: str) -> None:
        self.url = re.sub(r"/v1(/.*)?$", "", url.rstrip("/"))
        self._token, self._session = token, new_session()
        # As a header, it would give way to an entry in .netrc.
        self._session.auth = self._authorize

    def require_staff(self) -> None:
        account = json_at(self._session, f"{self.url}/v1/me")
        if not isinstance(account, dict) or account.get("role") not in _STAFF:
            raise Unreadable("the token is not a staff key: `ninelives keys create --role auditor` makes one")
        if account.get("app_id"):
            raise Unreadable(
                "the key is confined to one app, so it cannot show that no game of the ledger is missing. "
                "Use another, or save /v1/records and give that to `ninelives verify --ledger`"
            )

    def keys(self) -> dict[str, str]:
        return keys_listed_in(json_at(self._session, f"{self.url}/v1/signing-keys"))

    def records(self, gap: Gap) -> Iterator[tuple[Any, bytes]]:
        """Gives each record of a game that ended in the gap, parsed and as it was sent."""
        query = {"status": "finished,cancelled", "since_ms": gap.since_ms, "until_ms": gap.until_ms}
        with opened(self._session, f"{self.url}/v1/records", query) as reply:
            for line in lines_of(reply, MAX_VALUE_CHARS):
                value = _object_in(line)
                if "format" in value:
                    yield value, line
                # A game that the server calls damaged is then missing, like any other that it withholds.
                elif value.get("code") != Code.GAME_DAMAGED:
                    raise Unreadable(f"its records stop short, with {quoted(value.get('detail', value))}")

    def close(self) -> None:
        self._session.close()

    def _authorize(self, request: PreparedRequest) -> PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request


def gaps_between(
    endings: Iterable[tuple[str, int, int]], holds: Callable[[str, int], bool], period_ms: tuple[int, int]
) -> Iterator[Gap]:
    """Finds what to fetch, from the ledger's endings in order of time and the records that are held.

    A gap runs from one held game to the next, and the last to the period's end, so that it also brings the
    games that the ledger lacks.
    """
    since_ms, until_ms = period_ms
    wanted = latest_ms = 0
    for game_id, at_ms, annex_length in endings:
        if not holds(game_id, annex_length):
            since_ms, latest_ms, wanted = min(since_ms, at_ms), at_ms, wanted + 1
            continue
        if wanted:
            yield Gap(since_ms, max(at_ms, latest_ms + 1), wanted)
        since_ms, wanted = at_ms + 1, 0
    if since_ms < until_ms:
        yield Gap(since_ms, until_ms, wanted)


def _object_in(line: bytes) -> dict[str, Any]:
    try:
        if isinstance(value := orjson.loads(line), dict):
            return value
    except orjson.JSONDecodeError:
        pass
    raise Unreadable("a line of its records is not a JSON object")
