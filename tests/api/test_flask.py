"""The application is an ordinary Flask application, on any WSGI server that can stream."""

import threading

import pytest
from flask import request
from werkzeug.serving import make_server

from ninelives.service.api.app import create_app
from ninelives.service.wiring import Services
from tests.clients.steps import updates
from tests.support.client import Client
from tests.support.http_games import Match


@pytest.fixture
def threaded(service):
    """Werkzeug's own server, with a hook such as an extension would add."""
    wired = Services(service.wired.settings)
    wired.check_in()
    app = create_app(wired)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    server.url, server.seen = f"http://127.0.0.1:{server.port}", []
    app.before_request(lambda: server.seen.append(request.endpoint))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    wired.hub.close()
    server.shutdown()
    wired.store.close()


def test_a_before_request_hook_sees_a_move(threaded):
    Match.started([Client.sign_up(threaded.url) for _ in range(2)]).act(0, "draw")
    assert threaded.seen[-1] == "play.act"


def test_a_stream_follows_moves_made_here_and_on_another_process(service, threaded):
    match = Match.started([Client.sign_up(threaded.url), service.player()])
    with match.players[0].stream(match.path) as stream:
        coming = updates(stream)
        assert next(coming)["view"]["status"] == "playing"
        drawn = match.act(0, "draw")
        assert next(coming)["receipt"] == drawn["receipt"]
        match.players[1].post(f"{match.path}/concede")
        assert [each["view"]["winner"] for each in coming] == [0]
