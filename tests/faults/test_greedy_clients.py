"""A client that sends too much, or too slowly, holds up nobody else."""

import json
import socket
import threading
import time
from contextlib import suppress

import pytest

from ninelives.service.processes import connections

MEGABYTE = b"x" * 2**20
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"


def connect(service):
    return socket.create_connection(("127.0.0.1", int(service.url.rpartition(":")[2])), timeout=30)


def head(request_line, framing):
    return f"{request_line} HTTP/1.1\r\nHost: x\r\n{framing}\r\n\r\n".encode()


def chunk(content):
    return b"%x\r\n%b\r\n" % (len(content), content)


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(
    ("request_line", "statuses"),
    [
        ("POST /v1/players", [413]),
        ("POST /v1/games", [401]),
        ("POST /nowhere", [404]),
        ("GET /healthz", [200]),
        ("PUT /healthz", [405]),
    ],
)
def test_a_huge_body_gets_its_reply_and_is_not_parsed(service, request_line, statuses, chunked):
    framing = "Transfer-Encoding: chunked" if chunked else f"Content-Length: {20 * len(MEGABYTE)}"
    with connect(service) as connection:
        # Like most clients, it reads nothing until it has sent everything.
        connection.sendall(head(request_line, framing))
        for _ in range(20):
            connection.sendall(chunk(MEGABYTE) if chunked else MEGABYTE)
        connection.sendall((chunk(b"") if chunked else b"") + HEALTH)
        reply = connection.makefile("rb").read()
    assert [int(each[:3]) for each in reply.split(b"HTTP/1.1 ")[1:]] == statuses
    assert b"Connection: close" in reply


def test_a_small_body_that_nobody_read_leaves_the_connection_usable(service):
    with connect(service) as connection:
        connection.sendall(head("GET /healthz", "Content-Length: 2") + b"{}")
        name = chunk(json.dumps({"name": "Ann"}).encode()) + chunk(b"")
        connection.sendall(head("POST /v1/players", "Transfer-Encoding: chunked") + name)
        connection.sendall(head("GET /healthz", "Connection: close"))
        reply = connection.makefile("rb").read()
    assert [int(each[:3]) for each in reply.split(b"HTTP/1.1 ")[1:]] == [200, 201, 200]


@pytest.mark.parametrize(
    ("first", "repeated"),
    [
        (head("POST /v1/players", f"Content-Length: {2**40}"), MEGABYTE),
        (head("POST /v1/players", "Transfer-Encoding: chunked"), (b"1" + b";a" * 4_000 + b"\r\n \r\n") * 100),
        (b"", HEALTH * 1_000),
    ],
    ids=["a body", "chunk extensions", "pipelined requests"],
)
def test_others_are_served_while_one_client_never_stops_sending(service, first, repeated):
    sending, ended = threading.Event(), threading.Event()

    def send():
        with suppress(OSError):
            greedy.sendall(first)
            while True:
                greedy.sendall(repeated)
                sending.set()
        ended.set()

    def read():
        with suppress(OSError):
            while greedy.recv(2**20):
                pass

    with connect(service) as greedy:
        threads = [threading.Thread(target=each) for each in (send, read)]
        for thread in threads:
            thread.start()
        assert sending.wait(30)
        for _ in range(5):
            assert service.client().get("/healthz")["status"] == "ok"
        assert not ended.is_set()
        greedy.shutdown(socket.SHUT_RDWR)
        for thread in threads:
            thread.join()


def test_a_trickle_does_not_buy_more_time():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        reader = connections.Reader(ours)
        reader.allow(0.05)
        with pytest.raises(TimeoutError):
            for _ in range(100):
                theirs.send(b"x")
                assert reader.recv(1) == b"x"
                time.sleep(0.01)


@pytest.mark.slow
def test_a_body_that_never_ends_gets_a_problem(service):
    with connect(service) as connection:
        connection.settimeout(connections.BODY_WITHIN_S + 20)
        connection.sendall(head("POST /v1/players", "Content-Length: 100") + b"{")
        assert b"malformed_request" in connection.makefile("rb").read()
