"""The archive's plain files, its check at start, and buckets that allow or implement less than MinIO."""

import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from structlog.testing import capture_logs

from ninelives.events.archive import Shelf, Storage, open_archive
from ninelives.events.store.errors import Unavailable
from ninelives.service.processes.preflight import check_archive
from ninelives.service.settings import Settings


class SparseS3(BaseHTTPRequestHandler):
    """Has no conditional put. While `may_list` is off, it answers as Amazon does without s3:ListBucket."""

    def do_GET(self):
        if self.path in self.server.objects:
            self.reply(200, self.server.objects[self.path])
        else:
            self.refuse(*((404, "NoSuchKey") if self.server.may_list else (403, "AccessDenied")))

    def do_PUT(self):
        content = self.rfile.read(int(self.headers["Content-Length"]))
        if "If-None-Match" in self.headers:
            self.refuse(501, "NotImplemented")
        else:
            self.server.objects[self.path] = content
            self.reply(200, b"")

    def refuse(self, status, code):
        self.reply(status, f'<?xml version="1.0"?>\n<Error><Code>{code}</Code></Error>'.encode())

    def reply(self, status, content):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), "ETag": '"1"'}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def s3(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), SparseS3) as server:
        server.objects, server.may_list = {}, False
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        for name in [
            each for each in os.environ if each.startswith("AWS_") or each.lower().endswith("_proxy")
        ]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_REGION"):
            monkeypatch.setenv(name, "test")
        yield server
        server.shutdown()


def check_files(archive):
    name = "ledger/tile/0"
    assert archive.get_file(name) is None
    assert archive.create_file(name, b"first") and not archive.create_file(name, b"second")
    assert archive.get_file(name) == b"first"
    archive.put_file(name, b"third")
    archive.check(writing=True)
    assert archive.get_file(name) == b"third" and archive.is_blank()
    for _ in range(2):
        archive.delete_file(name)
    assert archive.get_file(name) is None
    archive.put_file("000/00/game", b"")
    assert not archive.is_blank()


def test_files_in_a_folder(tmp_path):
    check_files(open_archive(str(tmp_path)))
    assert [each.name for each in tmp_path.rglob("*") if each.is_file()] == ["game"]


def test_a_bucket_with_no_conditional_put_still_keeps_the_first_file(s3):
    s3.may_list, archive = True, open_archive("s3://games")
    assert archive.create_file("name", b"first") and not archive.create_file("name", b"second")
    assert s3.objects == {"/games/name": b"first"}


def test_a_bucket_that_may_not_be_listed_works_and_is_warned_about(s3):
    with capture_logs() as logged:
        check_archive(Settings(archive_url="s3://games"), writing=True)
    assert [(line["event"], "s3:ListBucket" in line["cause"]) for line in logged] == [
        ("archive_unusable", True)
    ]

    archive = open_archive("s3://games")
    archive.put_file("name", b"kept")
    assert archive.get_file("name") == b"kept" and not archive.is_blank()
    with pytest.raises(Unavailable, match="s3:ListBucket"):
        archive.read("0" * 20, "0-0")


def test_a_bucket_that_is_away_stops_no_process(s3):
    s3.shutdown()
    s3.server_close()
    with capture_logs() as logged:
        check_archive(Settings(archive_url="s3://games"), writing=False)
    assert [line["event"] for line in logged] == ["archive_unusable"]


def test_the_released_name_of_storage_still_imports():
    assert Shelf is Storage
