"""A TCP proxy on loopback that behaves like a phone's link on a bad day."""

import asyncio
import random
import socket
import struct
import threading
from collections import Counter
from contextlib import contextmanager, suppress


class BadLink:
    """Each piece of data, either way, takes half a round trip, and may stall or reset its connection."""

    def __init__(self, port, round_trip_ms=(150, 600), stalls=0.03, resets=0.02, seed=0):
        self._port, self._round_trip_ms, self._stalls, self._resets = port, round_trip_ms, stalls, resets
        self._rng = random.Random(seed)
        self._open, self._silenced = set(), set()
        self.counts = Counter()

    def silence(self):
        """The connections that are open now swallow everything, with no sign to either end."""
        self._silenced = set(self._open)

    async def serve(self, listener, stopped):
        async with await asyncio.start_server(self._connected, sock=listener):
            await asyncio.to_thread(stopped.wait)
            for near in self._open:
                near.transport.abort()

    async def _connected(self, from_near, near):
        ends = [near]
        self._open.add(near)
        self.counts["connections"] += 1
        try:
            # TCP's handshake costs a round trip.
            await asyncio.sleep(2 * self._one_way_s())
            from_far, far = await asyncio.open_connection("127.0.0.1", self._port)
            ends.append(far)
            async with asyncio.TaskGroup() as tasks:
                for reader, writer in ((from_near, far), (from_far, near)):
                    in_flight = asyncio.Queue()
                    tasks.create_task(self._send(reader, in_flight))
                    tasks.create_task(self._deliver(in_flight, writer, near))
        except* (OSError, asyncio.CancelledError):
            for end in ends:
                with suppress(OSError):
                    reset_on_close = struct.pack("ii", 1, 0)
                    end.get_extra_info("socket").setsockopt(
                        socket.SOL_SOCKET, socket.SO_LINGER, reset_on_close
                    )
        finally:
            self._open.discard(near)
            for end in ends:
                end.close()

    async def _send(self, reader, in_flight):
        piece = True
        while piece:
            piece = await reader.read(65_536)
            stalled = self._rng.random() < self._stalls
            self.counts.update(pieces=1, stalls=stalled)
            in_flight.put_nowait((asyncio.get_running_loop().time() + self._one_way_s() + stalled, piece))

    async def _deliver(self, in_flight, writer, near):
        """In order, so a piece that stalls holds up those behind it."""
        piece = True
        while piece:
            due_s, piece = await in_flight.get()
            await asyncio.sleep(due_s - asyncio.get_running_loop().time())
            if near in self._silenced:
                continue
            if self._rng.random() < self._resets:
                self.counts["resets"] += 1
                raise ConnectionResetError
            writer.write(piece) if piece else writer.write_eof()
            await writer.drain()

    def _one_way_s(self):
        return self._rng.uniform(*self._round_trip_ms) / 2_000


@contextmanager
def bad_link(url, **faults):
    """A link to the server at `url`, which is on loopback. It has a `url` of its own."""
    link, stopped = BadLink(int(url.rpartition(":")[2]), **faults), threading.Event()
    listener = socket.create_server(("127.0.0.1", 0))
    link.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    thread = threading.Thread(target=asyncio.run, args=(link.serve(listener, stopped),))
    thread.start()
    try:
        yield link
    finally:
        stopped.set()
        thread.join()
