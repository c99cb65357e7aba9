"""A webhook receiver on loopback, which answers as a test tells it to."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Delivery(NamedTuple):
    path: str
    headers: dict
    body: bytes
    mood: str

    @property
    def id(self):
        return self.headers["webhook-id"]

    @property
    def message(self):
        return json.loads(self.body)


class Receiver(ThreadingHTTPServer):
    """`mood` names the handler's method that answers."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.mood, self.deliveries, self.connections = "accept", [], 0
        self.retry_after = "1"
        self.released = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    def verify_request(self, *_):
        self.connections += 1
        return True

    def met(self, mood):
        return [each for each in self.deliveries if each.mood == mood]

    def accepted(self, type):
        """The data of each such message, once."""
        messages = {each.id: each.message for each in self.met("accept")}
        return [each["data"] for each in messages.values() if each["type"] == type]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, mood = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.server.mood
        self.server.deliveries.append(Delivery(self.path, dict(self.headers), body, mood))
        with suppress(OSError):
            getattr(self, mood)()

    def do_GET(self):
        self.do_POST()

    def accept(self):
        self.wfile.write(b"HTTP/1.0 204 No Content\r\n\r\n")

    def fail(self):
        self.wfile.write(b"HTTP/1.0 500 Oops\r\n\r\n")

    def gone(self):
        self.wfile.write(b"HTTP/1.0 410 Gone\r\n\r\n")

    def busy(self):
        self.wfile.write(f"HTTP/1.0 429 Slow Down\r\nRetry-After: {self.server.retry_after}\r\n\r\n".encode())

    def hang(self):
        self.server.released.wait()

    def trickle(self):
        self._drip(b"HTTP/1.0 200 OK\r\nX-Slow: ")

    def redirect(self):
        """To this same receiver, and with a body that never ends."""
        self._drip(f"HTTP/1.0 307 Elsewhere\r\nLocation: {self.server.url}/elsewhere\r\n\r\n".encode())

    def _drip(self, start):
        self.wfile.write(start)
        while not self.server.released.wait(0.05):
            self.wfile.write(b".")

    def log_message(self, *_):
        pass
