"""The folder that `ninelives audit` keeps from one run to the next.

Its files are the evidence, and each is written whole or not at all. A record is never replaced: a later copy
of a game is kept beside the earlier. The cache only saves work, and may be deleted.
"""

import hashlib
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any

import msgspec
import orjson

from ninelives.service.audit.audit import Examined
from ninelives.service.audit.copies import scratch_database
from ninelives.service.audit.documents import Unreadable
from ninelives.service.audit.ledger_check import BadLedger, CheckedLedger, Trust
from ninelives.service.audit.ledger_sources import checkpoints_in, write_ledger
from ninelives.service.audit.saved_files import keys_in
from ninelives.service.cli.files import whole_file
from ninelives.service.ledger.formats.notes import Checkpoint
from ninelives.service.ledger.formats.proofs import LedgerCopy

_GAME_ID = re.compile(r"[0-9a-z]{1,100}")
# The game, the length of its annex, and a digest of the record.
_RECORD_NAME = re.compile(rf"({_GAME_ID.pattern})-([0-9]{{1,9}})-[0-9a-f]+\.json\.gz")


class AuditFolder:
    def __init__(self, path: Path) -> None:
        self.keys_file, self.checkpoint_file = path / "keys.json", path / "checkpoint"
        self.report_file, self.disputed_file = path / "report.html", path / "disputed-checkpoint"
        self._ledger_file, self._records = path / "ledger.ndjson", path / "records"
        # It holds every game's secrets.
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.keys_file.exists() and any(not each.name.startswith(".") for each in path.iterdir()):
            raise Unreadable("it holds other files, and no audit's keys.json: give a new or empty folder")
        self.cache = Cache(path / ".cache.sqlite")
        self._held = scratch_database()
        self._held.execute("CREATE TABLE held (name TEXT PRIMARY KEY, game_id, annex_length)")
        self._held.execute("CREATE INDEX by_game ON held (game_id)")
        with suppress(FileNotFoundError), os.scandir(self._records) as files:
            for file in files:
                self._note(file.name)

    def keys(self) -> dict[str, str]:
        return keys_in(str(self.keys_file)) if self.keys_file.exists() else {}

    def keep_keys(self, keys: dict[str, str]) -> None:
        listed = [{"key_id": key_id, "public_key": key} for key_id, key in keys.items()]
        _write(self.keys_file, orjson.dumps({"keys": listed}, option=orjson.OPT_INDENT_2) + b"\n")

    def checkpoint(self) -> Checkpoint | None:
        return checkpoints_in(str(self.checkpoint_file))[-1] if self.checkpoint_file.exists() else None

    def leaves(self) -> Iterator[bytes]:
        """Gives the kept entries of the ledger, unchecked."""
        with suppress(FileNotFoundError), self._ledger_file.open("rb") as lines:
            lines.readline()
            yield from (line.removesuffix(b"\n") for line in lines)

    def keep_ledger(self, copy: LedgerCopy, trust: Trust, kept: Checkpoint | None) -> CheckedLedger:
        """Checks a ledger, and keeps it if it carries on from the kept checkpoint. Raises BadLedger."""
        with whole_file(self._ledger_file) as file:
            write_ledger(copy._replace(leaves=()), file)
            ledger = CheckedLedger(
                copy._replace(leaves=_copied(copy.leaves, file)), trust, [kept] if kept else []
            )
            if reason := kept and ledger.objection_to(kept):
                ledger.close()
                _write(self.disputed_file, str(copy.checkpoint).encode())
                raise BadLedger(f"{reason}. Its own checkpoint is saved as {self.disputed_file}")
        _write(self.checkpoint_file, str(copy.checkpoint).encode())
        return ledger

    def holds(self, game_id: str, annex_length: int) -> bool:
        found = self._held.execute(
            "SELECT 1 FROM held WHERE game_id = ? AND annex_length >= ?", (game_id, annex_length)
        )
        return found.fetchone() is not None

    def keep_record(self, record: Any, line: bytes) -> bool:
        """Saves a record, sound or not, as it was sent. False if it is here already."""
        path = self._records / _name_of(record)
        if path.exists():
            return False
        self._records.mkdir(exist_ok=True)
        _write(path, line + b"\n")
        self._note(path.name)
        return True

    def record_files(self) -> Iterator[Path]:
        return (self._records / name for (name,) in self._held.execute("SELECT name FROM held ORDER BY name"))

    def close(self) -> None:
        self._held.close()
        self.cache.close()

    def _note(self, name: str) -> None:
        if found := _RECORD_NAME.fullmatch(name):
            self._held.execute("REPLACE INTO held VALUES (?, ?, ?)", (name, found[1], int(found[2])))


class Cache:
    """What was worked out from the files, by this release. Holding it open keeps other runs out."""

    def __init__(self, path: Path) -> None:
        self._release = version("ninelives")
        try:
            self._database = _opened(path)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise Unreadable("another audit is using it") from None
            path.unlink(missing_ok=True)
            self._database = _opened(path)

    def _stamp(self, file: Path) -> str:
        """Gives what changes whenever the file does, or the release."""
        status = file.stat()
        return f"{self._release} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def has(self, file: Path) -> bool:
        found = self._database.execute(
            "SELECT 1 FROM sound WHERE name = ? AND stamp = ?", (file.name, self._stamp(file))
        )
        return found.fetchone() is not None

    def get(self, file: Path) -> tuple[Examined, bytes]:
        """Gives a record that it `has`, examined, and its game packed for the report."""
        [(examined, game)] = self._database.execute(
            "SELECT examined, game FROM sound WHERE name = ?", (file.name,)
        )
        return msgspec.msgpack.decode(examined, type=Examined), game

    def put(self, file: Path, examined: Examined, game: bytes) -> None:
        row = file.name, self._stamp(file), msgspec.msgpack.encode(examined), game
        self._database.execute("REPLACE INTO sound VALUES (?, ?, ?, ?)", row)

    def headline(self, inputs: str) -> str | None:
        """Gives the last report's headline, if it was made from the same inputs."""
        found = self._database.execute("SELECT headline FROM report WHERE inputs = ?", (inputs,)).fetchone()
        return found[0] if found else None

    def put_headline(self, inputs: str, headline: str) -> None:
        self._database.execute(
            "REPLACE INTO report (rowid, inputs, headline) VALUES (1, ?, ?)", (inputs, headline)
        )

    def close(self) -> None:
        self._database.close()


def _opened(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=0, isolation_level=None)
    try:
        database.executescript(
            """
            PRAGMA locking_mode = EXCLUSIVE;
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = NORMAL;
            BEGIN EXCLUSIVE;
            CREATE TABLE IF NOT EXISTS sound (name TEXT PRIMARY KEY, stamp, examined, game);
            CREATE TABLE IF NOT EXISTS report (inputs, headline);
            COMMIT;
            """
        )
    except sqlite3.Error:
        database.close()
        raise
    return database


def _name_of(record: Any) -> str:
    """Names a record of any shape. The server's word never chooses a path."""
    game_id, annex = str(record.get("game_id")), record.get("annex")
    events = annex.get("events") if isinstance(annex, dict) else None
    # A key that is added later does not make it another record.
    digest = hashlib.sha256(orjson.dumps(record | {"public_keys": None})).hexdigest()[:16]
    annex_length = len(events) if isinstance(events, list) else 0
    return f"{game_id if _GAME_ID.fullmatch(game_id) else 'unnamed'}-{annex_length}-{digest}.json.gz"


def _copied(leaves: Iterable[bytes], file: IO[bytes]) -> Iterator[bytes]:
    for leaf in leaves:
        file.write(leaf + b"\n")
        yield leaf


def _write(path: Path, content: bytes) -> None:
    with whole_file(path) as file:
        file.write(content)
