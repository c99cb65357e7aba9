"""Streams the JSON values of a file, however it was saved, in bounded memory."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from ninelives.service.audit.faults import quoted
from ninelives.service.audit.saved_text import MAX_VALUE_MARKS, Allowance, marks_in, text_of
from ninelives.service.audit.saved_text import Unreadable as Unreadable

# A game of 200 events takes about 60,000 characters, or twice that when pretty-printed.
MAX_VALUE_CHARS = 16_000_000
MAX_TEXT_CHARS = 1_000_000
# If only this follows a parse error, it may be a word, a number or an escape that a read cut in two.
_CUT = re.compile(r"[\w\\.+-]{0,12}")
# Joining two files can leave a byte-order mark between values, and DOS ends a file with Control-Z.
_BLANKS = re.compile("[ \t\r\n\ufeff\x1a]*")
# What gets saved round JSON: the headers from `curl -i`, the fields of an event stream, Markdown's fences.
_WRAPPING = re.compile(r"HTTP/[\d.]+ (\d{3}).*\n(?:[\w-]+:.*\n)*|(?:id:|event:|retry:|:|```).*|data:")
_WRAPPING_CHARS = 64 * 1024


class Empty(Unreadable):
    """A file holds no value, as the export of a period with no games does."""


class Document(NamedTuple):
    line: int
    value: Any


def documents_in(name: str | IO[bytes]) -> Iterator[Document]:
    """Each top-level value, or each item of a top-level array. The name `-` is standard input."""
    yield from _documents(_Scanner(name))


def json_or_text_in(name: str) -> Iterator[Document] | str:
    """For a file that may hold plain text, such as a key. That is given whole, with plain line endings."""
    scanner = _Scanner(name)
    return _documents(scanner) if scanner.past_wrapping() in ("{", "[", "") else scanner.rest()


def _documents(scanner: "_Scanner") -> Iterator[Document]:
    if not scanner.past_wrapping():
        raise Unreadable(scanner.refusal) if scanner.refusal else Empty("it is empty")
    while char := scanner.past_wrapping():
        if char == "[":
            yield from scanner.items()
        else:
            yield scanner.value()


class _Scanner:
    def __init__(self, name: str | IO[bytes]) -> None:
        self._allowance = Allowance()
        self._pieces = text_of(name, self._allowance)
        # Set while the last HTTP status that was skipped is not one of success.
        self.refusal: str | None = None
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

    def past_wrapping(self) -> str:
        """Like `next_char`, between top-level values."""
        while (char := self.next_char()) not in ("{", "[", ""):
            while len(self._text) - self._at < _WRAPPING_CHARS and self._read_more():
                pass
            if not (wrapping := _WRAPPING.match(self._text, self._at, self._at + _WRAPPING_CHARS)):
                break
            if status := wrapping[1]:
                self.refusal = None if status[0] == "2" else f"the server answered {status}, and sent no JSON"
            self._allowance.spend_on_value()
            self._move_to(wrapping.end())
        return char

    def rest(self) -> str:
        if self.refusal:
            raise Unreadable(self.refusal)
        while self._read_more():
            if len(self._text) > MAX_TEXT_CHARS:
                raise Unreadable(
                    f"it is too large: it is not JSON, and has over {MAX_TEXT_CHARS:,} characters"
                )
        lines = (line.strip() for line in self._text[self._at :].splitlines())
        return "\n".join(line for line in lines if not line.startswith("```")).strip() + "\n"

    def items(self) -> Iterator[Document]:
        self._allowance.spend_on_value()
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
        self._allowance.spend_on_value()
        line = self._line
        if self._text[self._at] not in "{[":
            start = self._text[self._at : self._at + 30].partition("\n")[0].rstrip()
            if self.refusal:
                raise Unreadable(self.refusal)
            if start.startswith(('"{', '"[')):
                raise Unreadable(
                    f"at line {line} it has JSON inside a string: save it without encoding it again"
                )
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
        elif end - self._at > MAX_VALUE_MARKS and marks_in(self._text[self._at : end]) > MAX_VALUE_MARKS:
            size = f"over {MAX_VALUE_MARKS:,} brackets and commas"
        else:
            return
        raise Unreadable(f"it is too large: the value that begins at line {self._line} has {size}")

    def _read_more(self) -> bool:
        """Doubles what is in hand, so that parsing a long value afresh each time stays linear."""
        rest = self._text[self._at :]
        wanted = min(len(rest), MAX_VALUE_CHARS - len(rest))
        pieces, read, marks = [rest], 0, marks_in(rest)
        try:
            while (
                read <= wanted
                and marks <= MAX_VALUE_MARKS
                and (piece := next(self._pieces, None)) is not None
            ):
                pieces.append(piece)
                read += len(piece)
                marks += marks_in(piece)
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
