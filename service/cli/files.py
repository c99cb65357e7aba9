"""Writing a command's output so that a failure never leaves half a file under its name."""

import gzip
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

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
