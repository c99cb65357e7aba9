"""A command's files. A failure never leaves half an output under its name."""

import gzip
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, BinaryIO, cast

import click

from ninelives.service.audit.terminal import printable


@contextmanager
def whole_file(path: Path, compressed: bool) -> Iterator[IO[bytes]]:
    """Readable by its owner alone, since it holds secrets. `-` is stdout."""
    try:
        with _destination(path) as file:
            if compressed:
                with gzip.GzipFile(filename="", mode="wb", compresslevel=3, fileobj=file, mtime=0) as packed:
                    yield cast("IO[bytes]", packed)
            else:
                yield file
    except OSError as error:
        raise click.ClickException(printable(f"Cannot write {path}: {error.strerror}.")) from None


@contextmanager
def rereadable(path: Path) -> Iterator[BinaryIO]:
    """An input that can be read more than once. `-` is stdin. A pipe is copied to a temporary file."""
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


@contextmanager
def _destination(path: Path) -> Iterator[IO[bytes]]:
    if str(path) == "-":
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():
        # A pipe or a device must not be replaced by a file.
        with path.open("wb") as file:
            yield file
    else:
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as part:
            try:
                yield part
                part.flush()
                os.fsync(part.fileno())
                Path(part.name).replace(path)
            finally:
                Path(part.name).unlink(missing_ok=True)
