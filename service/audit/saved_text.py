"""The text of a file that someone saved, unpacked and decoded a block at a time."""

import codecs
import gzip
import json
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from io import BufferedIOBase, BufferedReader, RawIOBase
from pathlib import Path
from typing import IO, Any

# Parsing costs time and memory for each bracket and comma. A record has one in about 18 characters.
MAX_VALUE_MARKS = 2_000_000
# Hashes do not compress, so gzipped records have about 0.2 marks and 4 bytes of text to a saved byte.
MAX_MARKS_PER_BYTE = 3
MAX_UNPACKED_PER_BYTE = 150
_FREE_MARKS = MAX_VALUE_MARKS
_FREE_BYTES = 80_000_000
_MARKS_PER_VALUE = 20
_BLOCK_BYTES = 256 * 1024
_HEAD_BYTES = 262
_OTHER_FORMATS = {
    rb"PK\x03\x04": "a zip archive: unpack it first",
    rb"BZh[1-9]1AY": "packed with bzip2: unpack it first",
    rb"\xfd7zXZ": "packed with xz: unpack it first",
    rb"\x28\xb5\x2f\xfd": "packed with zstd: unpack it first",
    rb"7z\xbc\xaf": "a 7-Zip archive: unpack it first",
    rb".{257}ustar": "a tar archive: unpack it first",
    rb"\x1f\x8b": "gzipped twice: unpack it once first",
    rb"%PDF": "a PDF: save the server's reply itself, and not a print of it",
    rb"\{\\rtf": "rich text: save it as plain text",
    rb"\xff\xfe\x1f\x00|\x1f\xef\xbf\xbd|\x1f\xc2\x8b": "gzip data that was saved as text: download it again",
}


class Unreadable(Exception):
    """The message names the cause, and reads on from the file's name."""


class Allowance:
    """Keeps the work of reading a file in proportion to its size as saved."""

    def __init__(self) -> None:
        self.saved_bytes = self._unpacked_bytes = self._marks = 0

    def spend_on_text(self, block: bytes) -> None:
        self._unpacked_bytes += len(block)
        if self._unpacked_bytes > _FREE_BYTES + MAX_UNPACKED_PER_BYTE * self.saved_bytes:
            raise Unreadable(f"it is too large: it unpacks to over {MAX_UNPACKED_PER_BYTE} times its size")
        self._spend(marks_in(block))

    def spend_on_value(self) -> None:
        self._spend(_MARKS_PER_VALUE)

    def _spend(self, marks: int) -> None:
        self._marks += marks
        if self._marks > _FREE_MARKS + MAX_MARKS_PER_BYTE * self.saved_bytes:
            raise Unreadable("it is too large: it has far more lines or values than a real file of its size")


def marks_in(text: str | bytes) -> int:
    if isinstance(text, str):
        return text.count(",") + text.count("{") + text.count("[")
    return text.count(b",") + text.count(b"{") + text.count(b"[")


def unpacked(file: IO[bytes], allowance: Allowance) -> Iterator[bytes]:
    """The blocks of a file, gzipped or not. The first is long enough to tell its format by."""
    try:
        head = file.read(2)
        stream: BufferedIOBase = BufferedReader(_Rewound(head, file, allowance))
        if head == b"\x1f\x8b":
            stream = gzip.GzipFile(fileobj=stream)
        block = stream.read(_HEAD_BYTES)
        for pattern, words in _OTHER_FORMATS.items():
            if re.match(pattern, block, re.DOTALL):
                raise Unreadable(f"it is {words}")
        while block:
            allowance.spend_on_text(block)
            yield block
            block = stream.read1(_BLOCK_BYTES)
    except EOFError:
        raise Unreadable("it is cut short: its gzip data does not end") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise Unreadable(f"its gzip data is damaged: {error}") from None
    except OSError as error:
        raise Unreadable(f"it cannot be read: {error.strerror}") from None


def text_of(source: str | IO[bytes], allowance: Allowance) -> Iterator[str]:
    """`source` is an open file or the name of one. The name `-` is standard input."""
    decoder = None
    source = sys.stdin.buffer if source == "-" else source
    try:
        with Path(source).open("rb") if isinstance(source, str) else nullcontext(source) as file:
            for block in unpacked(file, allowance):
                decoder = decoder or codecs.getincrementaldecoder(json.detect_encoding(block))()
                yield decoder.decode(block)
    except UnicodeError:
        raise Unreadable("it is not text in UTF-8 or UTF-16") from None
    except OSError as error:
        if isinstance(source, str) and re.match("https?://", source, re.IGNORECASE):
            raise Unreadable("it is a URL: save the reply, and give the file") from None
        raise Unreadable(f"it cannot be read: {error.strerror}") from None
    if decoder and decoder.getstate()[0]:
        raise Unreadable("it is cut short, in the middle of a character")


class _Rewound(RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek. It counts what is read."""

    def __init__(self, head: bytes, rest: IO[bytes], allowance: Allowance) -> None:
        self._head, self._rest, self._allowance = head, rest, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block, self._head = self._head or self._rest.read(len(buffer)), b""
        buffer[: len(block)] = block
        self._allowance.saved_bytes += len(block)
        return len(block)
