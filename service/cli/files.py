"""A command's files. A failure never leaves half an output under its name."""

import gzip
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import IO, BinaryIO, cast

import click

from ninelives.events.files import atomic_file
from ninelives.service.audit.terminal import printable


@contextmanager
def whole_file(path: Path, compressed: bool = False) -> Iterator[IO[bytes]]:
    """Opens an output that only its owner can read. `-` is stdout, and a name in .gz is `compressed`."""
    try:
        with _destination(path) as file:
            if compressed or path.suffix.lower() == ".gz":
                with gzip.GzipFile(filename="", mode="wb", compresslevel=3, fileobj=file, mtime=0) as packed:
                    yield cast("IO[bytes]", packed)
            else:
                yield file
    except OSError as error:
        raise click.ClickException(printable(f"Cannot write {path}: {error.strerror}.")) from None


@contextmanager
def rereadable(path: Path) -> Iterator[BinaryIO]:
    """Opens an input that can be read more than once. `-` is stdin. A pipe is copied to a temporary file."""
    with ExitStack() as stack:
        try:
            file = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
            if not file.seekable():
                copy = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(file, copy)
                copy.flush()
                file = copy
        except OSError as error:
            raise click.ClickException(printable(f"Cannot read {path}: {error.strerror}.")) from None
        yield file


def _destination(path: Path) -> AbstractContextManager[IO[bytes]]:
    if str(path) == "-":
        return nullcontext(sys.stdout.buffer)
    # A pipe or a device must not be replaced by a file.
    return path.open("wb") if path.exists() and not path.is_file() else atomic_file(path)
