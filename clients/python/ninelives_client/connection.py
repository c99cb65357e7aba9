"""Requests that outlast a bad link."""

import random
import re
import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Self

import httpx

from ninelives_client.shapes import Json

TIMEOUT_S = 10.0
_FIRST_BACKOFF_S, _MAX_BACKOFF_S = 0.125, 3.0


class Problem(Exception):
    """An error reply, or a fault that the library found. Branch on `code`; `body` has every field.

    The library's own codes are `unavailable`, with no `status`, when it gives up, and `bad_chain`.
    """

    def __init__(self, code: str, detail: str, status: int | None = None, body: Json | None = None) -> None:
        super().__init__(detail)
        self.code, self.detail, self.status, self.body = code, detail, status, body or {}
        self.retry_after_s = 0.0

    @property
    def transient(self) -> bool:
        """Whether the same request may succeed later."""
        return self.status in (429, 502, 503, 504) or self.code == "unavailable"


def backoff_s(retries: int, asked_s: float) -> float:
    """Gives the wait before a retry. The first is at once, since a Nope window will not wait."""
    own_s = retries and min(_FIRST_BACKOFF_S * 2.0 ** min(retries, 10), _MAX_BACKOFF_S) * 0.75
    return max(asked_s, own_s) * random.SystemRandom().uniform(1, 1.5)


class Connection:
    def __init__(self, url: str, token: str | None, retry_s: float, http: httpx.Client | None) -> None:
        # Found now, these would otherwise look like a server that cannot be reached.
        if not re.match(r"(?i)https?://", url):
            raise ValueError(f"The URL must begin with http:// or https://: {url}")
        if token and not re.fullmatch(r"[!-~]+", token := token.strip()):
            raise ValueError("A token has no spaces or accents.")
        self.url, self.token, self._retry_s = url.rstrip("/"), token, retry_s
        # Each game that is followed holds a connection.
        self._http = http or httpx.Client(limits=httpx.Limits(max_connections=None))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def get(self, path: str, **query: object) -> Any:
        wait_s = int(str(query.get("wait_ms") or 0)) / 1_000
        return self.request("GET", path, query=query, timeout_s=TIMEOUT_S + wait_s)

    def post(self, path: str, **body: object) -> Any:
        return self.request("POST", path, body)

    def text(self, path: str) -> str:
        """Gives a reply as it came, such as a record to save."""
        return str(self.request("GET", path, parse=lambda response: response.text))

    def request(
        self,
        method: str,
        path: str,
        body: Mapping[str, object] | None = None,
        *,
        query: Mapping[str, Any] | None = None,
        key: str | None = None,
        timeout_s: float = TIMEOUT_S,
        retry_s: float | None = None,
        parse: Callable[[httpx.Response], Any] = httpx.Response.json,
    ) -> Any:
        """Sends a request, and sends it again unchanged while its outcome is unknown.

        A POST gets a random `Idempotency-Key`, unless `key` gives one or is empty.
        """
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        if method == "POST" and key != "":
            headers["Idempotency-Key"] = key or secrets.token_hex(16)
        given = {name: value for name, value in (query or {}).items() if value is not None}
        url = httpx.URL(self.url + path).copy_merge_params(given)
        until_s = time.monotonic() + (self._retry_s if retry_s is None else retry_s)
        retries = 0
        while True:
            allowed_s = min(timeout_s * 2.0 ** min(retries, 10), max(timeout_s, TIMEOUT_S))
            try:
                response = self._http.request(method, url, json=body, headers=headers, timeout=allowed_s)
                if response.is_success:
                    return None if response.status_code == 204 else _parsed(response, parse)
                problem = _problem_of(response)
            except httpx.RequestError as error:
                problem = Problem("unavailable", f"The server at {self.url} cannot be reached: {error}")
                problem.__cause__ = error
            wait_s = backoff_s(retries, problem.retry_after_s)
            if not problem.transient or time.monotonic() + wait_s >= until_s:
                raise problem
            time.sleep(wait_s)
            retries += 1


def _parsed(response: httpx.Response, parse: Callable[[httpx.Response], Any]) -> Any:
    try:
        return parse(response)
    except ValueError as error:
        raise httpx.DecodingError("the reply is not JSON, as a portal's page is not") from error


def _problem_of(response: httpx.Response) -> Problem:
    """Reads an error reply. A proxy's has no JSON in it."""
    status, body = response.status_code, {}
    with suppress(ValueError, TypeError):
        body = dict(response.json())
    problem = Problem(
        body.get("code", ""), body.get("detail", f"The server answered {status}."), status, body
    )
    with suppress(ValueError):
        problem.retry_after_s = float(response.headers.get("Retry-After", 0))
    return problem
