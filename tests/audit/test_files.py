"""Records verify however they were saved, and any other file gets one line that names the cause."""

import gzip
import json
import lzma

import pytest

from ninelives.service.audit import documents
from ninelives.service.cli.verify import verify
from tests.audit.records import honest, run, saved, with_annex
from tests.support.pure_games import SIGNER

RECORD = with_annex(honest()) | {"texts": {"d1:reason": "Zoë’s 🐱"}}  # noqa: RUF001
LINE = json.dumps(RECORD, ensure_ascii=False)
PRETTY = json.dumps(RECORD, indent=2, ensure_ascii=False)
PROBLEM = {"title": "Unavailable", "status": 503, "code": "unavailable", "detail": "Redis went away."}
HEADERS = "HTTP/2 200 \r\ncontent-type: application/json\r\nx-request-id: 7\r\n\r\n"
FORMS = {
    "pretty": PRETTY.encode(),
    "keys sorted": json.dumps(RECORD, sort_keys=True).encode(),
    "CRLF": PRETTY.replace("\n", "\r\n").encode(),
    "whole numbers with a point": json.dumps(json.loads(LINE, parse_int=float)).encode(),
    "gzip": gzip.compress(LINE.encode()),
    "gzip of UTF-16": gzip.compress(PRETTY.encode("utf-16")),
    "curl -i": f"HTTP/1.1 100 Continue\r\n\r\n{HEADERS}{LINE}".encode(),
    "curl -i in PowerShell": f"{HEADERS}{LINE}".encode("utf-16"),
    "array": f" [\n{LINE}\n] ".encode(),
    **{name: PRETTY.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")},
    "UTF-16 big-endian with a mark": f"\ufeff{PRETTY}".encode("utf-16-be"),
}
EXPORTS = {
    "lines": f"{LINE}\r\n\r\n{LINE}\n{LINE}".encode(),
    "array": json.dumps([RECORD] * 3, indent=1).encode(),
    "joined files": PRETTY.encode("utf-8-sig") * 3,
    "joined gzip files": gzip.compress(f"{LINE}\n".encode()) * 3,
}
BAD = {
    "it is empty": b" [ ]\n",
    "cut short: the value that begins at line 1": PRETTY.encode()[:20_000],
    "cut short: its gzip data": gzip.compress(LINE.encode())[:-2_000],
    "gzip data is damaged": b"\x1f\x8b" + b"x" * 99,
    "not whole text": LINE.encode("utf-16")[:-1],
    "not JSON at line 2": b'{\n"format" "ninelives-record/1", "events": []}',
    'not a JSON object at line 1, which has "<html>"': b"<html>\n<p>Bad gateway",
    "text in UTF-8 or UTF-16": b"\x89PNG\r\n\x1a\n",
    'which has "HTTP/1.1 502 Bad Gateway"': b"HTTP/1.1 502 Bad Gateway\r\nServer: nginx\r\n\r\n<html>",
    "HTTP/1.1 301 Moved": b"HTTP/1.1 301 Moved\r\nLocation: /there\r\n\r\n",
    'which has "\\"{': json.dumps(LINE).encode(),
    "Unpack any archive but a gzip": lzma.compress(LINE.encode()),
    'an object with the fields ["name"]': b'{"name": "Lina"}',
    "it is an Update": b'{"events": [], "view": {}, "receipt": {}}',
    "it is an array": b"[[1]]",
    "nested too deeply": b'{"a":' * 100_000,
    "digits": b'{"a": ' + b"9" * 10_000 + b"}",
    "a number is too large": b'{"a": 1e999}',
    "not JSON at line 1": b'{"a": [1,]}',
    "NaN": b'{"a": NaN}',
    'the key "winner" twice': LINE.replace('"winner":', '"winner": 9, "\\u0077inner":').encode(),
    "(503 unavailable) and no record: Redis went away.": json.dumps(PROBLEM).encode(),
}


def check(data):
    return run(verify, "-", "--public-key", SIGNER.public_key, stdin=data)


@pytest.mark.parametrize("form", FORMS)
def test_a_record_saved_in_another_way(form, tmp_path):
    plain = check(LINE.encode()).output
    assert ": sound." in plain
    assert check(FORMS[form]).output == plain
    (tmp_path / "game").write_bytes(FORMS[form])
    assert run(verify, tmp_path / "game").exit_code == 0


@pytest.mark.parametrize("form", EXPORTS)
@pytest.mark.parametrize("block_bytes", [7, 2**18])
def test_an_export(form, block_bytes, monkeypatch):
    monkeypatch.setattr(documents, "_BLOCK_BYTES", block_bytes)
    result = check(EXPORTS[form])
    assert (result.exit_code, result.output.splitlines()[-1]) == (0, "In all: 1 sound, 2 repeated.")


def test_a_value_may_be_split_between_reads_at_any_character(tmp_path, monkeypatch):
    value = {"a": [True, False, None, -12.5e30, 'é🐱\\"'], "b": {}}
    path = saved(tmp_path / "values", value, [value, value])
    monkeypatch.setattr(documents, "_LOOKAHEAD_CHARS", 4)
    for block_bytes in range(1, path.stat().st_size):
        monkeypatch.setattr(documents, "_BLOCK_BYTES", block_bytes)
        assert list(documents.documents_in(str(path))) == [(1, value), (2, value), (2, value)]


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file(cause):
    result = check(BAD[cause])
    [line] = result.output.splitlines()
    assert result.exit_code == 2
    assert cause in line


@pytest.mark.parametrize(
    ("start", "filler", "cause"),
    [
        (b'{"a": "', b"x", "no value ends in 16,000,000 characters"),
        (b"", b"\n", "too large"),
        (b"", b"[]" + b" " * 20, "too large"),
        (b"", b": beat" * 9 + b"\n", "too large"),
        (b"", b'{"format": "ninelives-record/2"}', "hold no game"),
    ],
    ids=["text", "blanks", "arrays", "comments", "hollow records"],
)
def test_a_small_file_that_unpacks_to_a_huge_one(start, filler, cause):
    result = check(gzip.compress(start) + gzip.compress(filler * (2**20 // len(filler))) * 200)
    assert result.exit_code == 2
    assert cause in result.output


def test_a_file_that_cannot_be_opened(tmp_path):
    result = run(verify, tmp_path / "none", tmp_path)
    assert result.exit_code == 2
    assert "No such file" in result.output
    assert "a folder that holds no record" in result.output


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (f"{LINE}\n{json.dumps(PROBLEM)}\n".encode(), "at line 2 the server sent an error"),
        (f"{LINE}\n{LINE[:900]}".encode(), "the value that begins at line 2 does not end"),
        (gzip.compress(f"{LINE}\n{LINE}\n".encode(), 0)[:-2_000], "gzip data does not end"),
        (f"[{LINE}".encode(), "the array that begins at line 1 does not end"),
        (f"[{LINE},".encode(), "the array that begins at line 1 does not end"),
        (f"[{LINE} {LINE}]".encode(), "a comma or ] must follow"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_export_that_breaks_off_is_judged_as_far_as_it_goes(data, cause):
    result = check(data)
    assert result.exit_code == 2
    assert cause in result.output
    assert "In all: 1 sound, 1 unreadable." in result.output
