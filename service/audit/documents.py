"""Streams the JSON values of a saved file, gzipped or not, in bounded memory."""

import codecs
import gzip
import json
import math
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, NamedTuple

from ninelives.service.audit.faults import quoted

# A game of 200 events takes about 60,000 characters, or twice that when pretty-printed.
MAX_VALUE_CHARS = 16_000_000
# So much is kept in hand beyond what is skipped, so that the end of a read never splits a reply's headers.
_LOOKAHEAD_CHARS = 16_384
_BLOCK_BYTES = 256 * 1024
# If only this follows a parse error, it may be a word, a number or an escape that a read cut in two.
_CUT = re.compile(r"[\w\\.+-]{0,12}")
_BLANKS = re.compile(r"\s*")
_BETWEEN_VALUES = re.compile(
    r"""(?:
        [\s\ufeff\x1a]+                                # Joined files keep their marks of start and end.
        | \[\s*\]
        | HTTP/.*\n (?:[\w-]+:.*\n)*+ \s*+ (?=[^<])    # The headers from `curl -i`, unless a page follows.
        | (?:id|event|retry|):.* | data:               # The fields of a saved event stream.
    )*+""",
    re.VERBOSE,
)


class Unreadable(Exception):
    """A file cannot be used. The message names the cause, and reads on from the file's name."""


class Empty(Unreadable):
    """A file holds no value, as the export of a period with no games does."""


class Document(NamedTuple):
    line: int
    value: Any


def documents_in(source: str | IO[bytes]) -> Iterator[Document]:
    """Gives each top-level value, or each item of a top-level array. The name `-` is standard input."""
    return _Scanner(source).documents()


def json_or_text_in(name: str) -> Iterator[Document] | str:
    """Reads a file that may hold plain text, such as a key. That is given whole, with plain line endings."""
    scanner = _Scanner(name)
    return scanner.documents() if scanner.skip(_BETWEEN_VALUES) in ("{", "[", "") else scanner.rest()


class _Scanner:
    def __init__(self, source: str | IO[bytes]) -> None:
        self._pieces = _text_of(source)
        self._text, self._at, self._line = "", 0, 1
        # Raised only where the text ends, since the values before the damage are still to be judged.
        self._damage: Unreadable | None = None
        self._decoder = json.JSONDecoder(object_pairs_hook=_object, parse_float=_number, parse_constant=_nan)

    def documents(self) -> Iterator[Document]:
        if not self.skip(_BETWEEN_VALUES):
            raise Empty("it is empty")
        while char := self.skip(_BETWEEN_VALUES):
            if char == "[":
                yield from self._items()
            else:
                yield self._value()

    def skip(self, pattern: re.Pattern[str]) -> str:
        """Moves past what matches, and gives the next character. That is empty at the end of the file."""
        while found := pattern.match(self._text, self._at):
            if len(self._text) - found.end() > _LOOKAHEAD_CHARS or not self._read_more():
                self._move_to(found.end())
                break
        if self._damage and self._at == len(self._text):
            raise self._damage
        return self._text[self._at : self._at + 1]

    def rest(self) -> str:
        while self._read_more():
            pass
        if self._damage:
            raise self._damage
        return "".join(f"{line.strip()}\n" for line in self._text[self._at :].strip().splitlines())

    def _items(self) -> Iterator[Document]:
        opened, mark = self._line, ","
        while mark == ",":
            self._at += 1
            if not self.skip(_BLANKS):
                break
            yield self._value()
            mark = self.skip(_BLANKS)
        if mark in ("", ","):
            raise Unreadable(f"it is cut short: the array that begins at line {opened} does not end")
        if mark != "]":
            raise Unreadable(f"it is not JSON at line {self._line}: a comma or ] must follow an item")
        self._at += 1

    def _value(self) -> Document:
        line = self._line
        if self._text[self._at] not in "{[":
            start = quoted(self._text[self._at : self._at + 40].splitlines()[0])
            raise Unreadable(f"it is not a JSON object at line {line}, which has {start}")
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                self._read_on_after(error)
            except RecursionError:
                raise Unreadable(f"it is nested too deeply, in the value at line {line}") from None
            except ValueError as error:
                raise Unreadable(f"in the value at line {line}: {error}") from None
            else:
                self._move_to(end)
                return Document(line, value)

    def _read_on_after(self, error: json.JSONDecodeError) -> None:
        if not (_CUT.fullmatch(self._text, error.pos) or error.msg.startswith("Unterminated string")):
            line = self._line + self._text.count("\n", self._at, error.pos)
            raise Unreadable(
                f"it is cut short or is not JSON at line {line}: {error.msg.removesuffix(' at')}"
            )
        if not self._read_more():
            cut = f"it is cut short: the value that begins at line {self._line} does not end"
            raise self._damage or Unreadable(cut)

    def _read_more(self) -> bool:
        """Doubles what is in hand, so that parsing a long value afresh each time stays linear."""
        held, pieces, read = len(self._text) - self._at, [], 0
        if held > MAX_VALUE_CHARS:
            raise Unreadable(f"it is too large: no value ends in {MAX_VALUE_CHARS:,} characters")
        try:
            for piece in self._pieces:
                pieces.append(piece)
                if (read := read + len(piece)) > min(held, MAX_VALUE_CHARS - held):
                    break
        except Unreadable as damage:
            self._damage = damage
        if read:
            self._text, self._at = "".join([self._text[self._at :], *pieces]), 0
        return read > 0

    def _move_to(self, at: int) -> None:
        self._line += self._text.count("\n", self._at, at)
        self._at = at


@contextmanager
def unpacked(source: str | IO[bytes]) -> Iterator[BufferedReader | gzip.GzipFile]:
    """Opens a file that may be gzipped. A failure to read it becomes an Unreadable."""
    try:
        with ExitStack() as stack:
            file: Any = stack.enter_context(Path(source).open("rb")) if isinstance(source, str) else source
            buffered = BufferedReader(file)
            # Or it would close a file that is the caller's.
            stack.callback(buffered.detach)
            yield gzip.GzipFile(fileobj=buffered) if buffered.peek(2)[:2] == b"\x1f\x8b" else buffered
    except EOFError:
        raise Unreadable("it is cut short: its gzip data does not end") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise Unreadable(f"its gzip data is damaged: {error}") from None
    except UnicodeError:
        raise Unreadable("it is not whole text in UTF-8 or UTF-16. Unpack any archive but a gzip") from None
    except OSError as error:
        raise Unreadable(f"it cannot be read: {error.strerror}") from None


def _text_of(source: str | IO[bytes]) -> Iterator[str]:
    if isinstance(source, str) and re.match("https?://", source, re.IGNORECASE):
        raise Unreadable("it is a URL: save the reply, and give the file")
    with unpacked(sys.stdin.buffer if source == "-" else source) as data:
        encoding = json.detect_encoding(data.peek(4)[:4])
        yield from codecs.iterdecode(iter(lambda: data.read1(_BLOCK_BYTES), b""), encoding)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuses a repeated key, since another reader might show the value that was not verified."""
    value = dict(pairs)
    if len(value) != len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f"one object has the key {quoted(name)} twice")
    return value


def _number(text: str) -> float:
    """Reads 1.0 as 1. Some libraries save it so, and it is the same number to RFC 8785."""
    if math.isinf(number := float(text)):
        raise ValueError("a number is too large")
    return int(number) if number.is_integer() else number


def _nan(name: str) -> None:
    raise ValueError(f"{name} is not JSON")
