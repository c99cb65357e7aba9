"""One gzip stream for a whole response, in which each piece can be read as soon as it arrives."""

import re
import struct
import zlib
from collections.abc import Iterable, Iterator

import orjson

# The last six updates or so. Twice as much saves 2%.
HISTORY_BYTES = 16 * 1024
# RFC 1952: deflate, with no name and no time.
_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
_LAST_BLOCK = b"\x03\x00"
_CHOSEN_TEXT = re.compile(rb'("(?:name|label)":)("(?:[^"\\]|\\.)*")')


def gzipped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """A compressor is many times the size of the history that it needs, so an idle stream keeps only that."""
    header, history, checksum, size = _HEADER, b"", 0, 0
    for piece in pieces:
        piece = _CHOSEN_TEXT.sub(_escaped, piece)
        checksum, size = zlib.crc32(piece, checksum), size + len(piece)
        piece, history = header + _deflated(piece, history), (history + piece)[-HISTORY_BYTES:]
        header = b""
        yield piece
    yield header + _LAST_BLOCK + struct.pack("<II", checksum, size % 2**32)


def _deflated(piece: bytes, history: bytes) -> bytes:
    # Z_FILTERED passes over the short matches that hashes have by chance, which cost more than they save.
    compressor = zlib.compressobj(
        9, wbits=-zlib.MAX_WBITS, memLevel=6, strategy=zlib.Z_FILTERED, zdict=history
    )
    return compressor.compress(piece) + compressor.flush(zlib.Z_SYNC_FLUSH)


def _escaped(field: re.Match[bytes]) -> bytes:
    """The same JSON string, spelt wholly in \\u escapes.

    Otherwise an opponent could rename themselves to a guess at a hand, and tell from the size of the next
    update on the network whether it matched.
    """
    units = orjson.loads(field[2]).encode("utf-16-be").hex(" ", 2).split()
    return b'%b"%b"' % (field[1], "".join(f"\\u{unit}" for unit in units).encode())
