import socket
from urllib.parse import urlsplit

from tests.clients.steps import last_word, updates
from tests.support.http_games import Match
from tests.support.waiting import wait_until


def ticket_for(player, match):
    return player.post(f"{match.path}/tickets")["ticket"]


def test_a_ticket_opens_its_holders_stream_on_any_process_more_than_once(service):
    match = Match.started(service.players(2))
    ticket = ticket_for(match.players[1], match)
    for web in (0, 1):
        with service.client(web=web).stream(match.path, ticket=ticket) as stream:
            assert next(updates(stream))["view"]["you"] == match.view(1)["you"]


def test_a_ticket_opens_nothing_else_and_a_token_is_no_ticket(service):
    players = service.players(2)
    match, other = Match.started(players), Match.started(players)
    ticket, nobody = ticket_for(players[0], match), service.client()
    refusals = [
        nobody.refused("GET", f"{other.path}/stream", ticket=ticket),
        nobody.refused("GET", f"{match.path}/events", ticket=ticket),
        nobody.refused("GET", f"{match.path}/stream", ticket=players[0].token),
        nobody.refused("GET", f"{match.path}/stream"),
        service.client(ticket).refused("GET", match.path),
    ]
    assert {each["code"] for each in refusals} == {"unauthenticated"}
    assert service.player().refused("POST", f"{match.path}/tickets")["code"] == "not_found"


def test_a_ticket_expires_and_the_stream_that_it_opened_goes_on(tight):
    match = Match.lobby(tight.players(1))
    before = set(tight.redis.ask("KEYS", "nl:ticket:*"))
    ticket = ticket_for(match.players[0], match)
    (key,) = set(tight.redis.ask("KEYS", "nl:ticket:*")) - before
    assert 0 < tight.redis.ask("PTTL", key) <= 60_000
    with tight.client().stream(match.path, ticket=ticket) as stream:
        next(stream)
        tight.redis.ask("PEXPIRE", key, 0)
        assert tight.client().refused("GET", f"{match.path}/stream", ticket=ticket)["status"] == 401
        match.players[0].post(f"{match.path}/bots")
        assert next(updates(stream))["view"]["version"] == 2


def test_a_ticket_and_its_stream_end_with_their_token(service):
    match = Match.lobby(service.players(1))
    ticket, browser = ticket_for(match.players[0], match), service.client(web=1)
    with browser.stream(match.path, ticket=ticket) as stream:
        next(stream)
        match.players[0].delete("/v1/me")
        assert last_word(stream) == "unauthenticated"
    assert browser.refused("GET", f"{match.path}/stream", ticket=ticket)["status"] == 401


def test_no_token_or_ticket_reaches_a_log(tight):
    match = Match.started(tight.players(2))
    player, nobody = match.players[0], tight.client()
    ticket = ticket_for(player, match)
    with nobody.stream(match.path, ticket=ticket) as stream:
        next(stream)
    nobody.refused("GET", f"{match.path}/stream", ticket=player.token)
    nobody.refused("GET", f"/v1/{player.token}", ticket=ticket)
    player.refused("GET", f"/v1/games/{player.token}")
    with socket.create_connection(("127.0.0.1", urlsplit(tight.url).port)) as connection:
        connection.sendall(f"GET /?ticket={ticket} HTTP/1.1\r\nBearer {player.token}\r\n\r\n".encode())
        assert connection.recv(1_024).startswith(b"HTTP/1.1 400")
    player.get("/v1/me", headers={"X-Request-Id": "the-last-of-them"})
    wait_until(lambda: "the-last-of-them" in tight.logs(), "the access log")
    assert '"stream_game"' in tight.logs()
    assert ticket not in tight.logs()
    assert player.token[-48:] not in tight.logs()
