"""Streams the JSON values of a file, however it was saved, in bounded memory."""

import codecs
import gzip
import json
import math
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from io import BufferedIOBase, BufferedReader, RawIOBase
from pathlib import Path
from typing import Any, NamedTuple, cast

from ninelives.service.audit.faults import quoted

# A game of 200 events takes about 60,000 characters, or twice that when pretty-printed.
MAX_VALUE_CHARS = 16_000_000
_BLOCK_BYTES = 256 * 1024
# If only this follows a parse error, it may be a word, a number or an escape that a read cut in two.
_CUT = re.compile(r"[\w\\.+-]{0,12}")
# Joining two files can leave a byte-order mark between values.
_BLANKS = re.compile("[ \t\r\n\ufeff]*")


class Unreadable(Exception):
    """The message names the cause, and reads on from the file's name."""


class Document(NamedTuple):
    line: int
    value: Any


def documents_in(name: str) -> Iterator[Document]:
    """Each top-level value, or each item of a top-level array. The name `-` is standard input."""
    scanner = _Scanner(_text_of(name))
    if not scanner.next_char():
        raise Unreadable("it is empty")
    while char := scanner.next_char():
        if char == "[":
            yield from scanner.items()
        else:
            yield scanner.value()


class _Scanner:
    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self._decoder = json.JSONDecoder(
            object_pairs_hook=_object, parse_float=_number, parse_constant=_constant
        )
        self._text, self._at, self._line = "", 0, 1

    def next_char(self) -> str:
        """Skips blanks. Empty at the end of the file."""
        skipped = 0
        while skipped <= MAX_VALUE_CHARS:
            blanks = _BLANKS.match(self._text, self._at)
            assert blanks
            skipped += blanks.end() - self._at
            self._move_to(blanks.end())
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]
        raise Unreadable(f"it is too large: it has over {MAX_VALUE_CHARS:,} blanks in a row")

    def items(self) -> Iterator[Document]:
        opened = self._line
        self._at += 1
        mark = self.next_char()
        while mark not in ("]", "") and self.next_char():
            yield self.value()
            if (mark := self.next_char()) == ",":
                self._at += 1
            elif mark not in ("]", ""):
                raise Unreadable(f"it is not JSON at line {self._line}: a comma or ] must follow an item")
        if mark != "]":
            raise Unreadable(f"it is cut short: the array that begins at line {opened} does not end")
        self._at += 1

    def value(self) -> Document:
        line = self._line
        if self._text[self._at] not in "{[":
            start = self._text[self._at : self._at + 30].partition("\n")[0].rstrip()
            raise Unreadable(f"it is not a JSON object at line {line}, which has {quoted(start)}")
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                self._read_on_after(error)
            except RecursionError:
                raise Unreadable(f"it is nested too deeply, in the value at line {line}") from None
            except _Ambiguous as error:
                raise Unreadable(f"{error}, in the value at line {line}") from None
            except ValueError:
                raise Unreadable(f"it has a number that is too large, in the value at line {line}") from None
            else:
                self._require_small(end)
                self._move_to(end)
                return Document(line, value)

    def _read_on_after(self, error: json.JSONDecodeError) -> None:
        cut = _CUT.fullmatch(self._text, error.pos) or error.msg.startswith("Unterminated string")
        if not cut:
            line = self._line + self._text.count("\n", self._at, error.pos)
            cause = error.msg.removesuffix(" at")
            raise Unreadable(f"it is cut short or is not JSON at line {line}: {cause}") from None
        self._require_small(len(self._text))
        if not self._read_more():
            raise Unreadable(f"it is cut short: the value that begins at line {self._line} does not end")

    def _require_small(self, end: int) -> None:
        if end - self._at > MAX_VALUE_CHARS:
            size = f"over {MAX_VALUE_CHARS:,} characters"
            raise Unreadable(f"it is too large: the value that begins at line {self._line} has {size}")

    def _read_more(self) -> bool:
        """Doubles what is in hand, so that parsing a long value afresh each time stays linear."""
        rest = self._text[self._at :]
        wanted = min(len(rest), MAX_VALUE_CHARS - len(rest))
        pieces, read = [rest], 0
        try:
            while read <= wanted and (piece := next(self._pieces, None)) is not None:
                pieces.append(piece)
                read += len(piece)
        except Unreadable as error:
            if not read:
                raise
            # The values before the damage are still to be judged.
            self._pieces = _failing(error)
        self._text, self._at = "".join(pieces), 0
        return read > 0

    def _move_to(self, at: int) -> None:
        self._line += self._text.count("\n", self._at, at)
        self._at = at


class _Ambiguous(Exception):
    """JSON that two readers could take in different ways."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) != len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise _Ambiguous(f"it has the key {quoted(name)} twice in one object")
    return value


def _number(text: str) -> float:
    """Some libraries save 1 as 1.0, which is the same number to RFC 8785."""
    number = float(text)
    if math.isinf(number):
        raise ValueError(text)
    return int(number) if number.is_integer() else number


def _constant(name: str) -> None:
    raise _Ambiguous(f"it has {name}, which is not JSON")


def _failing(error: Unreadable) -> Iterator[str]:
    yield ""
    raise error


def _text_of(name: str) -> Iterator[str]:
    try:
        with (
            nullcontext(cast(BufferedIOBase, sys.stdin.buffer))
            if name == "-"
            else Path(name).open("rb") as file
        ):
            stream: BufferedIOBase = file
            head = stream.read(4)
            if head.startswith(b"\x1f\x8b"):
                stream = gzip.GzipFile(fileobj=BufferedReader(_Rewound(head, stream)))
                head = stream.read(4)
            if head == b"PK\x03\x04":
                raise Unreadable("it is a zip archive: unpack it first")
            decoder = codecs.getincrementaldecoder(json.detect_encoding(head))()
            block = head + stream.read1(_BLOCK_BYTES)
            while block:
                yield decoder.decode(block)
                block = stream.read1(_BLOCK_BYTES)
    except EOFError:
        raise Unreadable("it is cut short: its gzip data does not end") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise Unreadable(f"its gzip data is damaged: {error}") from None
    except UnicodeError:
        raise Unreadable("it is not text in UTF-8 or UTF-16") from None
    except OSError as error:
        raise Unreadable(f"it cannot be read: {error.strerror}") from None
    if decoder.getstate()[0]:
        raise Unreadable("it is cut short, in the middle of a character")


class _Rewound(RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: BufferedIOBase) -> None:
        self._head, self._rest = head, rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block, self._head = self._head or self._rest.read1(len(buffer)), b""
        buffer[: len(block)] = block
        return len(block)
