"""A stand-in for a server or a mirror, whose records, ledger and keys a test can change."""

import gzip
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

from ninelives.service.ledger.formats.tiles import WIDTH, bundled, bundles_of
from tests.audit.ledgers import ORIGIN, checkpoint_over, entries_of
from tests.support.pure_games import SIGNER


class StandIn:
    def __init__(self):
        self.records, self.entries, self.signers, self.witnesses = [], [], [SIGNER], []
        self.origin, self.prefix, self.account = ORIGIN, "/v1/ledger", {"role": "auditor", "app_id": None}
        self.asked, self.sent = [], []
        # How many more records it sends before its replies break off.
        self.allowance = 1_000

    def enter(self, *records):
        self.records += records
        self.entries += entries_of(*records)

    def reply(self, path, query):
        self.asked.append(path)
        if path == "/v1/records":
            return b"".join(self._lines(int(query["since_ms"]), int(query["until_ms"])))
        checkpoint = checkpoint_over(self.entries, self.origin, self.signers[-1])
        for witness in self.witnesses:
            checkpoint = witness.cosigned(checkpoint)
        files = {f"{self.prefix}/checkpoint": str(checkpoint).encode()}
        for tile in bundles_of(len(self.entries)):
            entries = self.entries[tile.number * WIDTH :][:WIDTH]
            files[f"{self.prefix}/{tile.path}"] = bundled(entry.leaf for entry in entries)
        if self.account:
            keys = {"keys": [{"public_key": each.public_key} for each in self.signers]}
            files |= {
                "/v1/me": json.dumps(self.account).encode(),
                "/v1/signing-keys": json.dumps(keys).encode(),
            }
        return files.get(path)

    def _lines(self, since_ms, until_ms):
        for record in self.records:
            if since_ms <= record["events"][-1]["at_ms"] < until_ms:
                if not self.allowance:
                    yield b'{"format": "nineli'
                    return
                self.allowance -= 1
                self.sent.append(record["game_id"])
                yield json.dumps(record).encode() + b"\n"


@contextmanager
def serving(stand_in):
    """Sets its `url`. Every reply is compressed, as a CDN may send it."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            body = stand_in.reply(url.path, dict(parse_qsl(url.query)))
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(gzip.compress(body or b""))

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        stand_in.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield stand_in
        finally:
            server.shutdown()
