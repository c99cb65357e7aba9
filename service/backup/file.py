"""The frame of a backup: a header, typed lines, and a trailer with their counts and checksum."""

import codecs
import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import IO

import msgspec

from ninelives.service.audit.documents import Unreadable, documents_in, unpacked
from ninelives.service.backup.lines import EndLine, Line, type_of

BACKUP_FORMAT = "ninelives-backup/1"
# The most that Redis takes in one value. No tighter bound is set, so that any real backup restores.
MAX_LINE_BYTES = 512 * 1024 * 1024
_MAX_HEADER_BYTES = 4_096
_MAX_BLANK_LINES = 1_000
_MAX_REASON_CHARS = 200
_LINES: msgspec.json.Decoder[Line | EndLine] = msgspec.json.Decoder(Line | EndLine)
_NOT_JSON = (ValueError, RecursionError)
_CHANGED = "it was changed after it was written: its checksum or counts are wrong"
_REFORMATTED = "it was reformatted, and its checksum no longer fits: use the file as it was written"


class BackupWriter:
    """Writes plain lines. The caller compresses them."""

    def __init__(self, output: IO[bytes], created_ms: int) -> None:
        self._output = output
        self._checksum = hashlib.sha256()
        self.counts: Counter[str] = Counter()
        self._write({"format": BACKUP_FORMAT, "created_ms": created_ms})

    def add(self, line: Line) -> None:
        self._write(line)
        self.counts[type_of(line)] += 1

    def end(self) -> None:
        self._write(EndLine(dict(self.counts), self._checksum.hexdigest()))

    def _write(self, line: object) -> None:
        self._checksum.update(packed := _packed(line))
        self._output.write(packed)


class BackupReader:
    """Reads the file from its start at each iteration, which ends without error only if it is whole."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.sha256 = ""
        self.counts: Counter[str] = Counter()

    def __iter__(self) -> Iterator[tuple[int, Line]]:
        """Gives each line between the header and the trailer, with its number."""
        lines = _lines_of(self._file)
        _, header = next(lines, (0, b""))
        if reformatted := _format_in(header) is None:
            lines = _lines_as_written(self._file)
            _, header = next(lines, (0, b""))
        _check_format(_format_in(header) or "")
        checksum, counts = hashlib.sha256(header), Counter[str]()
        for number, packed in lines:
            try:
                line = _LINES.decode(packed)
            except msgspec.ValidationError as error:
                reason = str(error)[:_MAX_REASON_CHARS]
                raise Unreadable(f"line {number} is not one that this release knows: {reason}") from None
            except _NOT_JSON:
                if next(lines, None) is None:
                    raise Unreadable(f"it is cut short: line {number}, its last, is not whole JSON") from None
                raise Unreadable(f"it is damaged: line {number} is not JSON") from None
            if isinstance(line, EndLine):
                if line != EndLine(dict(counts), checksum.hexdigest()):
                    raise Unreadable(_REFORMATTED if reformatted else _CHANGED)
                if more := next(lines, None):
                    raise Unreadable(f"it goes on after its last line, at line {more[0]}")
                self.sha256, self.counts = line.sha256, counts
                return
            checksum.update(packed)
            counts[type_of(line)] += 1
            yield number, line
        raise Unreadable("it is cut short: its last line, with the checksum, is missing")


def _packed(line: object) -> bytes:
    return msgspec.json.encode(line) + b"\n"


def _format_in(header: bytes) -> str | None:
    """Gives the format that a line names, or None if the line is not a whole JSON object."""
    try:
        return str(msgspec.json.decode(header, type=dict).get("format"))
    except _NOT_JSON:
        return None


def _check_format(found: str) -> None:
    if found == BACKUP_FORMAT:
        return
    if re.fullmatch(r"ninelives-backup/[0-9]{1,9}", found):
        raise Unreadable(f"it is a {found}, and this release reads {BACKUP_FORMAT}: upgrade Nine Lives")
    if found.startswith("ninelives-record/"):
        raise Unreadable("it holds game records, and is not a file that `ninelives backup` wrote")
    if found.startswith("ninelives-ledger/"):
        raise Unreadable("it is a saved ledger, and not a file that `ninelives backup` wrote")
    raise Unreadable(f"it is not a backup: its first line does not name the format {BACKUP_FORMAT}")


def _lines_of(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Gives each line and its number. The file may be unpacked, or have a BOM, CRLF or blank lines."""
    file.seek(0)
    last = 0
    with unpacked(file) as text:
        for number in count(1):
            if not (line := text.readline(MAX_LINE_BYTES + 1 if last else _MAX_HEADER_BYTES)):
                return
            if len(line) > MAX_LINE_BYTES:
                raise Unreadable(f"it is not a backup: line {number} is over {MAX_LINE_BYTES >> 20} MiB long")
            if line := line.removeprefix(codecs.BOM_UTF8).strip():
                yield (last := number), line + b"\n"
            elif number - last > _MAX_BLANK_LINES:
                raise Unreadable(f"it is not a backup: it has over {_MAX_BLANK_LINES:,} blank lines in a row")


def _lines_as_written(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Gives the lines that a reformatted file once had. The checksum shows whether these are right."""
    file.seek(0)
    try:
        yield from ((number, _packed(value)) for number, value in documents_in(file))
    except UnicodeError as cause:
        raise Unreadable(str(cause)) from None
