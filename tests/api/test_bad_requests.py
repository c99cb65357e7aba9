import codecs
import json
import socket

import pytest

from ninelives.service.api.problems import KINDS
from tests.support.http_games import Match


@pytest.fixture(scope="module")
def match(service):
    return Match.started(service.players(2))


@pytest.fixture(autouse=True)
def nothing_changes(match):
    before = match.events()
    yield
    assert match.events() == before


@pytest.mark.parametrize(
    ("route", "body", "pointer", "words"),
    [
        ("actions", [], "", "Must be an object"),
        ("actions", {"prompt": 1}, "/type", "Missing"),
        ("actions", {"type": "fold", "prompt": 1}, "/type", "play, draw, nope, allow, give, place_kitten"),
        ("actions", {"type": ["draw"], "prompt": 1}, "/type", "string"),
        ("actions", {"type": "draw", "prompt": True}, "/prompt", "whole number"),
        ("actions", {"type": "draw", "prompt": 1.5}, "/prompt", "whole number"),
        ("actions", {"type": "draw", "prompt": "1"}, "/prompt", "whole number"),
        ("actions", {"type": "draw", "prompt": 2**60}, "/prompt", "Must be from"),
        ("actions", {"type": "draw", "prompt": 10**30}, "/prompt", "whole number"),
        ("actions", {"type": "draw", "prompt": 1, "a/b": 1}, "/a~1b", "The fields are: type, prompt, cards"),
        ("actions", {"type": "draw", "prompt": 1, "card": "skip"}, "/card", "takes no such field"),
        ("actions", {"type": "play", "prompt": 1}, "/cards", "needs this field"),
        ("actions", {"type": "play", "prompt": 1, "cards": "skip"}, "/cards", "list"),
        ("actions", {"type": "play", "prompt": 1, "cards": ["skip", "joker"]}, "/cards/1", "tacocat"),
        ("actions", {"type": "play", "prompt": 1, "cards": [None]}, "/cards/0", "null"),
        ("start", {"first_seat": True}, "/first_seat", "whole number"),
        ("seed", {"seed": "a" * 31}, "/seed", "32 to 64 hex digits"),
        ("seed", {"seed": "a" * 32 + "\n"}, "/seed", "32 to 64 hex digits"),
        ("concede", {"really": True}, "/really", "Unknown field"),
    ],
)
def test_a_body_of_the_wrong_shape_names_the_field(match, route, body, pointer, words):
    problem = match.players[0].refused("POST", f"{match.path}/{route}", body)
    assert (problem["status"], problem["code"]) == (422, "invalid_request")
    assert [error["pointer"] for error in problem["errors"]] == [pointer]
    assert words in problem["errors"][0]["detail"]


@pytest.mark.parametrize(
    ("body", "pointer"),
    [
        ({"max_players": 6}, "/max_players"),
        ({"options": {"early_close": 1}}, "/options/early_close"),
        ({"options": {"nope_ms": 99}}, "/options/nope_ms"),
        ({"options": {"turn_ms": 7 * 24 * 3_600_000 + 1}}, "/options/turn_ms"),
        ({"options": {"nope_ms": 1999}, "visibility": "public"}, "/options/nope_ms"),
        ({"options": 3}, "/options"),
    ],
)
def test_options_are_bounded(match, body, pointer):
    assert match.players[0].refused("POST", "/v1/games", body)["errors"][0]["pointer"] == pointer


@pytest.mark.parametrize(
    "query", ["after=-1", "after=1.0", "after=true", "after=1&after=2", "wait_ms=30001", "afer=1", "after="]
)
def test_a_bad_query_is_refused(match, query):
    assert match.players[0].refused("GET", f"{match.path}/events?{query}")["code"] == "invalid_request"


@pytest.mark.parametrize(
    "content", [b"{", b"type=draw", b'{"type": "\xff"}', b"[" * 5_000, b'{"prompt": NaN}', b'"\\ud800"']
)
def test_a_body_that_is_not_json_is_malformed(match, content):
    assert (
        match.players[0].refused("POST", f"{match.path}/actions", content=content)["code"] == "malformed_json"
    )


def test_a_body_over_16_kib_is_too_large_with_or_without_a_length(match):
    player, fits = match.players[0], b" " * (16 * 1024 - 2) + b"{}"
    assert player.send("POST", f"{match.path}/back", content=fits).status_code == 200
    for content in (fits + b" ", iter([fits, b" "])):
        assert player.refused("POST", f"{match.path}/back", content=content)["code"] == "too_large"


def test_where_several_errors_fit_the_first_wins(service, match):
    nobody, stranger, actions = service.client(), service.player(), f"{match.path}/actions"
    assert nobody.refused("PUT", actions, content=b"{")["code"] == "unauthenticated"
    assert stranger.refused("PUT", actions, content=b"{")["code"] == "method_not_allowed"
    assert stranger.refused("POST", actions, content=b"{" * 20_000)["code"] == "too_large"
    assert stranger.refused("POST", actions, content=b"{")["code"] == "malformed_json"
    assert stranger.refused("POST", actions, {})["code"] == "invalid_request"
    assert stranger.refused("POST", actions, {"type": "draw", "prompt": 1})["code"] == "not_found"


def test_refusals_carry_their_headers(service, match):
    assert service.client("nonsense").send("GET", match.path).headers["WWW-Authenticate"] == "Bearer"
    assert service.client().send("GET", "/v1/players").headers["Allow"] == "POST"
    for path in (
        "/nowhere",
        "/v1/games/nonsense",
        "/v1/games/%00",
        "/v1/games/" + "f" * 20,
        "/assets/__init__.py",
    ):
        assert match.players[0].refused("GET", path)["code"] == "not_found"


@pytest.mark.parametrize(
    "request_bytes",
    [
        b"NONSENSE\r\n\r\n",
        b"GET /" + b"a" * 9_000 + b" HTTP/1.1\r\n\r\n",
        b"POST /v1/players HTTP/1.1\r\nHost: x\r\nContent-Length: x\r\n\r\n",
    ],
)
def test_even_broken_http_gets_a_problem(service, request_bytes):
    with socket.create_connection(("127.0.0.1", int(service.url.rpartition(":")[2]))) as connection:
        connection.sendall(request_bytes)
        head, _, body = connection.recv(65_536).partition(b"\r\n\r\n")
    assert b"application/problem+json" in head
    assert json.loads(body)["code"] == "malformed_request"


@pytest.mark.parametrize(
    ("content", "content_type"),
    [
        (codecs.BOM_UTF8 + b'{"max_players": 3}', "application/json"),
        ('{"max_players": 3}'.encode("utf-16"), "application/json"),
        (b'{"max_players": 3}', "application/x-www-form-urlencoded"),
        (b'{"max_players": 3, "visibility": null, "options": {"nope_ms": null}}\r\n', "text/plain"),
    ],
)
def test_json_is_taken_as_people_send_it(match, content, content_type):
    view = match.players[0].post("/v1/games", content=content, headers={"Content-Type": content_type})["view"]
    assert (view["max_players"], view["visibility"], view["options"]["nope_ms"]) == (3, "private", 5_000)


def test_a_request_whose_body_was_cut_off_is_not_taken_for_one_with_no_body(service):
    lobby = Match.lobby(service.players(2))
    head = f"POST {lobby.path}/start HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {lobby.players[0].token}"
    with socket.create_connection(("127.0.0.1", int(service.url.rpartition(":")[2]))) as connection:
        connection.sendall(f"{head}\r\nContent-Length: 17\r\n\r\n".encode())
        connection.shutdown(socket.SHUT_WR)
        assert b"malformed_request" in connection.makefile("rb").read()
    assert lobby.view()["status"] == "lobby"


def test_the_api_page_lists_every_error_in_order(request):
    page = (request.config.rootpath / "docs/api.md").read_text()
    places = [page.index(f"| {kind.status} | `{code}` |") for code, kind in KINDS.items()]
    assert places == sorted(places)
