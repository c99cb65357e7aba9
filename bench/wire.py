"""A lean HTTP client, since the load shares two cores with the service that it measures."""

import asyncio
import time

import orjson


class Overloaded(RuntimeError):
    """A 503, after which a real client asks again."""


class Connection(asyncio.Protocol):
    """One request at a time, kept alive."""

    def __init__(self):
        self._buffer, self._reply = b"", None

    @classmethod
    async def open(cls, port):
        return (await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port))[1]

    def connection_made(self, transport):
        self.transport = transport

    def connection_lost(self, error):
        if self._reply and not self._reply.done():
            self._reply.set_exception(ConnectionError("the service closed the connection"))

    def data_received(self, data):
        self._buffer += data
        head, found, body = self._buffer.partition(b"\r\n\r\n")
        if found and len(body) >= int(head.partition(b"Content-Length: ")[2].partition(b"\r")[0] or 0):
            self._buffer = b""
            if not self._reply.done():
                self._reply.set_result((int(head[9:12]), body))

    async def exchange(self, method, path, token=None, body=None):
        """Gives the reply's status and bytes."""
        if self.transport.is_closing():
            raise ConnectionError("the service closed the connection")
        self._reply = asyncio.get_running_loop().create_future()
        self.transport.write(request(method, path, token, body))
        return await self._reply

    async def send(self, method, path, token=None, body=None):
        """Gives the reply's bytes. Any refusal ends the benchmark."""
        status, content = await self.exchange(method, path, token, body)
        if status >= 400:
            raise (Overloaded if status == 503 else RuntimeError)(f"{method} {path}: {content[:300]}")
        return content

    async def json(self, *arguments):
        return orjson.loads(await self.send(*arguments))


class EventStream(asyncio.Protocol):
    """Keeps a seat's latest Update, and when it came."""

    def __init__(self):
        self._buffer, self._changed = b"", asyncio.Event()
        self._data, self._update, self._refusal = None, None, b""
        self.version, self.arrived_s, self.open = 0, 0.0, True

    @classmethod
    async def follow(cls, port, path, token, after=0):
        transport, stream = await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port)
        stream.transport = transport
        transport.write(request("GET", f"{path}/stream?after={after}", token))
        await stream.beyond(0)
        return stream

    def connection_lost(self, error):
        self.open = False
        self._changed.set()

    def data_received(self, data):
        if data.startswith(b"HTTP/") and data[9:12] != b"200":
            self._refusal = data
            self.transport.close()
        # The chunked framing needs no parsing: a frame is one chunk, and holds no blank line.
        *frames, self._buffer = (self._buffer + data).split(b"\n\n")
        for frame in frames:
            head, found, content = frame.partition(b"\ndata: ")
            if found:
                self.version, self.arrived_s = int(head.rpartition(b"id: ")[2]), time.time()
                self._data, self._update = content, None
                self._changed.set()

    @property
    def update(self):
        self._update = self._update or orjson.loads(self._data)
        return self._update

    async def beyond(self, version):
        while self.version <= version:
            if not self.open:
                kind = Overloaded if self._refusal[9:12] == b"503" else ConnectionError
                raise kind(f"a stream ended early: {self._refusal}")
            self._changed.clear()
            await self._changed.wait()


def request(method, path, token=None, body=None):
    content = b"" if body is None else orjson.dumps(body)
    lines = [f"{method} {path} HTTP/1.1", "Host: localhost"]
    if token:
        lines.append(f"Authorization: Bearer {token}")
    if method != "GET":
        lines += ["Content-Type: application/json", f"Content-Length: {len(content)}"]
    return "\r\n".join([*lines, "", ""]).encode() + content
