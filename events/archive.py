"""The archive: games that are over, as compressed records in a folder or an S3-compatible bucket."""

import gzip
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol
from urllib.parse import unquote, urlsplit

import orjson

from ninelives.events.canonical import digest
from ninelives.events.chain import EMPTY, Head
from ninelives.events.files import atomic_file
from ninelives.events.game import GameCancelled, GameFinished
from ninelives.events.signing import ReceiptKind
from ninelives.events.store.errors import Damaged, Unavailable
from ninelives.events.store.stored_game import MISSHAPEN, StoredGame, head_of, stored_game_from
from ninelives.events.tournament_record import TOURNAMENT_ENDINGS

if TYPE_CHECKING:
    from obstore.store import S3Config

# Runs a call that blocks outside Python. A web process passes one that keeps its other requests going.
Offload = Callable[[Callable[[], Any]], Any]


BLANK = "the archive is empty, though games were archived: is its disk mounted, and its URL right?"
PROBE = ".ninelives-probe"
# A process may write these to a mount point, or under a mistyped prefix, so they show nothing.
_NOT_GAMES = (PROBE, "ledger")
_OVERWRITES = (
    "its server does not honour If-None-Match on a write, so two writers could overwrite each other. "
    "Use a server that does, or a folder"
)


class WrongArchive(OSError):
    """The archive answered, and waiting will not help: its bucket, key, region or server will not do."""


class Storage(Protocol):
    """Raises FileNotFoundError for a name that it lacks, and OSError when it cannot be reached."""

    def put(self, name: str, content: bytes) -> None: ...

    def create(self, name: str, content: bytes) -> None:
        """Like `put`, but raises FileExistsError for a name that it has."""

    def get(self, name: str) -> bytes: ...

    def delete(self, name: str) -> None: ...

    def is_blank(self) -> bool:
        """Whether it holds no game, as a folder does whose disk is not mounted."""


class Archive:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._probed = False
        # Each file brings the server's keys, so that it can still be verified when the store is gone.
        self.public_keys: Callable[[], Iterable[str]] = list

    def is_blank(self) -> bool:
        # A bucket that may not be listed gives no evidence.
        with _reaching("read"), suppress(PermissionError):
            return self._storage.is_blank()
        return False

    def check(self, writing: bool) -> None:
        """Raises OSError unless it can be listed, and with `writing` also written, read and deleted from."""
        self._storage.is_blank()
        if writing:
            self._storage.delete(self._probe())

    def get_file(self, name: str) -> bytes | None:
        with _reaching("read"), suppress(FileNotFoundError):
            return self._storage.get(name)
        return None

    def put_file(self, name: str, content: bytes) -> None:
        with _reaching("written"):
            self._storage.put(name, content)

    def create_file(self, name: str, content: bytes) -> bool:
        """Stores a new file. Gives False, with nothing changed, if the name is taken."""
        with _reaching("written"), suppress(FileExistsError):
            # The check at start may have found it away.
            if not self._probed:
                self.delete_file(self._probe())
            self._storage.create(name, content)
            return True
        return False

    def delete_file(self, name: str) -> None:
        """Deletes a file if it can: a bucket's policy may not allow it."""
        with suppress(OSError):
            self._storage.delete(name)

    def write(self, game: StoredGame, keep_texts: bool = False) -> str:
        """Stores a game, reads it back, and gives its edition.

        With `keep_texts`, a sound file of that edition is left as it is, since it may differ by an erasure.
        """
        edition, kind = _edition_of(game), game.receipt["kind"]
        name = _name(game.game_id, edition, kind)
        if keep_texts and self.get_file(name) is not None:
            with suppress(Damaged):
                there = self.read(game.game_id, edition, kind)
                if there == game._replace(edition=edition, texts=there.texts):
                    return edition
        content = orjson.dumps(game.to_json() | {"public_keys": sorted(self.public_keys())})
        self.put_file(name, gzip.compress(content, mtime=0))
        with suppress(Damaged):
            if self.read(game.game_id, edition, kind) == game._replace(edition=edition):
                return edition
        raise Unavailable("the archive gave back something other than what was written")

    def read(self, game_id: str, edition: str, kind: str = ReceiptKind.GAME) -> StoredGame:
        name = _name(game_id, edition, kind)
        if (content := self.get_file(name)) is None:
            if self.is_blank():
                raise Unavailable(BLANK)
            raise Damaged(game_id, f"{name} is missing from the archive")
        try:
            game = stored_game_from(game_id, orjson.loads(gzip.decompress(content)), edition)
            # An earlier edition is validly signed too, and lacks the latest dispute or ruling.
            if _edition_of(game) == edition:
                return game
        except (OSError, EOFError, zlib.error, *MISSHAPEN):
            raise Damaged(game_id, f"{name} in the archive cannot be read") from None
        raise Damaged(game_id, f"{name} in the archive is not the copy that was written")

    def editions_of(self, game: StoredGame) -> list[str]:
        """Lists each edition that a game or a tournament may have been archived as, oldest first."""
        if game.receipt["kind"] == ReceiptKind.TOURNAMENT:
            since_over = dropwhile(lambda entry: entry["type"] not in TOURNAMENT_ENDINGS, game.events)
            return [_edition(entry["hash"], EMPTY) for entry in since_over]
        if game.events[-1]["type"] not in (GameFinished.TYPE, GameCancelled.TYPE):
            return []
        annex = game.annex["events"]
        heads = [EMPTY, *(Head(entry["seq"], entry["hash"]) for entry in annex)]
        # What was added during play is in every edition.
        during_play = takewhile(lambda entry: entry["data"]["game_seq"] < game.receipt["seq"], annex)
        return [_edition(game.receipt["hash"], head) for head in heads[len(list(during_play)) :]]

    def _probe(self) -> str:
        """Writes a file twice, to see that the second write is refused, and reads it. Gives its name."""
        self._storage.create(name := f"{PROBE}-{os.urandom(8).hex()}", b"")
        try:
            self._storage.create(name, b"")
        except FileExistsError:
            # MinIO drops the connection after a refusal. A read is then sent again, and a deletion is not.
            self._storage.get(name)
            self._probed = True
            return name
        self.delete_file(name)
        raise WrongArchive(_OVERWRITES)


@contextmanager
def _reaching(to_be: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(f"the archive cannot be {to_be}: {error}") from error


def open_archive(url: str, offload: Offload = lambda call: call()) -> Archive:
    return Archive(Bucket(url, offload) if url.startswith("s3://") else Folder(folder_of(url)))


def folder_of(url: str) -> Path:
    return Path(unquote(urlsplit(url).path) if url.startswith("file://") else url)


def _edition_of(game: StoredGame) -> str:
    """Names a copy by the annex's length, and a hash of both heads.

    So nothing overwrites the copy that Redis points to: neither a later dispute, nor a store restored
    from a backup, in which the same game ended in another way.
    """
    return _edition(game.receipt["hash"], head_of(game.annex["receipt"]))


def _edition(game_hash: str, annex: Head) -> str:
    return f"{annex.seq}-{digest([game_hash, annex.hash])[:10]}"


def _name(game_id: str, edition: str, kind: str) -> str:
    folder = "tournaments/" if kind == ReceiptKind.TOURNAMENT else ""
    return f"{folder}{game_id[:3]}/{game_id[3:5]}/{game_id}-{edition}.json.gz"


class Folder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, name: str, content: bytes) -> None:
        self._write(name, content, os.replace)

    def create(self, name: str, content: bytes) -> None:
        self._write(name, content, os.link)

    def _write(self, name: str, content: bytes, publish: Callable[[str, Path], None]) -> None:
        """Writes a file and syncs it, since the copy in Redis is deleted next."""
        path = self._root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(path, publish) as file:
            file.write(content)
        for folder in path.parents[: name.count("/") + 1]:
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def get(self, name: str) -> bytes:
        return (self._root / name).read_bytes()

    def delete(self, name: str) -> None:
        (self._root / name).unlink()

    def is_blank(self) -> bool:
        return all(each.name.startswith(_NOT_GAMES) for each in self._root.glob("*"))


class Bucket:
    """Takes its endpoint, region and credentials from the usual AWS_* variables."""

    def __init__(self, url: str, offload: Offload) -> None:
        # Imported here because it is large, and most set-ups never use it.
        from obstore.exceptions import BaseError
        from obstore.store import S3Store

        self._offload = offload
        # Listing is slow and is charged for, so it is done again only once something is missing.
        self._has_games = False
        # Not every server deletes in bulk, and every one deletes singly.
        config: S3Config = {"disable_bulk_delete": True}
        if endpoint := next(filter(None, map(os.environ.get, _ENDPOINT_VARIABLES)), ""):
            config["endpoint"] = endpoint
        try:
            self._bucket = S3Store.from_url(
                url,
                config=config,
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

    def create(self, name: str, content: bytes) -> None:
        self._ask(lambda: self._bucket.put(name, content, mode="create"))

    def get(self, name: str) -> bytes:
        try:
            return bytes(self._ask(lambda: self._bucket.get(name).bytes()))
        except FileNotFoundError:
            self._has_games = False
            raise

    def delete(self, name: str) -> None:
        self._ask(lambda: self._bucket.delete(name))

    def is_blank(self) -> bool:
        if not self._has_games:
            top = self._ask(self._bucket.list_with_delimiter)
            names = [*top["common_prefixes"], *(each["path"] for each in top["objects"])]
            self._has_games = not all(each.startswith(_NOT_GAMES) for each in names)
        return not self._has_games

    def _ask(self, call: Callable[[], Any]) -> Any:
        from obstore.exceptions import AlreadyExistsError, BaseError

        def attempt() -> Any:
            try:
                return call()
            except AlreadyExistsError:
                return FileExistsError()
            except (BaseError, OSError) as error:
                return _explained(error)

        if isinstance(result := self._offload(attempt), OSError):
            raise result
        return result


def _explained(error: Exception) -> OSError:
    """Says what went wrong by S3's own code. obstore goes by the status: 404 for a bucket as for a key."""
    # Of Amazon's redirect to another region, obstore drops the body that has the code.
    found = re.search(r"(?<=<Code>)\w+|redirect without LOCATION", str(error))
    match found and found[0]:
        case "NoSuchBucket":
            return WrongArchive("its bucket does not exist")
        case "InvalidAccessKeyId" | "SignatureDoesNotMatch" | "InvalidToken" | "ExpiredToken":
            return WrongArchive("its bucket does not accept AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
        case code if code in _WRONG_REGION:
            return WrongArchive("its bucket is not in AWS_REGION")
        case "AccessDenied":
            return PermissionError(
                "access is denied. Allow s3:GetObject, s3:PutObject, s3:DeleteObject and s3:ListBucket, "
                "without which a missing object looks the same as a forbidden one"
            )
        case "NotImplemented":
            return WrongArchive(_OVERWRITES)
        case _:
            kind = FileNotFoundError if isinstance(error, FileNotFoundError) else OSError
            return kind(str(error).splitlines()[0])


# The first that is set counts.
_ENDPOINT_VARIABLES = ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")
_WRONG_REGION = (
    "redirect without LOCATION",
    "AuthorizationHeaderMalformed",
    "IllegalLocationConstraintException",
    "InvalidRegion",
)
