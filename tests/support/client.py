"""A client for tests. It holds every reply to what its route declares, and so to openapi.yaml."""

import json
import random
import re
from contextlib import contextmanager
from functools import cache

import httpx

from ninelives.events.codec import ANNEX, GAME
from ninelives.service.api.app import create_app
from ninelives.service.api.schemas.common import Problem
from ninelives.service.api.schemas.events import data_schema, secret_schema
from ninelives.service.api.spec import codes_of, routes_of

# One pool for all clients. It is safe across threads, and bounded only by the tests.
HTTP = httpx.Client(timeout=60, trust_env=False, verify=False, limits=httpx.Limits(max_connections=None))
ROUTES = routes_of(create_app(None))
_PATTERNS = [(re.compile(re.sub(r"{\w+}", "[^/]+", route.path)), route) for route in ROUTES]


class Client:
    def __init__(self, url, token=None, id=None, checked=True):
        self.url, self.token, self.id, self.checked = url, token, id, checked

    @classmethod
    def sign_up(cls, url, name="Player"):
        player = cls(url).post("/v1/players", {"name": name})
        return cls(url, player["token"], player["id"])

    def on(self, web):
        """The same caller, on another web process."""
        return Client(web.url, self.token, self.id, self.checked)

    def send(self, method, path, body=None, headers=None, content=None, **params):
        """Gives the response, whatever its status."""
        response = HTTP.request(
            method,
            self.url + path,
            json=body,
            content=content,
            params=params or None,
            headers=self._headers(headers),
        )
        if self.checked:
            hold_to_schema(response)
        return response

    def get(self, path, **options):
        return self._ok("GET", path, **options)

    def post(self, path, body=None, **options):
        return self._ok("POST", path, body, **options)

    def patch(self, path, body, **options):
        return self._ok("PATCH", path, body, **options)

    def delete(self, path, **options):
        return self._ok("DELETE", path, **options)

    def refused(self, method, path, body=None, **options):
        """Gives the problem."""
        response = self.send(method, path, body, **options)
        assert response.status_code >= 400, response.text
        return response.json()

    @contextmanager
    def stream(self, path, headers=None, **params):
        """Gives an iterator of the server-sent events of the game at `path`."""
        url = f"{self.url}{path}/stream"
        with HTTP.stream("GET", url, params=params, headers=self._headers(headers)) as response:
            assert response.status_code == 200, response.read()
            yield sent_events(response)

    def _ok(self, method, path, body=None, **options):
        response = self.send(method, path, body, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def _headers(self, extra):
        return ({"Authorization": f"Bearer {self.token}"} if self.token else {}) | (extra or {})


def sent_events(response):
    """Each as a dictionary of its fields, with `data` parsed. A comment's field is ""."""
    pending = b""
    for chunk in response.iter_bytes():
        *blocks, pending = (pending + chunk).split(b"\n\n")
        for block in blocks:
            event = dict(line.split(": ", 1) for line in block.decode().split("\n"))
            yield event | ({"data": json.loads(event["data"])} if "data" in event else {})


def hold_to_schema(response):
    request = response.request
    found = (
        route
        for pattern, route in _PATTERNS
        if route.method == request.method and pattern.fullmatch(request.url.path)
    )
    route = next(found, None)
    if response.status_code >= 400 and request.method != "HEAD":
        assert response.headers["Content-Type"] == "application/problem+json"
        body = fits(Problem, response.json())
        assert route is None or body["code"] in codes_of(route), body
    elif route and route.documented:
        assert response.status_code in (route.status, *(status for status, *_ in route.also))
        if route.reply and response.content and route.media_type != "text/event-stream":
            body = fits(route.reply, response.json())
            for event in body.get("events", ()):
                if isinstance(event, dict) and route.tag not in ("catalogue", "tournaments"):
                    kind = (GAME.types | ANNEX.types)[event["type"]]
                    fits(data_schema(kind), event["data"])
                    assert event["secret"] is None or fits(secret_schema(kind), event["secret"]["data"])


def fits(schema, value):
    assert _instance(schema).validate(value) == {}
    return value


@cache
def _instance(schema):
    return schema()


def random_action(view, rng=random):
    """All that a client needs to know in order to play."""
    offer = rng.choice(view["you"]["actions"])
    return offer["body"] | {name: rng.choice(values) for name, values in offer["choose"].items()}
