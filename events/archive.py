"""The archive: games that are over, as compressed records in a folder or an S3-compatible bucket."""

import gzip
import os
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import unquote, urlsplit

import orjson

from ninelives.events.canonical import digest
from ninelives.events.store.errors import Damaged, Unavailable
from ninelives.events.store.stored_game import MISSHAPEN, StoredGame, head_of, stored_game_from

# Runs a call that blocks outside Python. A web process passes one that keeps its other requests going.
Offload = Callable[[Callable[[], Any]], Any]


BLANK = "the archive's folder is empty, though games were archived: is its disk mounted?"


class Shelf(Protocol):
    """Raises FileNotFoundError for a name that it lacks, and OSError when it cannot be reached."""

    def put(self, name: str, content: bytes) -> None: ...

    def get(self, name: str) -> bytes: ...

    def is_blank(self) -> bool:
        """Whether it holds nothing at all, as a folder does whose disk is not mounted."""


class Archive:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self.is_blank = shelf.is_blank

    def write(self, dossier: StoredGame) -> str:
        """Store a game, read it back, and give its edition."""
        edition = _edition_of(dossier)
        try:
            self._shelf.put(
                _name(dossier.game_id, edition), gzip.compress(orjson.dumps(dossier.to_json()), mtime=0)
            )
        except OSError as error:
            raise Unavailable(f"the archive cannot be written: {error}") from error
        with suppress(Damaged):
            if self.read(dossier.game_id, edition) == dossier._replace(edition=edition):
                return edition
        raise Unavailable("the archive gave back something other than what was written")

    def read(self, game_id: str, edition: str) -> StoredGame:
        try:
            content = self._shelf.get(_name(game_id, edition))
        except FileNotFoundError:
            if self.is_blank():
                raise Unavailable(BLANK) from None
            raise Damaged(game_id, f"{_name(game_id, edition)} is missing from the archive") from None
        except OSError as error:
            raise Unavailable(f"the archive cannot be read: {error}") from error
        try:
            dossier = stored_game_from(game_id, orjson.loads(gzip.decompress(content)), edition)
            # An earlier edition is validly signed too, and lacks the latest dispute or ruling.
            if _edition_of(dossier) == edition:
                return dossier
        except (OSError, EOFError, zlib.error, *MISSHAPEN):
            raise Damaged(game_id, f"{_name(game_id, edition)} in the archive cannot be read") from None
        raise Damaged(game_id, f"{_name(game_id, edition)} in the archive is not the copy that was written")


def open_archive(url: str, offload: Offload = lambda call: call()) -> Archive:
    return Archive(Bucket(url, offload) if url.startswith("s3://") else Folder(folder_of(url)))


def folder_of(url: str) -> Path:
    return Path(unquote(urlsplit(url).path) if url.startswith("file://") else url)


def _edition_of(dossier: StoredGame) -> str:
    """The annex's length, and a hash of both heads.

    So nothing overwrites the copy that Redis points to: neither a later dispute, nor a store restored
    from a backup, in which the same game ended in another way.
    """
    annex = head_of(dossier.annex["receipt"])
    return f"{annex.seq}-{digest([dossier.receipt['hash'], annex.hash])[:10]}"


def _name(game_id: str, edition: str) -> str:
    return f"{game_id[:3]}/{game_id[3:5]}/{game_id}-{edition}.json.gz"


class Folder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, name: str, content: bytes) -> None:
        """On disk before it returns, since the copy in Redis is deleted next."""
        path = self._root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", suffix=".part", delete=False) as part:
            try:
                part.write(content)
                part.flush()
                os.fsync(part.fileno())
                Path(part.name).replace(path)
            finally:
                Path(part.name).unlink(missing_ok=True)
        for folder in path.parents[: name.count("/") + 1]:
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def get(self, name: str) -> bytes:
        return (self._root / name).read_bytes()

    def is_blank(self) -> bool:
        return next(self._root.glob("*"), None) is None


class Bucket:
    """Takes its endpoint, region and credentials from the usual AWS_* variables."""

    def __init__(self, url: str, offload: Offload) -> None:
        # Imported here because it is large, and most set-ups never use it.
        from obstore.exceptions import BaseError
        from obstore.store import S3Store

        self._offload = offload
        endpoint = next(filter(None, map(os.environ.get, _ENDPOINT_VARIABLES)), "")
        try:
            self._bucket = S3Store.from_url(
                url,
                config={"endpoint": endpoint} if endpoint else {},
                client_options={
                    "timeout": timedelta(seconds=10),
                    "allow_http": endpoint.startswith("http://"),
                },
                retry_config={"max_retries": 1, "retry_timeout": timedelta(seconds=5)},
            )
        except (BaseError, ValueError) as error:
            raise Unavailable(f"The archive at {url} cannot be used: {str(error).splitlines()[0]}.") from None

    def put(self, name: str, content: bytes) -> None:
        self._ask(lambda: self._bucket.put(name, content))

    def get(self, name: str) -> bytes:
        return bytes(self._ask(lambda: self._bucket.get(name).bytes()))

    def is_blank(self) -> bool:
        """A bucket that is away gives an error, and never looks empty."""
        return False

    def _ask(self, call: Callable[[], Any]) -> Any:
        from obstore.exceptions import BaseError

        def attempt() -> Any:
            try:
                return call()
            except BaseError as error:
                return OSError(str(error).splitlines()[0])
            except OSError as error:
                return error

        if isinstance(result := self._offload(attempt), OSError):
            raise result
        return result


# The first that is set counts.
_ENDPOINT_VARIABLES = ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")
