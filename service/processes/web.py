"""The web server: `python -m ninelives.service.processes.web FD`, given a listening socket.

This module imports little, since gevent must patch the standard library before Redis's client is loaded.
"""

import os
import resource
import sys
import time
from contextlib import suppress
from functools import lru_cache
from typing import Any

import gevent
from gevent.pool import Pool
from gevent.server import StreamServer
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from gunicorn.http import wsgi
from gunicorn.http.errors import NoMoreData
from gunicorn.http.parser import RequestParser
from gunicorn.util import http_date
from gunicorn.workers.ggevent import GeventWorker

from ninelives.service.processes.connections import BODY_WITHIN_S, KEEP_ALIVE_S, Reader, is_stuck_in
from ninelives.service.processes.orphans import die_with_parent
from ninelives.service.settings import Settings, read_settings

DRAIN_S = 5
_BACKLOG = 4_096
# The event loop takes in a limited number of sockets at a turn, so a long turn may have left some.
_SHORT_TURN_S, _MOST_TURNS = 0.005, 4


class _Response(wsgi.Response):  # type: ignore[misc]
    """Writes with one system call where gunicorn and gevent take up to four."""

    headers_sent: bool

    def write(self, chunk: bytes) -> None:
        if self.headers_sent and self.chunked and chunk:
            self._send(b"%X\r\n%b\r\n" % (len(chunk), chunk))
        elif not self.headers_sent and len(chunk) == self.response_length:
            head = [
                *self.default_headers(),
                *[f"{name}: {value}\r\n" for name, value in self.headers],
                "\r\n",
            ]
            self.headers_sent = True
            self._send("".join(head).encode("latin-1") + chunk)
        else:
            super().write(chunk)

    def default_headers(self) -> list[str]:
        if self.chunked:
            return list(super().default_headers())
        connection = "close" if self.should_close() else "keep-alive"
        return [
            f"HTTP/1.1 {self.status}\r\nDate: {_http_date(int(time.time()))}\r\nConnection: {connection}\r\n"
        ]

    def _send(self, data: bytes) -> None:
        if (sent := self.sock.send(data)) < len(data):
            self.sock.sendall(data[sent:])


_http_date = lru_cache(maxsize=1)(http_date)


class WebWorker(GeventWorker):  # type: ignore[misc]
    in_flight = 0

    def run(self) -> None:
        """Unlike gunicorn's own, hands its streams over and does not wait for idle connections."""
        (listener,) = self.sockets
        self.cfg: Any = _Options(self.cfg)
        server = self.app.accepting = StreamServer(
            listener, lambda *peer: self.handle(listener, *peer), spawn=Pool(self.worker_connections)
        )
        if self.cfg.workers > 1:
            server.max_accept = 1
        server.start()
        while self.alive:
            self.notify()
            gevent.sleep(0.25 - time.monotonic() % 0.25)
        server.close()
        self.wsgi.extensions["ninelives"].hub.close()
        until_s = time.monotonic() + DRAIN_S
        while self.in_flight and time.monotonic() < until_s:
            gevent.sleep(0.05)

    def handle(self, listener: Any, client: Any, address: Any) -> None:
        """Unlike gunicorn's own, never reads a long body to its end in order to reach the next request."""
        reader, here = Reader(client), listener.getsockname()
        parser = RequestParser(self.cfg, reader, address)
        try:
            reader.allow(KEEP_ALIVE_S)
            for request in parser:
                reader.allow(BODY_WITHIN_S)
                if not self._serve(here, request, client, address, reader):
                    if is_stuck_in(request.body):
                        reader.linger()
                    break
                reader.await_next_request()
        except (OSError, NoMoreData):
            # The client has gone, or has been idle for too long.
            pass
        except Exception as error:
            self.handle_error(None, client, address, error)
            reader.linger()
        finally:
            client.close()

    def _serve(self, here: Any, request: Any, client: Any, address: Any, reader: Reader) -> bool:
        """Gives whether the connection can serve another request."""
        response, environ = wsgi.create(request, client, address, here, self.cfg, _Response)
        environ["ninelives.unread_ms"] = reader.unread_ms
        body: Any = None
        self.in_flight += 1
        try:
            body = self.wsgi(environ, response.start_response)
            if not self.alive or is_stuck_in(request.body):
                response.force_close()
            for chunk in body:
                response.write(chunk)
            response.close()
        except (OSError, gevent.GreenletExit):
            # The client has gone, or reads too slowly.
            response.force_close()
        finally:
            self.in_flight -= 1
            if hasattr(body, "close"):
                body.close()
        return not response.should_close()

    def handle_error(self, request: Any, client: Any, address: Any, error: BaseException) -> None:
        """Bad HTTP gets a problem reply too, and its text, which may hold a token, stays out of the log."""
        from ninelives.service.api.problems import raw_reply

        if isinstance(error, Exception):
            with suppress(OSError):
                client.sendall(raw_reply(error, malformed=type(error).__module__ == "gunicorn.http.errors"))


class _Logger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        """Leaves gunicorn's lines to the handler that all logs share."""
        self.error_log.propagate = True

    def access(self, *_: object) -> None:
        pass


class _Options:
    """gunicorn's settings as plain attributes. It reads dozens for each request, each through two calls."""

    def __init__(self, cfg: Any) -> None:
        self._cfg = cfg

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, value := getattr(self._cfg, name))
        return value


class Server(BaseApplication):  # type: ignore[misc]
    accepting: Any = None

    def __init__(self, settings: Settings, descriptor: int) -> None:
        self._settings = settings
        self._descriptor = descriptor
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._descriptor}",
            "backlog": _BACKLOG,
            "workers": self._settings.web_processes,
            "worker_class": WebWorker,
            "worker_connections": self._settings.max_connections,
            "graceful_timeout": DRAIN_S + 2,
            "logger_class": _Logger,
            "control_socket_disable": True,
            "forwarded_allow_ips": "",
            "post_fork": lambda arbiter, worker: die_with_parent(worker.ppid),
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from ninelives.service.processes.web_app import start_app

        return start_app(self._settings, self._read_what_has_arrived)

    def _read_what_has_arrived(self) -> None:
        """Returns once every request that had reached this process has been read."""
        if self.accepting is None:
            return
        usual, self.accepting.max_accept = self.accepting.max_accept, _BACKLOG
        try:
            for _ in range(_MOST_TURNS):
                began_s = time.monotonic()
                # Poll the sockets; let those that are ready read; let new connections read.
                for pause_s in (0.0001, 0, 0):
                    gevent.sleep(pause_s)
                if time.monotonic() - began_s < _SHORT_TURN_S:
                    return
        finally:
            self.accepting.max_accept = usual


def main(descriptor: int) -> None:
    from ninelives.service.logs import configure_logs

    settings = read_settings(os.environ)
    configure_logs("web", settings.log_level)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        wanted = settings.max_connections + 1_000
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (wanted if most_files < 0 else min(wanted, most_files), most_files)
        )
    Server(settings, descriptor).run()


if __name__ == "__main__":
    main(int(sys.argv[1]))
