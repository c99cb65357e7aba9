"""The archive's plain files, its check at start, and buckets that allow or implement less than MinIO."""

import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from structlog.testing import capture_logs

from ninelives.events.archive import open_archive
from ninelives.events.store.errors import Unavailable
from ninelives.service.processes.preflight import check_archive
from ninelives.service.settings import CannotStart, Settings

# Amazon's redirect to a bucket's own region has no Location header.
REFUSALS = {
    "another region": (301, "PermanentRedirect"),
    "an opt-in region": (400, "IllegalLocationConstraintException"),
}
BUCKET = Settings(archive_url="s3://games")


class SparseS3(BaseHTTPRequestHandler):
    """Has no bulk delete, and whichever other shortcoming its server is given."""

    def do_GET(self):
        if self.server.shortcoming in REFUSALS:
            self.refuse(*REFUSALS[self.server.shortcoming])
        elif self.path in self.server.objects:
            self.reply(200, self.server.objects[self.path])
        elif self.server.shortcoming == "no listing":
            self.refuse(403, "AccessDenied")
        elif "list-type" in self.path:
            self.reply(200, b"<ListBucketResult></ListBucketResult>")
        else:
            self.refuse(404, "NoSuchKey")

    def do_PUT(self):
        content, conditional = (
            self.rfile.read(int(self.headers["Content-Length"])),
            self.headers["If-None-Match"],
        )
        if conditional and self.server.shortcoming == "refuses conditions":
            self.refuse(501, "NotImplemented")
        elif (
            conditional
            and self.path in self.server.objects
            and self.server.shortcoming != "ignores conditions"
        ):
            self.refuse(412, "PreconditionFailed")
        else:
            self.server.objects[self.path] = content
            self.reply(200, b"")

    def do_DELETE(self):
        if self.server.shortcoming == "no deleting":
            self.refuse(403, "AccessDenied")
        else:
            self.server.objects.pop(self.path, None)
            self.reply(204, b"")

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
        server.objects, server.shortcoming = {}, None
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


@pytest.mark.parametrize("shortcoming", REFUSALS)
def test_a_wrong_region_stops_a_process(shortcoming, s3):
    s3.shortcoming = shortcoming
    with pytest.raises(CannotStart, match="not in AWS_REGION"):
        check_archive(BUCKET, writing=False)


@pytest.mark.parametrize("shortcoming", ["ignores conditions", "refuses conditions"])
def test_a_bucket_that_lets_writers_overwrite_each_other_stops_a_worker(shortcoming, s3):
    s3.shortcoming = shortcoming
    with pytest.raises(CannotStart, match="If-None-Match"):
        check_archive(BUCKET, writing=True)
    with pytest.raises(Unavailable, match="If-None-Match"):
        open_archive("s3://games").create_file("name", b"first")
    assert s3.objects == {}


def test_a_bucket_with_no_bulk_delete_keeps_no_deleted_file(s3):
    check_archive(BUCKET, writing=True)
    (archive := open_archive("s3://games")).create_file("name", b"first")
    archive.delete_file("name")
    assert s3.objects == {}


@pytest.mark.parametrize(
    ("shortcoming", "right"), [("no listing", "ListBucket"), ("no deleting", "DeleteObject")]
)
def test_a_bucket_that_lacks_a_right_works_and_is_warned_about(shortcoming, right, s3):
    s3.shortcoming = shortcoming
    with capture_logs() as logged:
        check_archive(BUCKET, writing=True)
    assert [(line["event"], right in line["cause"]) for line in logged] == [("archive_unusable", True)]
    assert open_archive("s3://games").create_file("name", b"first")


def test_a_bucket_that_may_not_be_listed_calls_no_game_damaged(s3):
    s3.shortcoming = "no listing"
    archive = open_archive("s3://games")
    archive.put_file("name", b"kept")
    assert archive.get_file("name") == b"kept" and not archive.is_blank()
    with pytest.raises(Unavailable, match="s3:ListBucket"):
        archive.read("0" * 20, "0-0")


def test_a_bucket_that_is_away_stops_no_process(s3):
    s3.shutdown()
    s3.server_close()
    with capture_logs() as logged:
        check_archive(BUCKET, writing=False)
    assert [line["event"] for line in logged] == ["archive_unusable"]
