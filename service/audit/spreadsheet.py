"""Writes CSV that a spreadsheet shows as it was meant."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence

import regex

from ninelives.service.audit.terminal import visible

# Joiners and odd spaces are left alone, since names and emoji are made with them.
_CONTROLS = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]")


def csv_of(rows: Iterable[Sequence[object]]) -> bytes:
    return b"".join(csv_lines(rows))


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """Gives a whole file in UTF-8, with the byte-order mark without which Excel misreads it."""
    yield codecs.BOM_UTF8
    for row in rows:
        text = io.StringIO()
        # With text in quotes, a spreadsheet that splits at semicolons finds no formula inside a cell either.
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_cell, row))
        yield text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = _CONTROLS.sub(lambda found: visible(found[0]), value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
