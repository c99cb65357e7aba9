"""A TCP relay on loopback that loses what a test tells it to."""

import re
import socket
import threading
from contextlib import suppress


class Relay:
    """With `loses_replies`, each POST reaches the server, and the first reply to it never comes back."""

    def __init__(self, url, loses_replies=False):
        self._port, self._loses_replies = int(url.rpartition(":")[2]), loses_replies
        self._listener, self._sockets = socket.create_server(("127.0.0.1", 0)), []
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.requests, self.lost = [], set()
        _in_thread(self._accept)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _close(self._listener, *self._sockets)

    def cut(self):
        """Ends every open connection."""
        _close(*self._sockets)

    def _accept(self):
        with suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.create_connection(("127.0.0.1", self._port))
                self._sockets += [near, far]
                doomed = threading.Event()
                _in_thread(self._carry, near, far, self._noting(doomed))
                _in_thread(self._carry, far, near, lambda _, doomed=doomed: not doomed.is_set())

    def _noting(self, doomed):
        def note(piece):
            self.requests += re.findall(r"(?m)^((?:GET|POST) \S+) HTTP", piece.decode("latin-1"))
            key = re.search(rb"(?i)idempotency-key: (\S+)", piece)
            if self._loses_replies and key and key[1] not in self.lost:
                self.lost.add(key[1])
                doomed.set()
            return True

        return note

    def _carry(self, source, target, passes):
        with suppress(OSError):
            source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while (piece := source.recv(65_536)) and passes(piece):
                target.sendall(piece)
        _close(source, target)


def _close(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()


def _in_thread(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()
