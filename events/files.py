"""Writes a file whole or not at all."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def atomic_file(path: Path, publish: Callable[[str, Path], None] = os.replace) -> Iterator[IO[bytes]]:
    """Gives a hidden file that only its owner can read. It gets its name once it is whole and synced."""
    descriptor, part = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        # Only now, since Windows renames no file that is open.
        publish(part, path)
    finally:
        Path(part).unlink(missing_ok=True)
