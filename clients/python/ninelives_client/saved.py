"""What a client keeps: seeds, receipts, the moves that it sent and its keys."""

import json
import logging
import tempfile
import threading
from pathlib import Path
from typing import Any
from urllib.parse import quote

_MAX_IN_MEMORY = 1_000


class Saved:
    """Values of one kind, each in a file that only its owner can read. With no folder they are in memory."""

    def __init__(self, kind: str, storage: Path | None) -> None:
        self._folder = storage and storage / kind
        if self._folder:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._memory: dict[str, Any] = {}
        self.lock = threading.RLock()

    def get(self, name: str) -> Any:
        with self.lock:
            if name in self._memory or not self._folder:
                return self._memory.get(name)
            try:
                return json.loads((self._folder / _file_name(name)).read_bytes())
            except (FileNotFoundError, ValueError):
                return None

    def set(self, name: str, value: object) -> None:
        with self.lock:
            self._memory.pop(name, None)
            try:
                if self._folder:
                    _write(self._folder / _file_name(name), value)
                    return
            except OSError as error:
                logging.getLogger(__package__).warning("Keeping %s in memory only: %s", name, error)
            self._memory[name] = value
            if len(self._memory) > _MAX_IN_MEMORY:
                del self._memory[next(iter(self._memory))]


def _file_name(name: str) -> str:
    return f"{quote(name, safe='')}.json"


def _write(path: Path, value: object) -> None:
    """Replaces a file in one step, so that a crash leaves the old one or the new."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
        json.dump(value, file)
    Path(file.name).replace(path)
